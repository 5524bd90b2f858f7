package dangling

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// This file keeps the runtime's accounts of a held span just as Go keeps those of free pages. So
// the statistics, the scavenger's goals and the memory limit take it for that.

func addTo(statistic *int64, bytes int64) { (*atomic.Int64)(unsafe.Pointer(statistic)).Add(bytes) }

// countAsStacks moves bytes from free memory to stacks, or back if they are negative.
func countAsStacks(bytes int64) {
	gcController.heapFree.add(-bytes)
	addTo(&memstats.heapStats.acquire().inStacks, bytes)
	memstats.heapStats.release()
}

// countAsReleased moves bytes from free memory to released, or back if they are negative.
func countAsReleased(bytes int64) {
	gcController.heapFree.add(-bytes)
	gcController.heapReleased.add(bytes)
	stats := memstats.heapStats.acquire()
	addTo(&stats.committed, -bytes)
	addTo(&stats.released, bytes)
	memstats.heapStats.release()
}

// wholePages returns the part of a span that can be released. That is all of it, unless the
// system's pages are larger than Go's.
func wholePages(span *mspan) (start, bytes uintptr) {
	start = alignUp(span.base(), physPageSize)
	return start, max(start, alignDown(span.base()+sizeOf(span), physPageSize)) - start
}

// release takes a resident span that is on no shelf.
func release(span *mspan) {
	if start, bytes := wholePages(span); bytes != 0 {
		sysUnused(core.Pointer(start), bytes)
		countAsReleased(int64(bytes))
	}
	span.presizeHolding.isReleased = true
	held.released.put(span)
}

// reclaim undoes release, and makes room for the span as allocSpan would.
func reclaim(span *mspan) {
	span.presizeHolding.isReleased = false
	start, bytes := wholePages(span)
	if bytes == 0 {
		return
	}
	MakeRoom(bytes)
	wanted, limit := gcController.mappedReady.Load()+uint64(bytes), uint64(gcController.memoryLimit.Load())
	if wanted > limit && !gcCPULimiter.limiting() && getg().m.p != 0 {
		mheap_.pages.scavenge(uintptr(min(wanted-limit, uint64(bytes))), nil, true)
	}
	sysUsed(core.Pointer(start), bytes, bytes)
	countAsReleased(-int64(bytes))
}

// giveToHeap ends the holding of a span that is on no shelf.
func giveToHeap(span *mspan) {
	// freeManual moves the span from stacks to free memory, and it has been moved already.
	size := int64(sizeOf(span))
	addTo(&memstats.heapStats.acquire().inStacks, size)
	memstats.heapStats.release()
	mheap_.freeManual(span, spanAllocStack)
	gcController.heapFree.add(-size)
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
