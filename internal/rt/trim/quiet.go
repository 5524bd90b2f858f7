package trim

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/stacks"
)

// watch belongs to sysmon, but to the helper while a trim is asked for.
var watch struct {
	policy      policy
	harshTrimAt int64

	live, inStacks uint64 // the most of each since it last fell
	letGo          uint64 // all that they have fallen by
}

// newlyLetGo returns the bytes that the program has stopped using since the last call.
func newlyLetGo() uint64 {
	// Sleepers that are pinged take stacks and give them up all the time, which must not add up.
	stackBytes := fall(&watch.inStacks, uint64(max(int64(gcController.maxStackScan.Load()), 0)), smallestBurst)
	return stackBytes + fall(&watch.live, gcController.heapMarked, 0)
}

func fall(most *uint64, now, least uint64) (bytes uint64) {
	*most = max(*most, now)
	if *most-now >= least {
		bytes, *most = *most-now, now
	}
	return bytes
}

// isAskedFor is set by sysmon, and cleared by the helper once it has trimmed.
var isAskedFor atomic.Bool

// isOn leaves a program under GOGC=off alone. It has asked to keep its memory.
func isOn() bool { return core.Config.Trim && gcController.gcPercent.Load() >= 0 }

// allocated returns all the bytes so far that may have become garbage.
func allocated() uint64 { return gcController.totalAlloc.Load() + uint64(givenUp.Load()) }

// look runs on sysmon.
func look(now int64) {
	if isAskedFor.Load() {
		return
	}
	watch.letGo += newlyLetGo()
	isDue := watch.policy.observe(background.PolicyTime(now), allocated()+watch.letGo, heapRetained())
	const harshInterval = second / 10
	if background.IsHarsh() && now-watch.harshTrimAt > harshInterval {
		watch.harshTrimAt, isDue = now, true
	}
	if isDue {
		isAskedFor.Store(true)
	}
}

// StartIfDue runs on sysmon, each time that it wakes.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func StartIfDue(now int64) {
	if !isOn() {
		return
	}
	look(now)
	if isAskedFor.Load() {
		background.WakeHelper()
	}
}

// SysmonSleep shortens a long sleep of sysmon.
func SysmonSleep(nanos, now int64) int64 {
	if !isOn() {
		return nanos
	}
	look(now)
	if isAskedFor.Load() {
		return background.SleepUntil(nanos, now, now)
	}
	return background.SleepUntil(nanos, background.PolicyTime(now), watch.policy.due(heapRetained()))
}

// allocatedAtTrim belongs to the helper.
var allocatedAtTrim uint64

// Help runs on the helper's stack, whenever that is woken.
func Help() {
	if !isAskedFor.Load() {
		return
	}
	// A burst of stacks alone leaves no garbage.
	if allocated()-allocatedAtTrim >= smallestBurst {
		allocatedAtTrim = allocated()
		collect()
	}
	releaseFreeMemory()
	dangling.Release(^uintptr(0))
	stacks.Release(0)
	watch.policy.leftByTrim = heapRetained()
	// What this trim has found must not count towards the next.
	newlyLetGo()
	metrics.Count(metrics.Trims, 1)
	isAskedFor.Store(false)
}

// collect makes one of Go's timed collections, and sweeps. That does not count as forced.
func collect() {
	background.CollectWithin(1)
	background.CollectIfDue()
	cycle := work.cycles.Load()
	gcWaitOnMark(cycle)
	// To yield after each span would be to wait for every other goroutine each time.
	for work.cycles.Load() == cycle && sweepone() != ^uintptr(0) {
		background.CollectIfDue()
	}
	for work.cycles.Load() == cycle && !isSweepDone() {
		Gosched()
	}
}

// releaseFreeMemory can be preempted between pieces, and stops if there is another collection.
func releaseFreeMemory() {
	const piece = 256 << 10
	cycle := work.cycles.Load()
	for left := gcController.heapFree.load(); left > 0 && work.cycles.Load() == cycle; {
		released := uint64(mheap_.pages.scavenge(piece, nil, true))
		if released == 0 {
			return
		}
		left -= min(released, left)
		background.CollectIfDue()
	}
}
