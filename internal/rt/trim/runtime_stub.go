package trim

import "sync/atomic"

// This file lists all that trim uses of package runtime. It is left out of the patch.

var (
	work     struct{ cycles atomic.Uint32 }
	memstats struct{ numforcedgc uint32 }

	gcController struct {
		gcPercent    atomic.Int32
		totalAlloc   atomic.Uint64
		maxStackScan atomic.Uint64
		mappedReady  atomic.Uint64
		heapMarked   uint64
		heapGoal     func() uint64
		heapFree     struct{ load func() uint64 }
	}

	mheap_ struct {
		pages struct {
			scavenge func(bytes uintptr, shouldStop func() bool, force bool) uintptr
		}
	}

	nanotime     func() int64
	heapRetained func() uint64
	gcWaitOnMark func(cycle uint32)
	sweepone     func() uintptr
	isSweepDone  func() bool
	Gosched      func()
)
