package main

import (
	"runtime"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// The heap profiler misses an object of this size once in 1e14 times.
const sureToBeSampled = 16 << 20

var (
	discarded []byte
	kept      = make([][]byte, 0, 5)
)

//go:noinline
func discard() { discarded = make([]byte, sureToBeSampled) }

//go:noinline
func retain() { kept = append(kept, make([]byte, sureToBeSampled)) }

// heapUse allocates 30 objects that die, and 5 of which 4 live. It has 100 sleepers.
func heapUse() {
	gauge.StopClock()
	for range 100 {
		go func() { select {} }()
	}
	for range 5 {
		retain()
	}
	runtime.GC()
	kept[0] = nil
	for range 30 {
		discard()
	}
	runtime.KeepAlive(discarded)
	discarded = nil
	gauge.Advance(2 * time.Second) // so that the next collection finds sleepers
	runtime.GC()
}
