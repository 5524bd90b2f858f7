package headroom

import (
	"flag"
	"runtime"
	"weak"

	"github.com/presize-dev/presize/e2e/gauge"
)

var (
	record = flag.String("record", "finalizer", "for records: finalizer, chain, cleanup, weak or cancelled")
	size   = flag.Int("size", 1024, "for records: the bytes of garbage to each")
)

type resource struct {
	data []byte
	next *resource
}

var (
	lastResource *resource
	lastWeak     weak.Pointer[resource]
)

func withFinalizer(r *resource) *resource {
	runtime.SetFinalizer(r, func(*resource) {})
	return r
}

// recorders give a resource each kind of record that the runtime keeps.
var recorders = map[string]func(*resource){
	"finalizer": func(r *resource) { withFinalizer(r) },
	"chain":     func(r *resource) { withFinalizer(&resource{next: withFinalizer(r)}) },
	"cleanup":   func(r *resource) { runtime.AddCleanup(r, func([]byte) {}, r.data) },
	"weak":      func(r *resource) { lastWeak = weak.Make(r) },
	"cancelled": func(r *resource) { runtime.AddCleanup(r, func([]byte) {}, r.data).Stop() },
}

// Records takes headroom with plain garbage, and then makes garbage that has records.
var Records = gauge.Define("records", func() Pacing {
	churn(100, plainGarbage)
	addRecord := recorders[*record]
	defer runtime.KeepAlive(&lastWeak)
	return churn(250, func() {
		for range mib / *size {
			lastResource = &resource{data: make([]byte, *size)}
			addRecord(lastResource)
		}
	})
})
