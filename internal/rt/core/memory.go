package core

import "unsafe"

// WordSize is the size of a pointer.
const WordSize = unsafe.Sizeof(uintptr(0))

// Pointer makes a pointer of an address. The caller must know that the memory there
// can neither move nor be freed.
//
//go:nosplit
func Pointer(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

// WordAt is Pointer for a word.
func WordAt(address uintptr) *uintptr { return (*uintptr)(Pointer(address)) }
