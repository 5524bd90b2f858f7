package endpoint

import (
	"fmt"
	"net/http"
	"strings"
	_ "unsafe" // for go:linkname
)

//go:linkname forEachMetric runtime.presizeObserveForEachMetric
func forEachMetric(visit func(name string, cumulative bool, read func() uint64, description string))

// servePrometheus answers with presize's metrics in Prometheus's text format. They have the names
// and types that client_golang gives them, so one set of alerts fits both ways of exporting them.
func servePrometheus(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	underscores := strings.NewReplacer("/", "_", ":", "_")
	forEachMetric(func(name string, cumulative bool, read func() uint64, description string) {
		name, kind := "go"+underscores.Replace(name), "gauge"
		if cumulative {
			name, kind = name+"_total", "counter"
		}
		// A write fails only if the client has gone.
		_, _ = fmt.Fprintf(w, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n%[1]s %[4]d\n",
			name, asHelp(description), kind, read())
	})
}

// asHelp escapes a description. One has the settings in it, and so the name of a folder, where a
// backslash or a byte that is not UTF-8 could make a scraper refuse the whole page.
func asHelp(description string) string {
	return strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(strings.ToValidUTF8(description, "?"))
}
