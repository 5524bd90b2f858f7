package waiters

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// OthersWaitsSeen counts the sudogs of other goroutines that copystack has looked at.
//
//go:linkname OthersWaitsSeen
var OthersWaitsSeen atomic.Int64
