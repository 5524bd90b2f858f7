package core

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// harsh is set only by tests, through the linker.
var harsh string

// IsHarsh makes every feature act at every chance, whatever it has learnt, and starts a collection
// every few milliseconds. The bounds on memory still hold. It is written along with Config.
var IsHarsh bool

// TestClock is the time that policies see, if it is not zero. Only tests set it.
//
//go:linkname TestClock
var TestClock atomic.Int64

// PolicyTime returns the time for a policy to go by, given the real one.
func PolicyTime(actual int64) int64 {
	if stopped := TestClock.Load(); stopped != 0 {
		return stopped
	}
	return actual
}

// OthersWaitsSeen counts the sudogs of other goroutines that copystack has looked at. Only tests read it.
//
//go:linkname OthersWaitsSeen
var OthersWaitsSeen atomic.Int64
