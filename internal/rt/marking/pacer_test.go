package marking

import (
	"sync/atomic"
	"testing"
)

// A P marks only while its time so far is under its fraction of the cycle's.
func TestNoPIsLeftAheadWhenTheShareFalls(t *testing.T) {
	const start, elapsed = 1000, 4000
	nanotime = func() int64 { return start + elapsed }
	gcController.markStartTime, gcController.fractionalUtilizationGoal = start, 0.75
	gcCPULimiter.bucket.capacity = 100
	state.share, state.stockFraction = 0.75, 0.25
	allp = []*struct{ gcFractionalMarkTime atomic.Int64 }{{}, {}}
	allp[0].gcFractionalMarkTime.Store(3000)
	allp[1].gcFractionalMarkTime.Store(500)

	for _, step := range []struct {
		fill     uint64
		fraction float64
		times    [2]int64
	}{{74, 0.75, [2]int64{3000, 500}}, {75, 0.25, [2]int64{1000, 500}}} {
		gcCPULimiter.bucket.fill = step.fill
		ExtraTime(10, 0)
		times := [2]int64{allp[0].gcFractionalMarkTime.Load(), allp[1].gcFractionalMarkTime.Load()}
		if fraction := gcController.fractionalUtilizationGoal; fraction != step.fraction || times != step.times {
			t.Errorf("at a fill of %d the fraction is %v, and the Ps have marked for %v", step.fill, fraction, times)
		}
	}
}
