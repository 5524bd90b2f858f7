package background

// Go has a goroutine, forcegchelper, that sysmon wakes to start a timed collection. Features do
// their background work on it too. So a program has no goroutine that it lacks in stock Go, and
// no timer that would put off the report of a deadlock.

// WakeHelper runs on sysmon, and does nothing if the helper is awake.
func WakeHelper() {
	if !forcegc.idle.Load() {
		return
	}
	lock(&forcegc.lock)
	forcegc.idle.Store(false)
	var woken gList
	woken.push(forcegc.g)
	injectglist(&woken)
	unlock(&forcegc.lock)
}

// CollectIfDue starts a timed collection if it is time. The helper must call it now and then in any
// long work, which other goroutines can draw out without limit.
func CollectIfDue() { gcStart(gcTrigger{kind: gcTriggerTime, now: nanotime()}) }

// SleepUntil shortens a sleep of sysmon so that it ends by a time, if that is not zero.
func SleepUntil(nanos, now, due int64) int64 {
	if due == 0 {
		return nanos
	}
	return min(nanos, max(due-now, shortestSleep))
}

// shortestSleep keeps sysmon from spinning while something is overdue.
const shortestSleep = 1_000_000

// WakeSysmon ends a long sleep of sysmon, so that it looks again at what is due. The caller holds no lock.
func WakeSysmon() {
	if !sched.sysmonwait.Load() {
		return
	}
	lock(&sched.lock)
	if sched.sysmonwait.Load() {
		sched.sysmonwait.Store(false)
		notewakeup(&sched.sysmonnote)
	}
	unlock(&sched.lock)
}
