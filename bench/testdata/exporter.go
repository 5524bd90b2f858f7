// Exporter prints the page at a path: what prometheus/client_golang serves at /metrics, or one of
// net/http/pprof's. It knows presize only by the start of its metrics' names.
package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"os"
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func main() {
	rule := collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile("^/presize/")}
	prometheus.Unregister(collectors.NewGoCollector())
	prometheus.MustRegister(collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(rule)))

	// CoreDNS mounts the index in this way, on a mux of its own.
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.Handle("/metrics", promhttp.Handler())

	page := httptest.NewRecorder()
	mux.ServeHTTP(page, httptest.NewRequest("GET", os.Args[1], nil))
	fmt.Print(page.Body)
}
