// Package buffers is added to packages bytes and strings, to let their buffers
// call the runtime's hooks. See package hooks for what each does.
package buffers

import "unsafe"

// Recording guards the calls that record.
//
//go:linkname Recording runtime.presizeRecording
var Recording bool

//go:linkname resizing runtime.presizeResizingSlices
var resizing bool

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

//go:linkname bufferCap runtime.presizeBufferCap
func bufferCap(old uintptr, oldCap, least, size int) (int, uint32)

//go:linkname follow runtime.presizeFollowArray
func follow(probe uint32, array uintptr, size int, unit uintptr)

// Cap returns the capacity to grow old to for more bytes, where stock Go would ask
// for size, and a probe for Grown.
func Cap(old []byte, more, size int) (int, uint32) {
	if !resizing || cap(old) == 0 || size <= 0 {
		return size, 0
	}
	return bufferCap(address(old), cap(old), len(old)+more, size)
}

// Grown sees a buffer's new array.
func Grown(probe uint32, buf []byte) {
	if probe != 0 {
		follow(probe, address(buf), cap(buf), 1)
	}
}

func address(buf []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(buf))) }
