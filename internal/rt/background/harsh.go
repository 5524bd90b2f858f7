package background

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// TestClock is the time that policies see, if it is not zero.
//
//go:linkname TestClock
var TestClock atomic.Int64
