// Package sparse is added to package internal/runtime/maps, so that maps can shrink. It calls the
// hooks of package trim, which says what each does.
package sparse

import "unsafe"

// FewestTables is trim.FewestTables.
//
//go:linkname FewestTables runtime.presizeTrimFewestTables
var FewestTables int

//go:linkname mayShrink runtime.presizeTrimMayShrink
//go:noescape
func mayShrink(history *uint32, directory unsafe.Pointer) bool

//go:linkname shrank runtime.presizeTrimShrank
//go:noescape
func shrank(history *uint32, bytes uintptr)

//go:linkname refilled runtime.presizeTrimRefilled
//go:noescape
func refilled(history *uint32) (isReused bool)

const (
	// A table that is a sixteenth full is replaced by one that is half full. Two such steps take the
	// largest to the smallest, and allocate a seventh of its size.
	sparseShare, shrinkFactor = 16, 8
	smallestToShrink          = maxTableCapacity / shrinkFactor
)

// history is in the padding of a Map, which only 64-bit targets have. On others no map is large.
func history(m *Map) *uint32 { return (*uint32)(unsafe.Add(unsafe.Pointer(&m.tombstonePossible), 1)) }

// HasShrunk reports whether a map ever has.
func HasShrunk(m *Map) bool { return m.dirLen >= FewestTables && *history(m) != 0 }

// Deleting runs before an element is deleted from a table of a large map.
func Deleting(typ *mapType, m *Map, t *table) {
	if t.used <= t.capacity/sparseShare {
		shrinkSparse(typ, m, t)
	}
}

func shrinkSparse(typ *mapType, m *Map, t *table) {
	// A tombstone is left only in a group that was full. A map with none may have been made with a
	// hint, and be yet to fill.
	if m.tombstonePossible && t.capacity >= smallestToShrink && mayShrink(history(m), m.dirPtr) {
		shrink(typ, m, t, t.capacity/shrinkFactor)
	}
}

// Cleared runs when the tables of a large map have been cleared, and the map still has its count.
// The compiler also clears a map for a range that only deletes each key.
func Cleared(typ *mapType, m *Map) {
	wasFilled := m.tombstonePossible || m.used > uint64(m.dirLen)*maxTableCapacity/sparseShare
	if !wasFilled || !mayShrink(history(m), m.dirPtr) {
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
	shrank(history(m), uintptr(t.capacity-capacity)/slotsInGroup*typ.GroupSize)
}

// Regrow is given a full table of a map that has shrunk, and reports whether it has grown it.
// That of a reused map goes straight back to the size that it would have in stock Go.
func Regrow(typ *mapType, m *Map, t *table) bool {
	// A table that has just shrunk from the largest can fill by chance, and one that stays too small
	// to shrink does no harm. A split is stock Go's own.
	isRefilled := t.capacity != smallestToShrink && 2*t.capacity >= smallestToShrink && t.capacity != maxTableCapacity
	if !isRefilled || !refilled(history(m)) || t.capacity < smallestToShrink {
		return false
	}
	t.grow(typ, m, maxTableCapacity)
	return true
}

// NextSeed stands in for the new seed of a map that has become empty. An iterator may still have
// a table from before the map shrank, whose keys it looks up. If those were put back with a new
// seed, it would meet them again in other tables.
func NextSeed(m *Map) uint64 {
	if HasShrunk(m) {
		return uint64(m.seed)
	}
	return rand()
}

// MovedElement returns where an iterator's element is now, if its table has been replaced. Package
// reflect may ask for it long after the iterator has found it.
func MovedElement(it *Iter) unsafe.Pointer {
	if _, element, ok := it.m.getWithKey(it.typ, it.key); ok {
		return element
	}
	return it.elem
}
