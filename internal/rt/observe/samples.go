package observe

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// Go's heap profiler picks the samples, and finds out when they die. These hooks only copy
// its counts into the recording, so they work in a program that has no pprof.

// Samples is a field of each of the heap profiler's records, which is for one size at one call stack.
type Samples struct {
	latest atomic.Uint32 // the block of its latest sample, or none before its first while Recording

	// profMemActiveLock guards these: how many of them are counted as live, and where.
	live   uintptr
	liveIn block
}

// Recursion can make call stacks without end. So that they leave the arena to growth, new ones are
// cut shorter as their number rises, and at last to nothing. All of them take under 3 MiB.
var sampleTiers = [...]struct {
	frames int
	most   int32 // blocks, with those of the tiers before
}{
	{allocatorFrames + growthFrames, 4000},
	{allocatorFrames + firstFrames, 6000},
	{allocatorFrames + 1, 8000},
	{0, 9000},
}

// allocatorFrames are those from systemstack to newobject, with one to spare.
const allocatorFrames = 8

var sampleBlocks atomic.Int32

// sampleHeap undoes the linker, which turns the profiler off in a program that could never read it.
// It runs before any other P has been used.
func sampleHeap() {
	if disableMemoryProfiling {
		MemProfileRate = layout.UsualSamplePeriod
	}
	// Each P would take its first object for a sample, which on a large machine adds up to many mebibytes.
	for _, pp := range allp {
		pp.mcache.memProfRate, pp.mcache.nextSample = MemProfileRate, nextSample()
	}
}

// Sampled sees the profiler pick an object, with a call stack of some depth. It returns the block
// that counts it, and the depth to look its record up by. It runs inside the allocator, on any stack.
func Sampled(size uintptr, calls []uintptr, depth int) (counted uint32, keyDepth int) {
	gp := getg()
	systemstack(func() { counted = uint32(countSample(gp, size)) })
	if !disableMemoryProfiling {
		return counted, depth
	}
	// Go keeps a record of each call stack and size for ever, and visits it at every collection. This program
	// can't read their call stacks, so the block stands in for one, and bounds their number. But a heap dump looks
	// them up, and dies of an address between two functions. The complement is above all code.
	calls[0] = ^uintptr(counted)
	return counted, 1
}

func countSample(gp *g, size uintptr) block {
	e := event{kind: layout.Allocation, size: size, unit: uintptr(max(MemProfileRate, 1))}
	if gp != gp.m.curg {
		gp = nil // the runtime is allocating for itself
	}
	b := e.sampleBlock(gp)
	// Samples are too rare to contend, so they need no tallies.
	b.raise(layout.EventLargest, uint64(size))
	b.add(layout.EventCount, 1)
	b.add(layout.EventCopied, int64(size))
	return b
}

func (e *event) sampleBlock(gp *g) block {
	for _, tier := range &sampleTiers {
		stack := callStack{gp: gp, limit: tier.frames}
		hash := stack.fingerprint(e.key())
		b := find(hash)
		if b == 0 && sampleBlocks.Load() < tier.most && !arena.full.Load() {
			sampleBlocks.Add(1)
			b = e.newBlock(stack, hash)
		}
		if b != 0 {
			return b
		}
	}
	return recorder.overflow[e.kind]
}

// Swept sees the profiler learn how many of a record's samples outlived a collection.
// Records may share a block, so each takes back only what it has added.
func Swept(record *memRecord) {
	s := &record.presizeSamples
	// Under GODEBUG=gcstoptheworld=2, the profiler can learn of a death before it learns of the birth.
	live := uintptr(max(int(record.active.allocs-record.active.frees), 0))
	latest := block(s.latest.Load())
	if latest == 0 || live == s.live {
		return
	}
	if s.liveIn != 0 {
		s.liveIn.add(layout.EventLive, -int64(s.live))
	}
	latest.add(layout.EventLive, int64(live))
	s.live, s.liveIn = live, latest
}
