package dangling

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// This file keeps the runtime's accounts of a held span as Go keeps those of free pages. The
// caller has taken the span off its shelf, or has yet to put it there.

// wholePages returns the part of a span that can be released. That is all of it, unless the
// system's pages are larger than Go's. Only this part counts as free, since the memory limit
// takes it that all free memory can be released.
func wholePages(span *mspan) (start, bytes uintptr) {
	start = alignUp(span.base(), physPageSize)
	return start, max(start, alignDown(span.base()+sizeOf(span), physPageSize)) - start
}

func addTo(statistic *int64, bytes int64) { (*atomic.Int64)(unsafe.Pointer(statistic)).Add(bytes) }

func addToStacks(bytes int64) {
	addTo(&memstats.heapStats.acquire().inStacks, bytes)
	memstats.heapStats.release()
}

// addToReleased takes the bytes from free memory.
func addToReleased(bytes int64) {
	gcController.heapFree.add(-bytes)
	gcController.heapReleased.add(bytes)
	stats := memstats.heapStats.acquire()
	addTo(&stats.committed, -bytes)
	addTo(&stats.released, bytes)
	memstats.heapStats.release()
}

func countAsFree(span *mspan) {
	_, bytes := wholePages(span)
	gcController.heapFree.add(int64(bytes))
	addToStacks(-int64(bytes))
	span.presizeHolding.isHeld = true
}

func releasePages(span *mspan) {
	if start, bytes := wholePages(span); bytes != 0 {
		// The pacer spins while free memory seems to be more than is mapped, so the accounts come first.
		addToReleased(int64(bytes))
		sysUnused(core.Pointer(start), bytes)
		span.presizeHolding.isReleased = true
	}
}

// countAsStacks undoes countAsFree, and releasePages too.
func countAsStacks(span *mspan) {
	s := &span.presizeHolding
	start, bytes := wholePages(span)
	if s.isReleased {
		Release(bytes)
		keepLimit(bytes)
		sysUsed(core.Pointer(start), bytes, bytes)
		addToReleased(-int64(bytes))
	}
	s.isHeld, s.isReleased = false, false
	gcController.heapFree.add(-int64(bytes))
	addToStacks(int64(bytes))
}

// keepLimit does what allocSpan does before it takes some bytes from the system.
func keepLimit(bytes uintptr) {
	wanted, limit := gcController.mappedReady.Load()+uint64(bytes), uint64(gcController.memoryLimit.Load())
	if wanted > limit && !gcCPULimiter.limiting() && getg().m.p != 0 {
		mheap_.pages.scavenge(uintptr(wanted-limit), nil, true)
	}
}

// AlreadyFree runs when the heap is being given a span, and returns the part that counts as free already.
func AlreadyFree(span *mspan) (bytes uintptr) {
	if span.presizeHolding.isHeld {
		_, bytes = wholePages(span)
	}
	return bytes
}

// PagesFreed runs next, under the heap's lock, when the page allocator has just been given a span
// of stacks. It must know which pages are released before anyone can take them.
func PagesFreed(span *mspan) {
	s := &span.presizeHolding
	start, bytes := wholePages(span)
	for page := start; s.isReleased && page < start+bytes; page += pageSize {
		mheap_.pages.chunkOf(chunkIndex(page)).scavenged.set(chunkPageIndex(page))
	}
	// The span's record is used again, and is not cleared.
	s.isHeld, s.isReleased = false, false
	if s.isGuarded.Swap(0) != 0 {
		guardedBytes.Add(-sizeOf(span))
	}
}
