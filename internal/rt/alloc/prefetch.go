package alloc

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/sys"
)

// The collector and the sweeper visit memory that has long left the processor's caches, and wait
// for each line in turn. These hooks ask for what is next while Go works on what it has. A prefetch
// never faults and changes nothing, so an address may be stale.

// LineSize is that of the processor's caches.
const LineSize = 64

// PrefetchRange asks for each line of a range.
func PrefetchRange(start, end uintptr) {
	for line := start &^ (LineSize - 1); line < end; line += LineSize {
		sys.Prefetch(line)
	}
}

// PrefetchFrames runs when a collection is about to walk a stack.
//
//go:noinline
func PrefetchFrames(gp *g) {
	// This covers a typical goroutine of a server. For a deeper one, the processor sees the pattern.
	const most = 4096
	PrefetchRange(gp.sched.sp, min(gp.stack.hi, gp.sched.sp+most))
}

// A span of small objects is one page. It ends with its pointer bits, and then its marks.
const marksSize, pointerBitsSize = 128, unsafe.Sizeof(pointerBits{})

// PrefetchBitmaps is given the start of a span that a marker will soon scan.
func PrefetchBitmaps(base uintptr) {
	PrefetchRange(base+pageSize-marksSize-pointerBitsSize, base+pageSize)
}

// PrefetchForSweeping is given the next two spans of a set that one has just been taken from. Either
// may be nil. The record of the nearer was asked for last time, so it can now be read for its bitmaps.
func PrefetchForSweeping(near, far *mspan) {
	if far != nil {
		PrefetchRange(uintptr(unsafe.Pointer(far)), uintptr(unsafe.Pointer(far))+unsafe.Sizeof(*far))
	}
	if near != nil {
		PrefetchRange(near.base()+pageSize-marksSize, near.base()+pageSize)
		sys.Prefetch(uintptr(unsafe.Pointer(near.gcmarkBits)))
		sys.Prefetch(uintptr(unsafe.Pointer(near.allocBits)))
	}
}
