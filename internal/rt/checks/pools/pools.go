// Package pools is added to package sync in a race build, so that its Pool can be checked.
package pools

import _ "unsafe" // for go:linkname

// Retire reports whether poolcheck has taken x, which must then stay out of the pool.
//
//go:linkname Retire runtime.presizePoolcheckRetire
func Retire(x any) bool
