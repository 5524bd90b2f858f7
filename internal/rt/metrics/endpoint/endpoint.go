// Package endpoint is added to net/http/pprof, to serve /debug/pprof/presize. It may import only
// what that package does.
package endpoint

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	_ "unsafe" // for go:linkname
)

//go:linkname settingsLine runtime.presizeMetricsSettingsLine
func settingsLine() string

//go:linkname forEachMetric runtime.presizeMetricsForEach
func forEachMetric(visit func(name string, cumulative bool, read func() uint64, description string))

// Serve answers a request for a profile by a name, and reports whether that is one of presize's.
//
//go:noinline
func Serve(name string, w http.ResponseWriter, r *http.Request) bool {
	switch name {
	case "growth":
		// A binary that can record has answered this already.
		serveError(w, http.StatusNotFound,
			"not recording: rebuild with presize -set record=0, and start the program with PRESIZE=record=1")
	case "presize":
		serveStatus(w, r)
	default:
		return false
	}
	return true
}

// serveStatus answers with the settings in effect, or with the metrics for ?format=prometheus.
func serveStatus(w http.ResponseWriter, r *http.Request) {
	switch format := r.FormValue("format"); strings.ToLower(format) {
	case "":
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = w.Write([]byte(settingsLine() + "\n")) // the client has gone
	case "prometheus":
		servePrometheus(w)
	default:
		serveError(w, http.StatusBadRequest,
			"unknown format "+strconv.Quote(format)+": use prometheus for the metrics, or none for the settings")
	}
}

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
