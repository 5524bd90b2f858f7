// Package buffers is added to packages bytes and strings, so that their buffers are shaken.
package buffers

import _ "unsafe" // for go:linkname

// Shake is the one of package checks, and is nil while shake is off.
//
//go:linkname Shake runtime.presizeChecksShake
var Shake func(least, stock int, unit, pc uintptr) int
