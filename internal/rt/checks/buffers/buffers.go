// Package buffers is added to packages bytes and strings, so that their buffers are shaken.
package buffers

import _ "unsafe" // for go:linkname

// Shaking guards Shake.
//
//go:linkname Shaking runtime.presizeChecksShaking
var Shaking bool

// Shake is the one of package checks.
//
//go:linkname Shake runtime.presizeChecksShake
func Shake(least, stock int, unit, pc uintptr) int
