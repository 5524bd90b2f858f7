// Package tables is added to package internal/runtime/maps, to let maps call the
// runtime's hooks and skip sizes. See package hooks for what each hook does.
package tables

import "unsafe"

// Recording guards the calls that record.
//
//go:linkname Recording runtime.presizeRecording
var Recording bool

//go:linkname skipping runtime.presizeSkippingMaps
var skipping bool

// TimeGrowth is hooks.TimeGrowth.
//
//go:linkname TimeGrowth runtime.presizeTimeGrowth
func TimeGrowth(size uintptr) (timer uint64)

// MapGrew is hooks.MapGrew.
//
//go:linkname MapGrew runtime.presizeMapGrew
func MapGrew(timer uint64, entries, moved, groupSize uintptr)

//go:linkname mapSlots runtime.presizeMapSlots
func mapSlots(mapType, seed, from, to, groupSize uintptr, maySkip bool) uintptr

// FirstCapacity is that of the table for a map that has outgrown its one group.
func FirstCapacity(typ *mapType, m *Map, stock uintptr) uint64 {
	if !skipping {
		return uint64(stock)
	}
	return uint64(min(mapSlots(uintptr(unsafe.Pointer(typ)), m.seed, stock/2, stock, typ.GroupSize, true), maxTableCapacity))
}

// Regrow stands in for the doubling or splitting of a full table, and reports
// whether it has done so. Only a map of one table skips.
func Regrow(typ *mapType, m *Map, full *table) bool {
	// No skip reaches a larger directory, so its tables are not worth counting.
	const mostTables = 1 << 10
	if !skipping || m.dirLen > mostTables {
		return false
	}
	var from uintptr
	for i := range m.dirLen {
		if t := m.directoryAt(uintptr(i)); t.index == i {
			from += uintptr(t.capacity)
		}
	}
	stock := from + uintptr(full.capacity)
	switch slots := mapSlots(uintptr(unsafe.Pointer(typ)), m.seed, from, stock, typ.GroupSize, m.dirLen == 1); {
	case slots <= stock:
		return false
	case slots <= maxTableCapacity:
		full.grow(typ, m, uint16(slots))
	default:
		spread(typ, m, full, slots/maxTableCapacity)
	}
	return true
}

// spread replaces a map's only table with a power of two of the largest ones.
// Splitting them all in turn would leave the same state, so iterators follow it.
func spread(typ *mapType, m *Map, old *table, tables uintptr) {
	var depth uint8
	for 1<<depth < tables {
		depth++
	}
	directory := make([]*table, tables)
	for i := range directory {
		directory[i] = newTable(typ, maxTableCapacity, i, depth)
	}
	shift := depthToShift(depth)
	for i := range old.groups.lengthMask + 1 {
		group := old.groups.group(typ, i)
		for full := group.ctrls().matchFull(); full != 0; full = full.removeFirst() {
			key := held(group.key(typ, full.first()), typ.IndirectKey())
			elem := held(group.elem(typ, full.first()), typ.IndirectElem())
			hash := typ.Hasher(key, m.seed)
			directory[hash>>shift].uncheckedPutSlot(typ, hash, key, elem)
		}
	}
	m.dirPtr, m.dirLen = unsafe.Pointer(&directory[0]), len(directory)
	m.globalDepth, m.globalShift = depth, shift
	old.index = -1 // tells its iterators to look each key up again
}

// held returns the address of what is in a slot, which may be kept outside it.
func held(slot unsafe.Pointer, indirect bool) unsafe.Pointer {
	if indirect {
		return *(*unsafe.Pointer)(slot)
	}
	return slot
}
