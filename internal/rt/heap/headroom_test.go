package heap

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// setPacer puts the stubs in the state of a pacer whose goal has been raised.
func setPacer(live, stockGoal, goal uint64) {
	gcController.heapMarked = live
	gcController.gcPercentHeapGoal.Store(stockGoal)
	gcController.heapGoal = func() uint64 { return goal }
	metrics.HeapRoom.Store(most)
}

func TestMarkingHasTheMarginsOfStockGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		live := random.Uint64N(64 * mib)
		stockGoal := live + random.Uint64N(64*mib)
		goal := stockGoal + 1 + random.Uint64N(1024*mib)
		setPacer(live, stockGoal, goal)

		start := EarliestStart(live+(goal-live)*7/10, goal)
		if want := float64(stockGoal-live) * 0.3; start > goal || math.Abs(float64(goal-start)-want) > 2 {
			t.Fatalf("with %d live, and a goal of %d for %d, marking starts at %d", live, goal, stockGoal, start)
		}
		end := LatestEnd(goal * 11 / 10)
		if want := float64(stockGoal) * 0.1; math.Abs(float64(end-goal)-want) > 2 {
			t.Fatalf("with a goal raised from %d to %d, marking ends at %d", stockGoal, goal, end)
		}
	}
}

func TestMarginsStayWhereTheMemoryLimitLeavesNoHeadroom(t *testing.T) {
	for _, goal := range []uint64{live, 3 * mib, stockGoal} {
		setPacer(live, stockGoal, goal)
		if start := EarliestStart(live, goal); start != live {
			t.Errorf("with a goal of %d, the start moved to %d", goal, start)
		}
		if end := LatestEnd(2 * goal); end != 2*goal {
			t.Errorf("with a goal of %d, the end moved to %d", goal, end)
		}
	}
}

func takeAllHeadroom(cgroupLimit uint64) {
	core.Config.Heap, core.CgroupLimit, current.headroom = most, cgroupLimit, most
	empty := fixalloc{size: 1}
	mheap_.specialfinalizeralloc, mheap_.specialCleanupAlloc, mheap_.specialWeakHandleAlloc = empty, empty, empty
}

func TestWhatIsOwedComesOutOfACgroupsQuarter(t *testing.T) {
	const stackSize = 1 << 20
	gcController.heapMarked = live
	for _, c := range []struct{ limit, owed, want uint64 }{
		{core.NoLimit, 100 * mib, live + most},
		{256 * mib, 32 * mib, live + most},
		{256 * mib, 44 * mib, live + 20*mib},
		{256 * mib, 100 * mib, stockGoal},
	} {
		takeAllHeadroom(c.limit)
		waiters.Owe(stackSize, int64(c.owed))
		if got := Goal(stockGoal); got != c.want {
			t.Errorf("with %d owed under a limit of %d, the goal is %d, want %d", c.owed, c.limit, got, c.want)
		}
		waiters.Owe(stackSize, -int64(c.owed))
	}
}

func TestOnlyASmallHeapHasItsGoalRaised(t *testing.T) {
	takeAllHeadroom(core.NoLimit)
	const large = most + 1
	for _, c := range []struct{ live, stockGoal, want uint64 }{
		{live, stockGoal, live + most},
		{live, math.MaxUint64, math.MaxUint64},
		{large, large * 11 / 10, large * 11 / 10},
		{large, 2 * large, 2 * large},
	} {
		gcController.heapMarked = c.live
		if got := Goal(c.stockGoal); got != c.want {
			t.Errorf("with %d live, a goal of %d became %d, want %d", c.live, c.stockGoal, got, c.want)
		}
	}
}
