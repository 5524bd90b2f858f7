package containers

import (
	"math/bits"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/observe"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// Package tables calls this hook, from inside Go's maps.
//
// Only a map of one table skips, and only to a larger table. That takes the place of one or more of stock
// Go's growths, so the map never allocates more often. A skip to many tables would allocate for each.

const (
	slotsInGroup    = 8
	elementsInGroup = 7 // when a table is full
	slotsInTable    = 1024
)

// MapSize returns the size for a map's only table, which is full, and which stock Go would grow to stock.
// The map keeps its directory, so it can enter the ledger before it grows.
//
//go:linkname MapSize
func MapSize(mapType, directory, stock, unit uintptr) uintptr {
	if !core.Config.Maps {
		return stock
	}
	size, ticket := stock, probeGrows(directory, stock)
	if ticket == 0 {
		leave(directory)
		const ownFrames = 4 // this function, its caller, rehash and mapassign
		size, ticket = choose(core.HashCallers(uint64(mapType), ownFrames+siteFrames), stock, unit, mapReach)
	}
	if ticket&probeTicket != 0 {
		followProbe(ticket.plan(), directory, stock, 0)
	}
	// A plan may be left with any size by a race.
	size = min(uintptr(1)<<(bits.Len32(uint32(size))-1), slotsInTable)
	if size <= stock || !enterMap(directory, ticket.plan(), stock, size, unit) {
		return stock
	}
	metrics.Count(metrics.Skips, 1)
	if observe.Recording {
		regrowths := uintptr(bits.Len(uint(size/stock)) - 1)
		// A recording leaves out each map slot's control byte.
		observe.Skipped(layout.MapSkip, elementsIn(size), unit-1, regrowths, elementsIn(size-stock)*(unit-1))
	}
	return size
}

func elementsIn(size uintptr) uintptr { return size / slotsInGroup * elementsInGroup }

func enterMap(directory uintptr, id planID, stock, size, unit uintptr) bool {
	charge := int32(roundupsize(size*unit, false) - stock*unit)
	return enter(directory, entry{size: uint32(size), unit: uint32(unit), charge: charge, plan: id, isMap: true})
}

// measureMap returns a map's elements, and its charge, or 0 once stock Go would have made it as large.
func (e *entry) measureMap(directory uintptr) (used uint32, unused int32) {
	if wouldBeAsLarge(directory, uintptr(e.size)) {
		return 0, 0
	}
	return uint32(elementsOf(directory)), e.charge
}

// elementsOf returns the count of a map's table. The program may be adding to it meanwhile.
func elementsOf(directory uintptr) uintptr {
	return uintptr(*(*uint16)(core.Pointer(*core.WordAt(directory))))
}

// wouldBeAsLarge reports whether the elements of a map that skipped to a size would have
// overflowed a table of half that size.
func wouldBeAsLarge(directory, size uintptr) bool { return elementsOf(directory) > elementsIn(size/2) }
