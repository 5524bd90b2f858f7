package containers

import "unsafe"

// This file lists all that containers uses of package runtime. It is left out of the patch.

type (
	_type struct{ Size_, PtrBytes uintptr }
	m     struct{}
	mutex struct{}

	mspan struct {
		elemsize         uintptr
		base             func() uintptr
		objIndex         func(address uintptr) uintptr
		markBitsForIndex func(uintptr) interface{ isMarked() bool }
	}
)

const lockRankFin = 1

var (
	acquirem     func() *m
	releasem     func(*m)
	lockWithRank func(*mutex, int)
	unlock       func(*mutex)
	cheaprand    func() uint32
	spanOfHeap   func(address uintptr) *mspan
	nextslicecap func(newLen, oldCap int) int
	memequal     func(a, b unsafe.Pointer, size uintptr) bool
	zeroVal      [1024]byte
	roundupsize  func(size uintptr, noscan bool) uintptr
)
