// Package containers is added to packages bytes, strings and
// internal/runtime/maps, to let them call the runtime's hooks for slices and
// maps. See package hooks for what each does.
package containers

import _ "unsafe" // for go:linkname

// Recording guards every call.
//
//go:linkname Recording runtime.presizeRecording
var Recording bool

// TimeGrowth is hooks.TimeGrowth.
//
//go:linkname TimeGrowth runtime.presizeTimeGrowth
func TimeGrowth(size uintptr) (timer uint64)

// TimeBuffer is hooks.TimeBuffer.
//
//go:linkname TimeBuffer runtime.presizeTimeBuffer
func TimeBuffer(size uintptr) (timer uint64)

// BufferGrew is hooks.BufferGrew.
//
//go:linkname BufferGrew runtime.presizeBufferGrew
func BufferGrew(timer uint64, oldCap, copied, size int)

// MapGrew is hooks.MapGrew.
//
//go:linkname MapGrew runtime.presizeMapGrew
func MapGrew(timer uint64, entries, moved, groupSize uintptr)
