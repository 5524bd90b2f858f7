// Package sparse is added to package internal/runtime/maps, so that maps can shrink. It calls the
// hooks of package trim, which says what each does. Only a writer of the map calls its functions.
package sparse

import "unsafe"

// FewestTables is trim.FewestTables.
//
//go:linkname FewestTables runtime.presizeTrimFewestTables
var FewestTables int

//go:linkname mayShrink runtime.presizeTrimMayShrink
//go:noescape
func mayShrink(shrunkAt *uint32, directory unsafe.Pointer) bool

//go:linkname shrank runtime.presizeTrimShrank
//go:noescape
func shrank(shrunkAt *uint32, bytes uintptr)

//go:linkname regrows runtime.presizeTrimRegrows
//go:noescape
func regrows(shrunkAt *uint32)

const (
	// A table that is a sixteenth full is quartered. It must then gain over three times its elements
	// to grow again, which chance alone won't do.
	sparseShare, shrinkFactor = 16, 4

	// Tables smaller than this are not worth shrinking, and are few enough elements to fill by chance.
	smallestToShrink = 64
)

// shrunkAt is in the padding of a Map, which only 64-bit targets have.
func shrunkAt(m *Map) *uint32 { return (*uint32)(unsafe.Add(unsafe.Pointer(&m.tombstonePossible), 1)) }

// Deleting runs before an element is deleted from a table of a large map.
func Deleting(typ *mapType, m *Map, t *table) {
	if t.used <= t.capacity/sparseShare {
		shrinkSparse(typ, m, t)
	}
}

func shrinkSparse(typ *mapType, m *Map, t *table) {
	// A tombstone is left only in a group that was full. A map with none may have been made with a
	// hint, and be yet to fill.
	if m.tombstonePossible && t.capacity >= smallestToShrink && mayShrink(shrunkAt(m), m.dirPtr) {
		shrink(typ, m, t, t.capacity/shrinkFactor)
	}
}

// Cleared runs when the tables of a large map have been cleared, and the map still has its count.
// The compiler also clears a map for a range that only deletes each key.
func Cleared(typ *mapType, m *Map) {
	wasFilled := m.tombstonePossible || m.used > uint64(m.dirLen)*maxTableCapacity/sparseShare
	if !wasFilled || !mayShrink(shrunkAt(m), m.dirPtr) {
		return
	}
	for i := range uintptr(m.dirLen) {
		if t := m.directoryAt(i); t.capacity >= smallestToShrink {
			shrink(typ, m, t, smallestToShrink/shrinkFactor)
		}
	}
}

func shrink(typ *mapType, m *Map, t *table, capacity uint16) {
	const slotsInGroup = 8
	t.grow(typ, m, capacity)
	shrank(shrunkAt(m), uintptr(t.capacity-capacity)/slotsInGroup*typ.GroupSize)
}

// Growing runs before a full table of a large map is doubled or split.
func Growing(m *Map, t *table) {
	if 2*t.capacity >= smallestToShrink {
		regrows(shrunkAt(m))
	}
}
