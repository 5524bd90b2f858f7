// Package tables is added to package internal/runtime/maps, so that maps can skip. It
// calls the hooks of package containers, which says what each does.
package tables

import "unsafe"

//go:linkname mapSize runtime.presizeContainersMapSize
func mapSize(mapType, directory, stock, unit uintptr) uintptr

//go:linkname mapIsOversized runtime.presizeContainersMapIsOversized
//go:noescape
func mapIsOversized(directory unsafe.Pointer, size uintptr) bool

// Grow stands in for the doubling of a full table.
func Grow(typ *mapType, m *Map, full *table) {
	// A range can't shrink the map that it reads, so it would pay for a wrong skip
	// every time. Maps that fit in this size, which most do, never skip.
	const small, slotsInGroup = 32, 8
	size := 2 * uintptr(full.capacity)
	if full.capacity >= small && m.dirLen == 1 {
		size = mapSize(uintptr(unsafe.Pointer(typ)), uintptr(m.dirPtr), size, typ.GroupSize/slotsInGroup)
	}
	full.grow(typ, m, uint16(size))
}

// TightClone returns a clone of the size that its elements need if a map is oversized, and otherwise nil.
// Go's own clone would have the same unused capacity, with no charge for it.
func TightClone(typ *mapType, m *Map) *Map {
	if m.dirLen != 1 || !mapIsOversized(m.dirPtr, uintptr(m.directoryAt(0).capacity)) {
		return nil
	}
	clone, groups := NewMap(typ, uintptr(m.used), nil, ^uintptr(0)), &m.directoryAt(0).groups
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
