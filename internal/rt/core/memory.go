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
