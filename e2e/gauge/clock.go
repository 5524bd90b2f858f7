package gauge

import (
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname
)

// testClock is the time that presize's policies see, once it is not zero. In stock Go it is
// only a variable.
//
//go:linkname testClock runtime.presizeBackgroundTestClock
var testClock atomic.Int64

// StopClock makes time stand still for presize's policies, so that a busy machine can't
// change what they decide. Go's own timers go on.
func StopClock() { testClock.Store(int64(time.Hour)) }

// Advance moves the clock that StopClock has stopped.
func Advance(d time.Duration) { testClock.Add(int64(d)) }

// UseRealClock undoes StopClock.
func UseRealClock() { testClock.Store(0) }

// makeSurvey is nil in stock Go.
//
//go:linkname makeSurvey runtime.presizeSurveyMakeNow
var makeSurvey func()

// Survey has presize look for sleepers, which it doesn't do by itself while the clock is stopped.
func Survey() {
	if makeSurvey != nil {
		makeSurvey()
	}
}

// SleepFor lets the waits that have begun last for a time by the stopped clock, with no collection.
// One survey then finds them, and another releases what they have left.
func SleepFor(d time.Duration) {
	AwaitOthers()
	Advance(d)
	Survey()
	Survey()
}
