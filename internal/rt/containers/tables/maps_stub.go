package tables

import "unsafe"

// This file lists all that is used of package internal/runtime/maps, so that the
// code can be checked where it stands. It is left out of the patch.

type (
	// Map is the header of a map.
	Map struct {
		Put         func(typ *mapType, key, elem unsafe.Pointer)
		seed        uintptr
		dirPtr      unsafe.Pointer
		dirLen      int
		directoryAt func(uintptr) *table
	}

	table struct {
		used, capacity uint16
		localDepth     uint8
		groups         struct {
			lengthMask uint64
			group      func(*mapType, uint64) groupReference
		}
		grow func(*mapType, *Map, uint16)
	}

	groupReference struct {
		ctrls     func() interface{ matchFull() bitset }
		key, elem func(*mapType, uintptr) unsafe.Pointer
	}

	bitset uint64

	// The patch declares this as abi.MapType, which only Go's own code may import.
	mapType struct {
		GroupSize                 uintptr
		IndirectKey, IndirectElem func() bool
	}
)

func (bitset) first() uintptr        { return 0 }
func (b bitset) removeFirst() bitset { return b }

var NewMap func(typ *mapType, hint uintptr, m *Map, maxAlloc uintptr) *Map
