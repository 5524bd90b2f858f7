package core

import (
	"math/bits"
	"unsafe"
)

// WordSize is the size of a pointer.
const WordSize = unsafe.Sizeof(uintptr(0))

// Pointer makes a pointer of an address. The caller must know that the memory there
// can neither move nor be freed.
//
//go:nosplit
func Pointer(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

// WordAt is Pointer for a word.
func WordAt(address uintptr) *uintptr { return (*uintptr)(Pointer(address)) }

// FirstRun returns where the lowest run of set bits starts and ends, and the set without it.
func FirstRun(set uint64) (start, end uintptr, rest uint64) {
	// Adding the lowest bit carries through the run, into the bit above it.
	carried := set + set&-set
	return uintptr(bits.TrailingZeros64(set)), uintptr(bits.TrailingZeros64(carried)), set & carried
}

// Golden is 2^64 divided by the golden ratio. Multiplying by it spreads a value
// over the high bits.
const Golden = 0x9e3779b97f4a7c15

// HashFrames adds the return addresses of up to a number of frames to a hash. It starts from the
// frame pointer fp, in the stack from lo to hi.
//
// Assembly and C can leave anything in a frame pointer. One that stays on the stack
// is safe to read, and at worst gives a hash of its own.
//
//go:nosplit
func HashFrames(hash uint64, fp, lo, hi uintptr, frames int) uint64 {
	for ; frames > 0 && lo <= fp && fp <= hi-2*WordSize; frames-- {
		frame := (*struct{ callerFP, returnPC uintptr })(unsafe.Add(nil, fp))
		hash = (hash<<23 | hash>>41) + uint64(frame.returnPC)*Golden
		fp = frame.callerFP
	}
	return hash ^ hash>>32
}
