package gauge

import (
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname
)

// testClock is the time that presize's policies see, once it is not zero. In stock Go it is
// only a variable.
//
//go:linkname testClock runtime.presizeTestClock
var testClock atomic.Int64

// StopClock makes time stand still for presize's policies, so that a busy machine can't
// change what they decide. Go's own timers go on.
func StopClock() { testClock.Store(int64(time.Hour)) }

// Advance moves the clock that StopClock has stopped.
func Advance(d time.Duration) { testClock.Add(int64(d)) }

// UseRealClock undoes StopClock.
func UseRealClock() { testClock.Store(0) }
