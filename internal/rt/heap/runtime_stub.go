package heap

import "sync/atomic"

// This file lists all that heap uses of package runtime. It is left out of the patch.

const (
	_KindSpecialFinalizer = iota
	_KindSpecialWeakHandle
	_KindSpecialCleanup
)

type fixalloc struct{ size, inuse uintptr }

var (
	nanotime        func() int64
	runtimeInitTime int64

	gcController struct {
		heapLive, gcPercentHeapGoal atomic.Uint64
		heapMarked                  uint64
		heapGoal                    func() uint64
	}

	mheap_ struct{ specialfinalizeralloc, specialCleanupAlloc, specialWeakHandleAlloc fixalloc }
)
