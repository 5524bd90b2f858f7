package marking

import "github.com/presize-dev/presize/internal/rt/core"

// state is written with the world stopped, or under the limiter's lock while a cycle marks.
var state struct {
	planned       float64 // the share that the next cycle starts with, or 0 for Go's own
	share         float64 // that of the cycle under way, or 0 for Go's own
	stockFraction float64 // what Go chose for that cycle
}

func askedShare() float64 { return float64(core.Config.Mark) / 100 }

// Init runs once, before the first goroutine.
func Init() {
	if askedShare() > stockShare {
		state.planned = askedShare()
	}
}

// nextShare returns the planned share, or less near the memory limit, which may change between cycles.
func nextShare() float64 {
	if state.planned > evenShare && gcController.memoryLimitHeapGoal()/2 < gcController.heapGoal() {
		return evenShare
	}
	return state.planned
}

// Starting runs with the world stopped, when the pacer has chosen its workers for a cycle.
//
//runtime:nowritebarrierrec
func Starting(procs int, dedicated int64) {
	state.share, state.stockFraction = nextShare(), gcController.fractionalUtilizationGoal
	if state.share != 0 {
		fraction := fractionFor(state.share, int64(procs), dedicated)
		gcController.fractionalUtilizationGoal = max(fraction, state.stockFraction)
	}
}

// ExtraTime runs under the limiter's lock while a cycle marks, about every 10 ms. It is given all Ps' time
// since the last call and the idle part of that, and returns how much more the program has lost than Go counts.
//
//runtime:nowritebarrierrec
func ExtraTime(available, idle int64) int64 {
	extra := timeTaken(state.share, available, idle)
	if state.share != 0 && isBucketNearlyFull() {
		fallToStockShare()
	}
	return extra
}

func fallToStockShare() {
	// Workers read this with no lock. They only compare it with their time, and a read that is torn
	// on 32 bits is close to one of the two values.
	gcController.fractionalUtilizationGoal = state.stockFraction
	state.share = 0

	// That time is of the whole cycle. If a P kept what it is ahead, it would not mark at all for twice as long.
	stockTime := int64(state.stockFraction * float64(nanotime()-gcController.markStartTime))
	for _, pp := range allp {
		pp.gcFractionalMarkTime.Store(min(pp.gcFractionalMarkTime.Load(), stockTime))
	}
}

func isBucketNearlyFull() bool {
	return isNearlyFull(gcCPULimiter.bucket.fill, gcCPULimiter.bucket.capacity)
}

// Ended runs with the world stopped, when a cycle has marked for some nanoseconds of all Ps' time. It plans
// the next cycle, and returns the share from which the pacer is to work out how fast the program allocates.
//
//runtime:nowritebarrierrec
func Ended(available int64) float64 {
	if askedShare() <= stockShare {
		return stockShare
	}
	background := gcController.dedicatedMarkTime.Load() + gcController.fractionalMarkTime.Load()
	assists := gcController.assistTime.Load()
	wasRaised := state.planned != 0
	state.planned = 0
	if !isBucketNearlyFull() {
		work := background + assists + gcController.idleMarkTime.Load()
		state.planned = shareFor(askedShare(), uint64(work), gcCPULimiter.bucket.capacity)
	}
	if !wasRaised || available <= 0 {
		return stockShare
	}
	// The pacer divides by the time that was left to the program, so there must seem to have been some.
	left := available - available/100 - assists
	return float64(max(min(background, left), 0)) / float64(available)
}

// Committed runs when the pacer has set the room that it leaves between the start of a collection and its goal.
//
//runtime:nowritebarrierrec
func Committed() {
	if state.planned != 0 {
		gcController.runway.Store(uint64(float64(gcController.runway.Load()) * runwayFactor(nextShare())))
	}
}
