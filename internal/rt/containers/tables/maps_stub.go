package tables

import "unsafe"

// This file lists all that is used of package internal/runtime/maps, so that the
// code can be checked where it stands. It is left out of the patch.

const maxTableCapacity = 1024

type (
	// Map is the header of a map.
	Map struct {
		used                     uint64
		Put                      func(typ *mapType, key, elem unsafe.Pointer)
		seed                     uintptr
		dirPtr                   unsafe.Pointer
		dirLen                   int
		globalDepth, globalShift uint8
		directoryAt              func(uintptr) *table
	}

	table struct {
		capacity   uint16
		localDepth uint8
		index      int
		groups     struct {
			lengthMask uint64
			group      func(*mapType, uint64) groupReference
		}
		grow             func(*mapType, *Map, uint16)
		split            func(*mapType, *Map)
		uncheckedPutSlot func(typ *mapType, hash uintptr, key, elem unsafe.Pointer)
	}

	groupReference struct {
		ctrls     func() interface{ matchFull() bitset }
		key, elem func(*mapType, uintptr) unsafe.Pointer
	}

	bitset uint64

	// The patch declares this as abi.MapType, which only Go's own code may import.
	mapType struct {
		GroupSize                 uintptr
		Hasher                    func(unsafe.Pointer, uintptr) uintptr
		IndirectKey, IndirectElem func() bool
	}
)

func (bitset) first() uintptr        { return 0 }
func (b bitset) removeFirst() bitset { return b }

var (
	newTable     func(typ *mapType, capacity uint64, index int, localDepth uint8) *table
	NewMap       func(typ *mapType, hint uintptr, m *Map, maxAlloc uintptr) *Map
	depthToShift func(uint8) uint8
)
