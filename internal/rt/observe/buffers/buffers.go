// Package buffers is added to packages bytes and strings, so that the growth of their buffers is recorded.
// Each name here is the one of package observe.
package buffers

import _ "unsafe" // for go:linkname

// Recording guards the calls.
//
//go:linkname Recording runtime.presizeObserveRecording
var Recording bool

// TimeBuffer starts a timer.
//
//go:linkname TimeBuffer runtime.presizeObserveTimeBuffer
func TimeBuffer(size uintptr, appends bool) (timer uint64)

// BufferGrew records a growth.
//
//go:linkname BufferGrew runtime.presizeObserveBufferGrew
func BufferGrew(timer uint64, oldCap, copied, size int)
