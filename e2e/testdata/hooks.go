// Hooks links all the functions of Go's that the default patch edits. It is never run.
package main

import (
	"io"
	"net/http"
	"net/http/pprof"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/trace"
)

func main() {
	debug.SetMaxStack(len(metrics.All()))
	debug.SetMemoryLimit(int64(len(runtime.Version())))
	debug.FreeOSMemory()
	trace.Start(io.Discard)
	http.Serve(nil, http.HandlerFunc(pprof.Index))
}
