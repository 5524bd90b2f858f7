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
}

// releasePages returns the bytes that it has released.
func releasePages(span *mspan) uintptr {
	start, bytes := wholePages(span)
	if bytes != 0 {
		sysUnused(core.Pointer(start), bytes)
		addToReleased(int64(bytes))
		span.presizeHolding.isReleased = true
	}
	return bytes
}

// countAsStacks undoes countAsFree, and releasePages too.
func countAsStacks(span *mspan) {
	start, bytes := wholePages(span)
	if span.presizeHolding.isReleased {
		span.presizeHolding.isReleased = false
		keepLimit(bytes)
		sysUsed(core.Pointer(start), bytes, bytes)
		addToReleased(-int64(bytes))
	}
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

// giveToHeap ends the holding of a span.
func giveToHeap(span *mspan) {
	// freeManual moves all of the span from stacks to free memory, and this part has been moved already.
	_, bytes := wholePages(span)
	addToStacks(int64(bytes))
	mheap_.freeManual(span, spanAllocStack)
	gcController.heapFree.add(-int64(bytes))
}

// PagesFreed runs under the heap's lock, when the page allocator has just been given a span of
// stacks. It must know which pages are released before anyone can take them.
func PagesFreed(span *mspan) {
	if !span.presizeHolding.isReleased {
		return
	}
	span.presizeHolding.isReleased = false
	start, bytes := wholePages(span)
	for page := start; page < start+bytes; page += pageSize {
		mheap_.pages.chunkOf(chunkIndex(page)).scavenged.set(chunkPageIndex(page))
	}
}
