package marking

import "sync/atomic"

// This file lists all that marking uses of package runtime. It is left out of the patch.

var (
	gcController struct {
		fractionalUtilizationGoal                                       float64
		heapGoal, memoryLimitHeapGoal                                   func() uint64
		markStartTime                                                   int64
		runway                                                          atomic.Uint64
		dedicatedMarkTime, fractionalMarkTime, idleMarkTime, assistTime atomic.Int64
	}

	allp     []*struct{ gcFractionalMarkTime atomic.Int64 }
	nanotime func() int64

	gcCPULimiter struct {
		bucket struct{ fill, capacity uint64 }
	}
)
