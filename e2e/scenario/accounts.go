package scenario

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/trace"
	"strings"
	"testing"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/e2e/gauge"
)

// These scenarios read what the runtime says of a program's allocations.

//go:linkname bytesInBatches runtime.presizeAllocBytesInBatches
var bytesInBatches func() uintptr

// inBatches returns what this P has claimed and not yet used, which is 0 in stock Go.
func inBatches() int {
	if bytesInBatches == nil {
		return 0
	}
	return int(bytesInBatches())
}

// Latest makes what is put there escape to the heap.
var Latest any

// allocateMany goes through each of the allocator's entry points, with sizes up to 1 KiB.
//
//go:noinline
func allocateMany(count int) {
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		size := 1 + random.IntN(1<<random.IntN(11))
		Latest = make([]byte, size)
		Latest = make([]*int, 1+size/8)
		Latest = new(struct{ a, b, c *int })
		Latest = new([5]int)
		Latest = new(int16)
		Latest = 1000 + size
	}
}

// Accounts gives the statistics of a fixed amount of allocation, with no collection.
var Accounts = gauge.Define("accounts", func() (r struct {
	Objects, Bytes, Tiny, Scannable, PerRun int
	BySize                                  [len(runtime.MemStats{}.BySize)]uint64
}) {
	debug.SetGCPercent(-1)
	runtime.GOMAXPROCS(1)
	// The first run and the first reading have allocations of their own.
	allocateMany(1)
	gauge.Metric("/gc/heap/tiny/allocs:objects")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tinyBefore, scannableBefore := gauge.Metric("/gc/heap/tiny/allocs:objects"), gauge.Metric("/gc/scan/heap:bytes")
	allocateMany(10_000)
	runtime.ReadMemStats(&after)
	r.Tiny = gauge.Metric("/gc/heap/tiny/allocs:objects") - tinyBefore
	r.Scannable = gauge.Metric("/gc/scan/heap:bytes") - scannableBefore
	r.Objects, r.Bytes = int(after.Mallocs-before.Mallocs), int(after.TotalAlloc-before.TotalAlloc)
	for class := range r.BySize {
		r.BySize[class] = after.BySize[class].Mallocs - before.BySize[class].Mallocs
	}
	r.PerRun = int(testing.AllocsPerRun(3, func() { allocateMany(7) }))
	return r
})

// sampleAllocations returns the heap profile's samples of allocateMany, by the calls below it.
func sampleAllocations(rate, count int) map[string]int {
	debug.SetGCPercent(-1)
	runtime.GOMAXPROCS(1)
	runtime.GC()
	runtime.MemProfileRate = rate
	allocateMany(count)
	gauge.Collect(2)

	records := make([]runtime.MemProfileRecord, 10_000)
	n, _ := runtime.MemProfile(records, true)
	samples := map[string]int{}
	for _, record := range records[:n] {
		var calls strings.Builder
		for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			fmt.Fprintf(&calls, "%s:%d ", frame.Function, frame.Line)
			if strings.HasSuffix(frame.Function, ".allocateMany") {
				samples[calls.String()] += int(record.AllocObjects)
				break
			}
		}
	}
	return samples
}

// A heap profile of every allocation is exact, and one of a sample is only likely to be close.
var (
	WholeProfile   = gauge.Define("wholeprofile", func() map[string]int { return sampleAllocations(1, 1000) })
	SampledProfile = gauge.Define("sampledprofile", func() map[string]int { return sampleAllocations(256, 200_000) })
)

// writeBarrier is on while a collection marks.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// LiveHeap allocates a little while a collection marks, and nothing after it. It gives the bytes
// that the collection counted as live, and those that are allocated once it has swept.
var LiveHeap = gauge.Define("liveheap", func() (r struct{ Live, Allocated, InBatches int }) {
	debug.SetGCPercent(-1)
	// A list is slow to mark, which gives this goroutine time.
	type link struct{ next *link }
	var list *link
	for range 2_000_000 {
		list = &link{list}
	}
	gauge.Metric("/gc/heap/live:bytes")
	var stats runtime.MemStats
	for done, wasMarking := make(chan bool, 1), false; !wasMarking; <-done {
		go func() { runtime.GC(); done <- true }()
		for !writeBarrier.enabled && len(done) == 0 {
			runtime.Gosched()
		}
		allocateMany(300)
		r.InBatches, wasMarking = inBatches(), writeBarrier.enabled
	}
	runtime.ReadMemStats(&stats)
	r.Live, r.Allocated = gauge.Metric("/gc/heap/live:bytes"), int(stats.HeapAlloc)
	runtime.KeepAlive(list)
	return r
})

// TraceEveryAllocation gives the bytes in batches before and after a trace of allocations, which
// the program asks for as it runs.
var TraceEveryAllocation = gauge.Define("traceeveryallocation", func() (r struct{ Before, During int }) {
	runtime.GOMAXPROCS(1)
	allocateMany(100)
	r.Before = inBatches()
	must(0, os.Setenv("GODEBUG", "traceallocfree=1"))
	must(0, trace.Start(io.Discard))
	defer trace.Stop()
	allocateMany(100)
	r.During = inBatches()
	return r
})
