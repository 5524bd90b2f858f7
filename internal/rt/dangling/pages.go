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
	span.presizeHolding.countsAsFree = true
}

// A span can have hundreds of MiB, and to release it whole would stall other threads. The least
// piece is what Go's background scavenger releases with each call to the system.
const leastPiece, largestPiece = 64 << 10, 256 << 10

// releasePiece releases a part of a span, towards the bytes that are wanted, and returns its size.
func releasePiece(span *mspan, wanted uintptr) uintptr {
	s := &span.presizeHolding
	start, whole := wholePages(span)
	rest := whole - s.released
	bytes := min(alignUp(min(wanted, largestPiece), max(leastPiece, physPageSize)), rest)
	if bytes != 0 {
		// The pacer spins while free memory seems to be more than is mapped, so the accounts come first.
		addToReleased(int64(bytes))
		sysUnused(core.Pointer(start+s.released), bytes)
		s.released += bytes
	}
	return bytes
}

func isAllReleased(span *mspan) bool {
	_, whole := wholePages(span)
	return span.presizeHolding.released == whole
}

// countAsStacks undoes countAsFree, and releasePiece too.
func countAsStacks(span *mspan) {
	s := &span.presizeHolding
	start, whole := wholePages(span)
	if s.released != 0 {
		keepLimit(s.released)
		sysUsed(core.Pointer(start), s.released, s.released)
		addToReleased(-int64(s.released))
	}
	s.countsAsFree, s.released = false, 0
	gcController.heapFree.add(-int64(whole))
	addToStacks(int64(whole))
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
	if span.presizeHolding.countsAsFree {
		_, bytes = wholePages(span)
	}
	return bytes
}

// PagesFreed runs next, under the heap's lock, when the page allocator has just been given a span
// of stacks. It must know which pages are released before anyone can take them.
func PagesFreed(span *mspan) {
	s := &span.presizeHolding
	start, _ := wholePages(span)
	for page := start; page < start+s.released; page += pageSize {
		mheap_.pages.chunkOf(chunkIndex(page)).scavenged.set(chunkPageIndex(page))
	}
	s.countsAsFree, s.released = false, 0
}
