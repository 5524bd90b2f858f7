package background

import "sync/atomic"

// Go collects a quiet program every two minutes. A feature that is waiting for a collection,
// to give memory back, can ask for the next one to come sooner.

// earlyAfter is how long after the last collection the next is due, or 0.
var earlyAfter atomic.Int64

// CollectWithin asks for a collection once some nanoseconds have passed since the last.
// Like Go's own timed collections, it doesn't happen under GOGC=off.
func CollectWithin(nanos int64) {
	// Go makes no timed collection before its first, so a small program can count on no finalizer running.
	if work.cycles.Load() == 0 && !IsHarsh() {
		return
	}
	// A race can lose the earlier of two requests, which then waits for the later.
	if asked := earlyAfter.Load(); asked == 0 || nanos < asked {
		earlyAfter.Store(nanos)
	}
}

// CollectionIsDue is given the time now, and that of the last collection.
func CollectionIsDue(now, last int64) bool {
	asked := earlyAfter.Load()
	return asked != 0 && now-last > asked
}

// SysmonSleep shortens the sleep of sysmon, which starts timed collections.
func SysmonSleep(nanos int64) int64 {
	// Under GOGC=off the collection never comes. Otherwise it is at most a quarter late.
	if asked := earlyAfter.Load(); asked != 0 && gcController.gcPercent.Load() >= 0 {
		return min(nanos, max(asked/4, shortestSleep))
	}
	return nanos
}

// Collected runs at the end of marking, with the world stopped.
func Collected() { earlyAfter.Store(0) }

// MarkingTime returns the nanoseconds that the collection now ending has taken from the
// program, and those that it has taken on Ps with nothing else to do.
func MarkingTime() (taken, idle int64) {
	c := &gcController
	taken = c.assistTime.Load() + c.dedicatedMarkTime.Load() + c.fractionalMarkTime.Load() + work.pauseNS
	return taken, c.idleMarkTime.Load()
}
