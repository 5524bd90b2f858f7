// Package tables is added to internal/runtime/maps, so that the growth of maps is recorded.
// Each name here is the one of package observe.
package tables

import _ "unsafe" // for go:linkname

// Recording guards the calls.
//
//go:linkname Recording runtime.presizeObserveRecording
var Recording bool

// TimeGrowth starts a timer.
//
//go:linkname TimeGrowth runtime.presizeObserveTimeGrowth
func TimeGrowth(size uintptr) (timer uint64)

// MapGrew records a growth.
//
//go:linkname MapGrew runtime.presizeObserveMapGrew
func MapGrew(timer uint64, entries, moved, groupSize uintptr)
