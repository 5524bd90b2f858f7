package heap

import (
	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// These are written with the world stopped.
var (
	current   policy
	lastEnded int64
)

// costOnTestClock is what a collection is taken to cost while a test sets the time.
const costOnTestClock = second / 1000

// maxHeadroom leaves three quarters of a cgroup's limit to the live heap and the rest of the
// process. What packing has saved is owed back at any moment, so it comes out of the last quarter.
func maxHeadroom() uint64 {
	quarter := core.CgroupLimit / 4
	return min(core.Config.Heap, quarter-min(quarter, waiters.Owed()))
}

// Collected runs at the end of marking, with the world stopped.
func Collected() {
	if core.Config.Heap == 0 {
		return
	}
	taken, idle := background.MarkingTime()
	now, cost := background.PolicyTime(nanotime()), taken+idle
	if background.TestTime() != 0 {
		cost = costOnTestClock
	}
	if lastEnded == 0 {
		lastEnded = background.PolicyTime(runtimeInitTime)
	}
	// heapMarked is still that of the collection before.
	allocated := max(gcController.heapLive.Load(), gcController.heapMarked) - gcController.heapMarked
	current = current.after(cycle{float64(cost), float64(now - lastEnded), float64(allocated)}, maxHeadroom())
	lastEnded = now
	records.endCycle(recordsInUse())
}

// Goal raises the stock goal. It runs whenever a span is taken for allocation, on any stack.
func Goal(stockGoal uint64) uint64 {
	// A heap that is larger than the most headroom is paced as in stock Go.
	if core.Config.Heap == 0 || gcController.heapMarked > maxHeadroom() {
		return stockGoal
	}
	headroom := min(current.headroom, records.allowed(recordsInUse(), gcController.heapMarked, maxHeadroom()))
	return max(stockGoal, gcController.heapMarked+headroom)
}

// Committed sees a new stock goal: after each collection, and when GOGC or the memory limit is set.
func Committed(stockGoal uint64) {
	raisedBy := Goal(stockGoal) - stockGoal
	// Only a collection can find that the program has gone quiet. One more is needed
	// after that, before the runtime gives the system pages that were lately in use.
	if raisedBy > 0 || metrics.HeapRoom.Load() > 0 {
		background.CollectWithin(current.lifetime())
	}
	metrics.HeapRoom.Store(raisedBy)
}

// The pacer starts marking up to 30% of the way before the goal, and lets it end 10% or more
// past it. All that is allocated in between counts as live, and raises the next goal. So these
// margins must not grow with the headroom, and two hooks scale them back to the stock goal's.

// EarliestStart returns the smallest heap at which marking may start, in place of the pacer's.
func EarliestStart(start, goal uint64) uint64 {
	stockGoal, live := gcController.gcPercentHeapGoal.Load(), gcController.heapMarked
	if metrics.HeapRoom.Load() == 0 || goal <= stockGoal {
		return start
	}
	return goal - uint64(float64(goal-start)*float64(stockGoal-live)/float64(goal-live))
}

// LatestEnd returns the heap at which marking must have ended, in place of the pacer's.
// That sets how much a goroutine that allocates must help.
func LatestEnd(end uint64) uint64 {
	if metrics.HeapRoom.Load() == 0 {
		return end
	}
	stockGoal, goal := gcController.gcPercentHeapGoal.Load(), gcController.heapGoal()
	if goal <= stockGoal || end <= goal {
		return end
	}
	return goal + uint64(float64(end-goal)*float64(stockGoal)/float64(goal))
}
