// Package tables is added to package internal/runtime/maps, so that maps can skip. It
// calls the hooks of package containers, which says what each does.
package tables

import "unsafe"

//go:linkname mapSize runtime.presizeContainersMapSize
func mapSize(mapType, directory, stock, unit uintptr, oneTable bool) (size uintptr, ticket uint64)

//go:linkname followMap runtime.presizeContainersFollowMap
//go:noescape
func followMap(ticket uint64, directory unsafe.Pointer, size, unit uintptr) bool

//go:linkname mapIsOversized runtime.presizeContainersMapIsOversized
//go:noescape
func mapIsOversized(directory unsafe.Pointer, size uintptr) bool

// Grow stands in for the doubling or splitting of a full table.
func Grow(typ *mapType, m *Map, full *table) {
	const (
		// A range can't shrink the map that it reads, so it would pay for a wrong skip
		// every time. Maps that fit in this size, which most do, never skip.
		small = 32

		// No plan looks as far as a larger directory, so its tables are not worth counting.
		mostTables = 64
	)
	if full.capacity < small || m.dirLen > mostTables {
		growAsStock(typ, m, full)
		return
	}
	const slotsInGroup = 8
	stock, unit := sizeOf(m)+uintptr(full.capacity), typ.GroupSize/slotsInGroup
	size, ticket := mapSize(uintptr(unsafe.Pointer(typ)), uintptr(m.dirPtr), stock, unit, m.dirLen == 1)
	switch {
	case size == stock:
		growAsStock(typ, m, full)
		if ticket != 0 {
			followMap(ticket, m.dirPtr, stock, unit)
		}
	case size <= maxTableCapacity:
		full.grow(typ, m, uint16(size))
		if !followMap(ticket, m.dirPtr, size, unit) {
			m.directoryAt(0).grow(typ, m, uint16(stock))
		}
	default:
		directory := newDirectory(typ, size/maxTableCapacity)
		if followMap(ticket, unsafe.Pointer(&directory[0]), size, unit) {
			spread(typ, m, full, directory)
		} else {
			growAsStock(typ, m, full)
		}
	}
}

func growAsStock(typ *mapType, m *Map, full *table) {
	if full.capacity < maxTableCapacity {
		full.grow(typ, m, 2*full.capacity)
	} else {
		full.split(typ, m)
	}
}

func sizeOf(m *Map) (size uintptr) {
	for i := range m.dirLen {
		// A table can stand in the directory several times in a row.
		if t := m.directoryAt(uintptr(i)); t.index == i {
			size += uintptr(t.capacity)
		}
	}
	return size
}

// newDirectory returns a power of two of the largest tables.
func newDirectory(typ *mapType, tables uintptr) []*table {
	var depth uint8
	for 1<<depth < tables {
		depth++
	}
	directory := make([]*table, tables)
	for i := range directory {
		directory[i] = newTable(typ, maxTableCapacity, i, depth)
	}
	return directory
}

// spread replaces a map's only table with those of a new directory. Splitting them all
// in turn would leave the same state, so iterators follow it.
func spread(typ *mapType, m *Map, old *table, directory []*table) {
	depth := directory[0].localDepth
	shift := depthToShift(depth)
	forEachElement(typ, old, func(key, elem unsafe.Pointer) {
		hash := typ.Hasher(key, m.seed)
		directory[hash>>shift].uncheckedPutSlot(typ, hash, key, elem)
	})
	m.dirPtr, m.dirLen = unsafe.Pointer(&directory[0]), len(directory)
	m.globalDepth, m.globalShift = depth, shift
	old.index = -1 // tells its iterators to look each key up again
}

// TightClone returns a clone of stock Go's size if a map is oversized, and otherwise nil. Go's
// own clone would have the same unused capacity, with no charge for it.
func TightClone(typ *mapType, m *Map) *Map {
	// A map leaves the ledger before it grows, so all of its tables are of one size.
	if m.dirLen == 0 || !mapIsOversized(m.dirPtr, uintptr(m.dirLen)*uintptr(m.directoryAt(0).capacity)) {
		return nil
	}
	// A hint for more than one table can give more of them than splitting does.
	clone := NewMap(typ, uintptr(min(m.used, maxTableCapacity/8*7)), nil, ^uintptr(0))
	clone.seed = m.seed
	for i := range uintptr(m.dirLen) {
		forEachElement(typ, m.directoryAt(i), func(key, elem unsafe.Pointer) { clone.Put(typ, key, elem) })
	}
	return clone
}

func forEachElement(typ *mapType, t *table, visit func(key, elem unsafe.Pointer)) {
	for i := range t.groups.lengthMask + 1 {
		group := t.groups.group(typ, i)
		for full := group.ctrls().matchFull(); full != 0; full = full.removeFirst() {
			slot := full.first()
			visit(held(group.key(typ, slot), typ.IndirectKey()), held(group.elem(typ, slot), typ.IndirectElem()))
		}
	}
}

// held returns the address of what is in a map slot, which may be kept outside it.
func held(slot unsafe.Pointer, indirect bool) unsafe.Pointer {
	if indirect {
		return *(*unsafe.Pointer)(slot)
	}
	return slot
}
