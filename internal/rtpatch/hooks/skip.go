package hooks

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rtpatch/skipping"
)

// These run on the stack of the goroutine whose container grows. They only choose
// a size: the allocation, the copy and their checks are the runtime's own.

// ResizingSlices guards the hooks for slices and buffers. Like SkippingMaps, it is
// set once, before any code of the program runs.
//
//go:linkname ResizingSlices
var ResizingSlices bool

// SkippingMaps guards MapSlots.
//
//go:linkname SkippingMaps
var SkippingMaps bool

var skips skipping.Table

// An array is known by its last byte, which a queue keeps as its head advances,
// and a map by its hash seed, which it keeps when its stack moves. Large arrays
// are kept apart, where the many small ones can't oust them.
var smallArrays, largeArrays, followedMaps skipping.Followed

// siteFrames is enough to see past a container's own method, and fmt.Fprintf or
// one helper of the program's.
const siteFrames = 3

// A growth this small takes so little time that its callers are not worth finding.
const tinyGrowth = 512

// quiet is cleared by each collection, and each entry then gets one probe.
var quiet skipping.Quiet

// A goroutine that has a small probe looks for it in this many of its next growths,
// quiet or not.
const alertFor = 16

// appendAt tells apart the types that generic code or reflect appends at one pc.
func appendAt(pc uintptr, et *_type) uintptr { return pc + uintptr(unsafe.Pointer(et))*33 }

// WantsCap guards SliceCap, and is cheap enough for every growth.
func WantsCap(oldCap int, et *_type, pc uintptr) bool {
	return oldCap != 0 && (!quiet.Has(appendAt(pc, et), oldCap) || getg().presize.alert != 0) || Shaking
}

// SliceCap returns the capacity for an append that needs least, and that stock Go
// would give size, rounded up. With a probe, the caller must tell FollowArray of the new array.
func SliceCap(old unsafe.Pointer, oldCap, least, size int, et *_type, pc uintptr) (int, skipping.Probe) {
	unit := et.Size_
	if Shaking {
		return shake(size, unit, pc), 0
	}
	if size, p := outgrewArray(uintptr(old)+uintptr(oldCap)*unit-1, oldCap, least, size); p != 0 {
		return size, p
	}
	gp := getg()
	at, random := appendAt(pc, et), cheaprand()
	site := uint64(at) << 8
	if gp.presize.alert > 0 {
		gp.presize.alert--
	}
	switch {
	case uintptr(size)*unit > tinyGrowth:
		site = mixFrames(site, gp, getfp(), 1+siteFrames)
	case quiet.Has(at, oldCap):
		return size, 0
	case skips.Idle(site, uintptr(size)) && quiet.Add(at, oldCap):
		random = skipping.Always
	}
	target, p := skips.Next(site, uintptr(size), unit, random)
	if Recording && target > uintptr(size) {
		recordSliceSkip(uintptr(size), target, unit, false)
	}
	return int(target), p
}

// BufferCap is SliceCap for a bytes.Buffer or a strings.Builder that has an array.
//
//go:linkname BufferCap
func BufferCap(old uintptr, oldCap, least, size int) (int, skipping.Probe) {
	if Shaking {
		return shake(size, 1, 0), 0
	}
	if size, p := outgrewArray(old+uintptr(oldCap)-1, oldCap, least, size); p != 0 {
		return size, p
	}
	target, p := skips.Next(mixFrames(0, getg(), getfp(), 2+siteFrames), uintptr(size), 1, cheaprand())
	if Recording && target > uintptr(size) {
		recordSliceSkip(uintptr(size), target, 1, true)
	}
	return int(target), p
}

// outgrewArray returns the probe, if any, that is to go on from an array, and its size.
func outgrewArray(last uintptr, from, least, stock int) (int, skipping.Probe) {
	// Reslicing may have made a large one look small.
	p := smallArrays.Take(last)
	if p == 0 {
		p = largeArrays.Take(last)
	}
	if p == 0 {
		return stock, 0
	}
	size, p := skips.Outgrew(p, uintptr(from), uintptr(least), uintptr(stock))
	return int(size), p
}

// FollowArray sees a probe get an array of size elements.
//
//go:linkname FollowArray
func FollowArray(p skipping.Probe, array uintptr, size int, unit uintptr) {
	bytes, followed := uintptr(size)*unit, &smallArrays
	if bytes >= 2<<10 {
		followed = &largeArrays
	}
	getg().presize.alert = alertFor
	skips.Got(p, uintptr(size))
	followed.Put(array+bytes-1, p)
}

// reviewArrays runs once marking is done, with the world stopped.
func reviewArrays() {
	quiet.Clear()
	marked := func(address uintptr) bool {
		span := spanOfHeap(address)
		return span != nil && span.markBitsForIndex(span.objIndex(address)).isMarked()
	}
	smallArrays.Keep(marked)
	largeArrays.Keep(marked)
}

// MapSlots returns the slots for a map that stock Go would grow from one number of
// them to another. Unless it may skip, that is to.
//
//go:linkname MapSlots
func MapSlots(mapType, seed, from, to, groupSize uintptr, maySkip bool) uintptr {
	target, p := to, skipping.Probe(0)
	if from > slotsInGroup {
		_, p = skips.Outgrew(followedMaps.Take(seed), from, to, to) // a table has no sizes in between
	}
	if p == 0 && maySkip {
		site := mixFrames(uint64(mapType), getg(), getfp(), 2+siteFrames)
		target, p = skips.Next(site, to, groupSize/slotsInGroup, cheaprand())
		// A map of many tables is between two powers of two while they split.
		target = 1 << (rank(target+1) - 1)
	}
	if p != 0 {
		skips.Got(p, target)
		followedMaps.Put(seed, p)
	}
	if Recording && target > to {
		recordMapSkip(to, target, groupSize)
	}
	return target
}
