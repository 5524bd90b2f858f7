package observe

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/recording/layout"
)

// Go's heap profiler picks the samples, and finds out when they die. These hooks only copy
// its counts into the recording, so they work in a program that has no pprof.

// Samples is a field of each of the heap profiler's records, which is for one size at one call stack.
type Samples struct {
	event atomic.Uint32 // its block, or none before its first sample while Recording
	live  uintptr       // how many of them that block counts as live; profMemActiveLock guards it
}

// sampleHeap undoes the linker, which turns the profiler off in a program that could never read it.
func sampleHeap() {
	if disableMemoryProfiling {
		MemProfileRate = layout.UsualSamplePeriod
	}
}

// Sampled sees the profiler pick an object. It runs inside the allocator, on any stack.
func Sampled(record *memRecord, size uintptr) {
	e := event{kind: layout.Allocation, count: 1, size: size, copied: size, nanos: untimed}
	e.unit = uintptr(max(MemProfileRate, 1))
	samples := &record.presizeSamples
	if samples.event.Load() == 0 {
		const allocatorFrames = 8 // from systemstack to newobject, with one to spare
		gp := getg()
		stack := callStack{gp: gp.m.curg, limit: allocatorFrames + growthFrames}
		if gp != gp.m.curg {
			stack = callStack{} // the runtime is allocating for itself
		}
		// The first block must stay, since it may already count some of these as live.
		systemstack(func() { samples.event.CompareAndSwap(0, uint32(e.block(stack))) })
	}
	e.countIn(block(samples.event.Load()))
}

// Swept sees the profiler learn how many of a record's samples outlived a collection.
// Records may share a block, so each adds only the change in its own count.
func Swept(record *memRecord) {
	samples := &record.presizeSamples
	live := record.active.allocs - record.active.frees
	if b := block(samples.event.Load()); b != 0 && live != samples.live {
		b.add(layout.EventLive, int64(live)-int64(samples.live))
		samples.live = live
	}
}
