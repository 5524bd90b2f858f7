package containers

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/observe"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// An arrayGrowth is that of a slice or a buffer. Its sizes are in elements.
type arrayGrowth struct {
	old, oldSize uintptr
	least        uintptr // the length that it must hold
	piece        uintptr // how much is being added
	stock        uintptr // before rounding
	unit         uintptr
	noscan       bool

	// A buffer doubles, and a strings.Builder adds extra on top of that.
	doubles bool
	extra   uintptr
}

// SizesSlices guards the hooks for slices and buffers.
func SizesSlices() bool { return core.Config.Slices }

// SliceSize returns the capacity for an append of num elements that needs least, where
// stock Go would round up stock. With a ticket, the caller must call FollowArray.
func SliceSize(old unsafe.Pointer, oldCap, least, num, stock int, et *_type, pc uintptr) (int, Ticket) {
	a := arrayGrowth{
		old: uintptr(old), oldSize: uintptr(oldCap), least: uintptr(least), piece: uintptr(num),
		stock: uintptr(stock), unit: et.Size_, noscan: et.PtrBytes == 0,
	}
	// Generic code and reflect append many types at one pc.
	site := uint64(pc+uintptr(unsafe.Pointer(et))*33) << 8
	if a.stock*a.unit > tinyArray {
		const ownFrames = 2 // this function and growslice
		site = core.HashCallers(site, ownFrames+siteFrames)
	}
	return a.grow(site)
}

// BufferSize is SliceSize for a bytes.Buffer or a strings.Builder that is to get more bytes.
// Stock Go asks for stock, which includes extra bytes on top of doubling.
//
//go:linkname BufferSize
func BufferSize(old []byte, more, stock, extra int) (int, Ticket) {
	// A size that has overflowed is left to panic as in stock Go.
	if !SizesSlices() || cap(old) == 0 || stock <= 0 || len(old)+more <= 0 {
		return stock, 0
	}
	a := arrayGrowth{
		old: uintptr(unsafe.Pointer(unsafe.SliceData(old))), oldSize: uintptr(cap(old)),
		least: uintptr(len(old) + more), piece: uintptr(more), stock: uintptr(stock),
		unit: 1, noscan: true, doubles: true, extra: uintptr(extra),
	}
	const ownFrames = 3 // this function, and two of the buffer's
	return a.grow(core.HashCallers(0, ownFrames+siteFrames))
}

func (a *arrayGrowth) grow(site uint64) (int, Ticket) {
	key := a.old + a.oldSize*a.unit - 1
	if ticket := probeGrows(key, a.stock); ticket != 0 {
		return int(a.stock), ticket
	}
	// An array that outgrows its skip goes back to stock Go's steps, or it could end up larger
	// than in stock Go with no charge for that. They are unknown if its head has been cut off.
	if e := leave(key); uintptr(e.size) == a.oldSize {
		a.stock, _, _ = a.stockSteps(uintptr(e.stock), a.least-a.piece)
		if a.stock < a.least {
			a.stock = a.stockStep(a.stock, a.least)
		}
	}
	size, ticket := choose(site, a.stock, a.unit, sliceReach)
	if ticket&skipTicket == 0 {
		return int(size), ticket
	}
	if a.rounded(a.stock) >= size {
		return int(a.stock), 0
	}
	metrics.Count(metrics.Skips, 1)
	if observe.Recording {
		_, regrowths, copied := a.stockSteps(a.stock, a.rounded(size))
		observe.Skipped(layout.SliceSkip, a.rounded(size)*a.unit, a.unit, regrowths, copied*a.unit)
	}
	return int(size), ticket
}

// stockSteps returns the first size of at least target on stock Go's way from size,
// were the array filled in pieces like this one. It also returns the regrowths that
// this takes, and the elements that they copy.
func (a *arrayGrowth) stockSteps(size, target uintptr) (reached, regrowths, copied uintptr) {
	piece := max(a.piece, 1)
	for size = a.rounded(size); size < target; regrowths++ {
		copied += size
		size = a.rounded(a.stockStep(size, min(size-size%piece+piece, target)))
	}
	return size, regrowths, copied
}

// stockStep returns what stock Go asks for, to grow from a size to hold least elements.
func (a *arrayGrowth) stockStep(size, least uintptr) uintptr {
	if a.doubles {
		return max(2*size+a.extra, least)
	}
	return uintptr(nextslicecap(int(least), int(size)))
}

func (a *arrayGrowth) rounded(size uintptr) uintptr {
	return roundupsize(size*a.unit, a.noscan) / a.unit
}

// FollowArray sees the new array that a ticket was for. All of it past its length must
// be zero. If it reports false, the array must be dropped.
//
//go:linkname FollowArray
func FollowArray(ticket Ticket, array *byte, length, capacity int, unit uintptr, noscan bool) bool {
	size := uintptr(capacity)
	key := uintptr(unsafe.Pointer(array)) + size*unit - 1
	if ticket&probeTicket != 0 {
		followProbe(ticket.plan(), key, size, uintptr(length))
		return true
	}
	return enter(key, entry{
		size: uint32(size), unit: uint32(unit), stock: uint32(ticket.stock()), used: uint32(length),
		charge: int32(roundupsize(size*unit, noscan) - ticket.stock()*unit), plan: ticket.plan(), noscan: noscan,
	})
}

// measureArray returns the elements that are used, and the bytes beyond the least that stock Go could hold.
func (e *entry) measureArray(key uintptr) (used uint32, unused int32) {
	size, unit := uintptr(e.size), uintptr(e.unit)
	elements := usedElements(key+1-size*unit, uintptr(e.used), size, unit)
	return uint32(elements), int32(roundupsize(size*unit, e.noscan) - roundupsize(elements*unit, e.noscan))
}

// usedElements returns how many elements of an array have been written to, at the least. It is
// given that some have, and that the rest began as zero. The program may be writing to the array,
// and that is harmless: any byte that is not zero shows that the array has been used that far.
func usedElements(array, known, size, unit uintptr) uintptr {
	start, end := array+known*unit, array+size*unit
	for step := uintptr(len(zeroVal)); step > 0; step /= 2 {
		for end >= start+step && memequal(core.Pointer(end-step), unsafe.Pointer(&zeroVal), step) {
			end -= step
		}
	}
	return (end - array + unit - 1) / unit
}
