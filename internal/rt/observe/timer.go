package observe

import "github.com/presize-dev/presize/internal/rt/core"

// A timer is the time in its high bits. Its low bits are a tag, which changes if the goroutine is
// descheduled or its stack moves. Zero is no timer. The time keeps enough bits for three days.
const tagBits = 16

// untimed stands for a time that is unknown.
const untimed = -1

func tag() uint64 {
	gp := getg()
	hash := core.Stir(0, gp.stack.hi)
	if pp := gp.m.p; pp != 0 {
		hash = core.Stir(core.Stir(hash, uintptr(pp)), uintptr(pp.ptr().schedtick))
	}
	return hash % (1 << tagBits)
}

// StartTimer returns a timer that starts now.
func StartTimer() uint64 { return tag() | uint64(nanotime())<<tagBits }

// stopTimer returns the time spent on size bytes, unless it would count other work.
func stopTimer(timer uint64, size uintptr) int64 {
	if timer == 0 {
		return untimed
	}
	// Both times have lost their highest bits, so the difference is taken in what is left.
	began := timer >> tagBits << tagBits
	nanos := int64((uint64(nanotime())<<tagBits - began) >> tagBits)
	// No growth takes half a millisecond plus 16 ns a byte, unless the system has run another thread.
	tooLong := nanos > 500e3+16*int64(size)
	if tooLong || tag() != timer%(1<<tagBits) {
		return untimed
	}
	return max(nanos-recorder.clockCost, 0)
}

// measureClock returns what reading the clock adds to a time.
func measureClock() int64 {
	cost := int64(1000) // no clock is slower, unless the thread was interrupted
	for range 20 {      // the first few miss the cache
		before := nanotime()
		cost = min(cost, nanotime()-before)
	}
	return cost
}
