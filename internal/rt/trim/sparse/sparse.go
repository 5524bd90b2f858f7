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
func mayShrink(history *uint32) bool

//go:linkname shrank runtime.presizeTrimShrank
//go:noescape
func shrank(history *uint32, bytes uintptr)

//go:linkname refilled runtime.presizeTrimRefilled
//go:noescape
func refilled(history *uint32)

const (
	// A table that is a sixteenth full is replaced by one an eighth of its size, and that in turn by the
	// smallest. Each has room for so many more elements that it seldom fills by chance.
	sparseShare, shrinkFactor, smallestCapacity = 16, 8, 32
)

// history is in the padding of a Map, which only 64-bit targets have. On others no map is large.
func history(m *Map) *uint32 { return (*uint32)(unsafe.Add(unsafe.Pointer(&m.tombstonePossible), 1)) }

// HasShrunk reports whether a map ever has.
func HasShrunk(m *Map) bool { return m.dirLen >= FewestTables && *history(m) != 0 }

// Deleting runs before an element is deleted from a table of a large map. A table gets one chance each time
// that it falls so low, so a map that may not shrink doesn't ask again at every delete.
func Deleting(typ *mapType, m *Map, t *table) {
	if t.used == t.capacity/sparseShare && t.capacity > smallestCapacity {
		shrink(typ, m, t)
	}
}

func shrink(typ *mapType, m *Map, t *table) {
	// A tombstone is left only in a group that was full. A map with none may have been made with a
	// hint, and be yet to fill.
	if !m.tombstonePossible || !mayShrink(history(m)) {
		return
	}
	const slotsInGroup = 8
	capacity := max(t.capacity/shrinkFactor, smallestCapacity)
	t.grow(typ, m, capacity)
	shrank(history(m), uintptr(t.capacity-capacity)/slotsInGroup*typ.GroupSize)
}

// Regrow is given a full table of a map that has shrunk, and reports whether it has grown it. A table that
// has shrunk goes straight back to the size that it would have in stock Go, and so leaves no more garbage.
func Regrow(typ *mapType, m *Map, t *table) bool {
	if t.capacity == maxTableCapacity {
		return false
	}
	refilled(history(m))
	t.grow(typ, m, maxTableCapacity)
	return true
}

// WasEmptied reports whether an iterator is to skip the keys of a table that has been replaced. An empty map
// gets a new seed, so the iterator would meet them again in other tables if they were put back. It may skip
// them, since all that the map has now was added during the iteration. edits.go counts an emptying as a clear.
func WasEmptied(it *Iter) bool { return it.clearSeq != it.m.clearSeq && HasShrunk(it.m) }

// MovedElement returns where an iterator's element is now, if its table has been replaced. Package
// reflect may ask for it long after the iterator has found it.
func MovedElement(it *Iter) unsafe.Pointer {
	if _, element, ok := it.m.getWithKey(it.typ, it.key); ok {
		return element
	}
	return it.elem
}
