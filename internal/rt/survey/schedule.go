package survey

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
)

const second = 1_000_000_000

// isBrisk says that the last survey packed many, and visited few others. Sleepers that are pinged in turn keep it so.
var isBrisk atomic.Bool

// interval returns the nanoseconds to let pass before a survey, which is the delay of those that it is for.
func interval() int64 {
	switch {
	case background.IsHarsh():
		return second / 200
	case isBrisk.Load():
		return second / 10
	}
	return second
}

var (
	// due is when the next survey is, or 0. It belongs to sysmon.
	due int64

	// isAskedFor is set by sysmon, and cleared by the helper once it has made the survey.
	isAskedFor atomic.Bool
)

func setDue(now int64) {
	// On a test's clock, the test makes the surveys.
	if due == 0 && pending.count.Load() >= enough && background.TestTime() == 0 {
		due = now + interval()
	}
}

// SysmonSleep shortens a long sleep of sysmon.
func SysmonSleep(nanos, now int64) int64 {
	if isAskedFor.Load() {
		return background.SleepUntil(nanos, now, now)
	}
	setDue(now)
	return background.SleepUntil(nanos, now, due)
}

// StartIfDue runs on sysmon, each time that it wakes.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func StartIfDue(now int64) {
	if isAskedFor.Load() {
		// The helper may have been about to park when it was asked.
		background.WakeHelper()
		return
	}
	setDue(now)
	if due != 0 && now >= due {
		due = 0
		isAskedFor.Store(true)
		background.WakeHelper()
	}
}

// Help runs on the helper's stack, whenever that is woken.
func Help() {
	if isAskedFor.Load() {
		makeSurvey()
		isAskedFor.Store(false)
	}
}
