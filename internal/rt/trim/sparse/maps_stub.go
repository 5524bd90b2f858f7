package sparse

import "unsafe"

// This file lists all that is used of package internal/runtime/maps, so that the
// code can be checked where it stands. It is left out of the patch.

const maxTableCapacity = 1024

type (
	// Map is the header of a map.
	Map struct {
		dirLen            int
		clearSeq          uint64
		tombstonePossible bool
		getWithKey        func(typ *mapType, key unsafe.Pointer) (foundKey, elem unsafe.Pointer, ok bool)
	}

	// Iter is an iterator of a map.
	Iter struct {
		key, elem unsafe.Pointer
		typ       *mapType
		m         *Map
		clearSeq  uint64
	}

	table struct {
		used, capacity uint16
		grow           func(*mapType, *Map, uint16)
	}

	// The patch of package containers declares this as abi.MapType.
	mapType struct{ GroupSize uintptr }
)
