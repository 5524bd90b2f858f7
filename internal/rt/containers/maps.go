package containers

import (
	"math/bits"
	"unsafe"

	"github.com/presize-dev/presize/internal/recording/layout"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// Package tables calls these hooks, from inside Go's maps. A map's size is that of all its tables.

const (
	slotsInGroup    = 8
	elementsInGroup = 7 // when a table is full
	slotsInTable    = 1024
)

// MapSize returns the size for a map that is full, and that stock Go would grow to stock.
// Only a map of one table may skip. With a ticket, the caller must call FollowMap.
//
//go:linkname MapSize
func MapSize(mapType, directory, stock, unit uintptr, oneTable bool) (uintptr, Ticket) {
	if ticket := probeGrows(directory, stock); ticket != 0 {
		return stock, ticket
	}
	leave(directory)
	if !core.Config.Maps || !oneTable {
		return stock, 0
	}
	const ownFrames = 4 // this function, its caller, rehash and mapassign
	site := core.HashCallers(uint64(mapType), ownFrames+siteFrames)
	size, ticket := choose(site, stock, unit, mapReach)
	if ticket&skipTicket == 0 {
		return size, ticket
	}

	// A map of many tables is between two powers of two while they split.
	size = 1 << (bits.Len32(uint32(size)) - 1)
	if size <= stock {
		return stock, 0
	}
	metrics.Count(metrics.Skips, 1)
	if observe.Recording {
		var regrowths, moved uintptr
		for from := stock; from < size; from *= 2 {
			regrowths += max(from/slotsInTable, 1)
			moved += elementsIn(from)
		}
		// A recording leaves out each map slot's control byte.
		observe.Skipped(layout.MapSkip, elementsIn(size), unit-1, regrowths, moved*(unit-1))
	}
	return size, ticket
}

func elementsIn(size uintptr) uintptr { return size / slotsInGroup * elementsInGroup }

// FollowMap sees the tables that a ticket was for. If it reports false, the map must not keep them.
//
//go:linkname FollowMap
func FollowMap(ticket Ticket, directory unsafe.Pointer, size, unit uintptr) bool {
	if ticket&probeTicket != 0 {
		followProbe(ticket.plan(), uintptr(directory), size, 0)
		return true
	}
	tables := max(size/slotsInTable, 1)
	return enter(uintptr(directory), entry{
		size: uint32(size), unit: uint32(unit), isMap: true,
		charge: int32(tables*roundupsize(size/tables*unit, false) - ticket.stock()*unit),
		plan:   ticket.plan(),
	})
}

// measureMap returns a map's elements, and its charge, or 0 once stock Go would have made it as large.
func (e *entry) measureMap(directory uintptr) (used uint32, unused int32) {
	if wouldBeAsLarge(directory, uintptr(e.size)) {
		return 0, 0
	}
	for i := range max(uintptr(e.size)/slotsInTable, 1) {
		used += uint32(elementsOf(directory, i))
	}
	return used, e.charge
}

// elementsOf returns the count of one table. The program may be adding to it meanwhile.
func elementsOf(directory, table uintptr) uintptr {
	address := *core.WordAt(directory + table*core.WordSize)
	return uintptr(*(*uint16)(core.Pointer(address)))
}

// wouldBeAsLarge reports whether the elements of a map that skipped to a size would have
// overflowed tables of half that size.
func wouldBeAsLarge(directory, size uintptr) bool {
	if size <= slotsInTable {
		return elementsOf(directory, 0) > elementsIn(size/2)
	}
	// Stock Go makes each pair of neighbours by splitting one table.
	for i := uintptr(0); i < size/slotsInTable; i += 2 {
		if elementsOf(directory, i)+elementsOf(directory, i+1) <= elementsIn(slotsInTable) {
			return false
		}
	}
	return true
}

// IsMapInLedger is for trim, which must leave such a map as it is.
func IsMapInLedger(directory unsafe.Pointer) bool { return isInLedger(uintptr(directory)) }

// MapIsOversized reports whether a map of a size has skipped, and is larger than stock Go's would be.
//
//go:linkname MapIsOversized
func MapIsOversized(directory unsafe.Pointer, size uintptr) bool {
	return isInLedger(uintptr(directory)) && !wouldBeAsLarge(uintptr(directory), size)
}
