// Package tables is added to package internal/runtime/maps, so that maps can skip. It
// calls the hooks of package containers, which says what each does.
package tables

import "unsafe"

//go:linkname mapSize runtime.presizeContainersMapSize
func mapSize(mapType, directory, stock, unit uintptr) uintptr

const slotsInGroup, elementsInGroup = 8, 7

// peakOf returns how many groups stock Go would have needed for a table that has skipped, as of its last
// loss of an element. It is 0 for any other table. That is kept in the table's padding.
func peakOf(t *table) *uint8 { return (*uint8)(unsafe.Add(unsafe.Pointer(&t.localDepth), 1)) }

// Grow stands in for the doubling of a full table.
func Grow(typ *mapType, m *Map, full *table) {
	// A range can't shrink the map that it reads, so it would pay for a wrong skip
	// every time. Maps that fit in this size, which most do, never skip.
	const small = 32
	stock := 2 * uintptr(full.capacity)
	size := stock
	if full.capacity >= small && m.dirLen == 1 {
		size = mapSize(uintptr(unsafe.Pointer(typ)), uintptr(m.dirPtr), stock, typ.GroupSize/slotsInGroup)
	}
	full.grow(typ, m, uint16(size))
	if size != stock {
		*peakOf(m.directoryAt(0)) = uint8(stock / slotsInGroup)
	}
}

// Losing runs before elements are deleted or cleared from a table.
func Losing(t *table) {
	if peak := peakOf(t); *peak != 0 {
		// In stock Go, tombstones can make a table grow that is little over half full. This allows for them.
		*peak = max(*peak, uint8(2*min(t.used, t.capacity/2)/elementsInGroup))
	}
}

// TightClone returns a clone of stock Go's size if a map is oversized, and otherwise nil.
// Go's own clone would have the same unused capacity, with no charge for it.
func TightClone(typ *mapType, m *Map) *Map {
	if m.dirLen != 1 || *peakOf(m.directoryAt(0)) == 0 {
		return nil
	}
	t := m.directoryAt(0)
	elements := max(uintptr(t.used), uintptr(*peakOf(t))*elementsInGroup)
	if elements > uintptr(t.capacity)/2/slotsInGroup*elementsInGroup {
		return nil
	}
	clone, groups := NewMap(typ, elements, nil, ^uintptr(0)), &t.groups
	clone.seed = m.seed
	for i := range groups.lengthMask + 1 {
		group := groups.group(typ, i)
		for full := group.ctrls().matchFull(); full != 0; full = full.removeFirst() {
			key, elem := group.key(typ, full.first()), group.elem(typ, full.first())
			clone.Put(typ, held(key, typ.IndirectKey()), held(elem, typ.IndirectElem()))
		}
	}
	return clone
}

// held returns the address of what is in a map slot, which may be kept outside it.
func held(slot unsafe.Pointer, indirect bool) unsafe.Pointer {
	if indirect {
		return *(*unsafe.Pointer)(slot)
	}
	return slot
}
