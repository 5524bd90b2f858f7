package trim

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// watch belongs to sysmon.
var watch struct {
	policy      policy
	harshTrimAt int64

	// Stacks that are freed, and garbage that one of Go's own collections finds, add to free memory.
	free, addedToFree uint64
}

// isAskedFor is set by sysmon, and cleared by the helper once it has trimmed.
var isAskedFor atomic.Bool

// isOn leaves a program under GOGC=off alone. It has asked to keep its memory.
func isOn() bool { return core.Config.Trim && gcController.gcPercent.Load() >= 0 }

// allocated returns all the bytes so far that may have become garbage.
func allocated() uint64 { return gcController.totalAlloc.Load() + uint64(givenUp.Load()) }

// look runs on sysmon.
func look(now int64) {
	free := gcController.heapFree.load()
	added := free - min(free, watch.free)
	watch.free = free
	// What a trim frees must not count towards the next.
	if isAskedFor.Load() {
		return
	}
	watch.addedToFree += added
	if watch.policy.observe(core.PolicyTime(now), allocated()+watch.addedToFree, heapRetained()) {
		isAskedFor.Store(true)
	}
	const harshInterval = second / 10
	if core.IsHarsh && now-watch.harshTrimAt > harshInterval {
		watch.harshTrimAt = now
		isAskedFor.Store(true)
	}
}

// StartIfDue runs on sysmon, each time that it wakes.
func StartIfDue(now int64) {
	if !isOn() {
		return
	}
	look(now)
	if isAskedFor.Load() {
		core.WakeHelper()
	}
}

// SysmonSleep shortens a long sleep of sysmon.
func SysmonSleep(nanos, now int64) int64 {
	if !isOn() {
		return nanos
	}
	look(now)
	if isAskedFor.Load() {
		return core.SleepUntil(nanos, now, now)
	}
	return core.SleepUntil(nanos, core.PolicyTime(now), watch.policy.due(heapRetained()))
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
	observe.Trims.Add(1)
	isAskedFor.Store(false)
}

// collect makes one of Go's timed collections, and sweeps. That does not count as forced.
func collect() {
	core.CollectWithin(1)
	gcStart(gcTrigger{kind: gcTriggerTime, now: nanotime()})
	cycle := work.cycles.Load()
	gcWaitOnMark(cycle)
	for work.cycles.Load() == cycle && (sweepone() != ^uintptr(0) || !isSweepDone()) {
		goschedIfBusy()
	}
}

// releaseFreeMemory yields between pieces, and stops if the program collects again by itself.
func releaseFreeMemory() {
	const piece = 256 << 10
	cycle := work.cycles.Load()
	for left := gcController.heapFree.load(); left > 0 && work.cycles.Load() == cycle; {
		released := uint64(mheap_.pages.scavenge(piece, nil, true))
		if released == 0 {
			return
		}
		left -= min(released, left)
		goschedIfBusy()
	}
}
