package scenario

import (
	"flag"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// These scenarios empty spans of stacks with no collection, so those that packing has touched stay held.

var wavesSleep = flag.Bool("sleep", false, "for waves of stacks: have them packed before they exit")

// waveOfStacks has some goroutines need kib KiB of stack each, wait together, and exit. It returns the
// memory that the limit counts while they wait.
func waveOfStacks(goroutines, kib int) (mapped int) {
	gate := make(chan struct{})
	for range goroutines {
		go func() {
			gauge.Descend(kib, nil)
			<-gate
		}()
		runtime.Gosched()
	}
	gauge.AwaitOthers()
	mapped = gauge.MappedBytes()
	if *wavesSleep {
		// A second survey would release the spans.
		gauge.Advance(time.Second)
		gauge.Survey()
	}
	close(gate)
	gauge.AwaitOthers()
	return mapped
}

// burstOfStacks is a wave of 1,000 stacks of 64 KiB.
func burstOfStacks() { waveOfStacks(1000, 40) }

// StacksThenHeap needs 64 MiB for stacks and as much for the heap, in turn. It gives the memory that
// the limit counts at each step.
var StacksThenHeap = gauge.Define("stacksthenheap", func() (r struct{ Stacks, Heap, Again, Freed int }) {
	debug.SetGCPercent(-1)
	burstOfStacks()
	r.Stacks = gauge.StackBytes()
	var blocks [][]byte
	for range 256 {
		blocks = append(blocks, make([]byte, 256<<10))
	}
	r.Heap = gauge.MappedBytes()
	burstOfStacks()
	r.Again = gauge.MappedBytes()
	runtime.KeepAlive(blocks)
	debug.FreeOSMemory()
	burstOfStacks()
	gauge.Collect(1)
	debug.FreeOSMemory()
	r.Freed = gauge.MappedBytes()
	return r
})

// WaveBytes is the stacks of each wave of SizesInTurn.
const WaveBytes = 96 << 20

// SizesInTurn needs stacks of six sizes in turn. It gives the most memory that the limit counted, the
// addresses that were taken, and how many goroutines were packed.
var SizesInTurn = gauge.Define("sizesinturn", func() (r struct{ Peak, Addresses, Packed int }) {
	debug.SetGCPercent(-1)
	for kib := 32; kib <= 1024; kib *= 2 {
		r.Peak = max(r.Peak, waveOfStacks(WaveBytes>>10/kib, kib*3/4))
	}
	r.Addresses, r.Packed = gauge.Metric("/memory/classes/total:bytes"), readMetrics().Unpacked
	return r
})

// LargeAfterStacks gives the memory that the limit counts after 64 MiB of stacks have exited, and
// then once one object of that size has been allocated.
var LargeAfterStacks = gauge.Define("largeafterstacks", func() (r struct{ Before, After int }) {
	debug.SetGCPercent(-1)
	burstOfStacks()
	r.Before = gauge.MappedBytes()
	garbage = make([]byte, 64<<20)
	r.After = gauge.MappedBytes()
	return r
})

// BurstsBesideSleepers has bursts of requests take the spans that 5,000 sleepers have left, while a few more
// fall asleep in each pause. It gives the most bytes that were released in one.
var BurstsBesideSleepers = gauge.Define("bursts-beside-sleepers", func() (r struct{ MostReleased int }) {
	debug.SetGCPercent(-1)
	newSleepers(5000)
	gauge.SleepFor(time.Second)
	for _, kib := range []int{5, 5, 40, 40} {
		waveOfStacks(1000, kib)
		newSleepers(20)
		before := gauge.MappedBytes()
		gauge.SleepFor(4 * time.Second)
		r.MostReleased = max(r.MostReleased, before-gauge.MappedBytes())
	}
	return r
})
