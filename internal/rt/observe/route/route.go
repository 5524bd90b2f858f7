// Package route is added to net/http/pprof, to serve /debug/pprof/growth. It may import only what
// that package does.
package route

import (
	"net/http"
	"strconv"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/recording"
)

// rules is set by the linker.
var rules string

//go:linkname snapshot runtime.presizeObserveSnapshot
func snapshot() (data []byte, words []int64)

// ServeGrowth answers with the growth so far as a pprof profile, or with that of the
// next ?seconds=N, or with the recording itself for ?recording=1.
func ServeGrowth(w http.ResponseWriter, r *http.Request) {
	data, words := snapshot()
	if data == nil {
		serveError(w, http.StatusNotFound, "not recording: start the program with PRESIZE=record=1")
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	if r.FormValue("recording") != "" {
		_, _ = w.Write(data) // the client has gone
		return
	}
	events, wallNanos := recording.Read(data, words)
	if value := r.FormValue("seconds"); value != "" {
		seconds, err := strconv.ParseInt(value, 10, 32)
		if err != nil || seconds <= 0 {
			serveError(w, http.StatusBadRequest, "seconds must be a whole number above zero")
			return
		}
		configureWriteDeadline(w, r, float64(seconds))
		sleep(r, time.Duration(seconds)*time.Second)
		data, words = snapshot()
		if data == nil || r.Context().Err() != nil {
			serveError(w, http.StatusInternalServerError, "the recording or the request ended early")
			return
		}
		later, laterNanos := recording.Read(data, words)
		recording.Subtract(later, events)
		events, wallNanos = later, laterNanos-wallNanos
	}
	w.Header().Set("Content-Disposition", `attachment; filename="growth"`)
	_ = recording.Profile(recording.WithoutScrapes(events), wallNanos, recording.ParseRules(rules)).Write(w)
}
