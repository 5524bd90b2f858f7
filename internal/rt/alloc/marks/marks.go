// Package marks prefetches for the collector that scans spans. To mark an object, Go reads and sets
// bits at the end of its span. On a large heap each of those misses the caches, and setting one is
// atomic, which keeps the processor from looking ahead to the next. So these hooks look ahead for it.
//
// They run on a marker's stack, and read only words that Go is about to read as pointers. To prefetch
// through any other word could show a secret in the timing of the cache.
package marks

import (
	"math/bits"

	"github.com/presize-dev/presize/internal/rt/alloc"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/gc"
	"github.com/presize-dev/presize/internal/rt/sys"
)

// IsHeapLarge is written with the world stopped. On a smaller heap the marks stay in the caches.
var IsHeapLarge bool

// NoteHeap runs as the collector changes its phase.
func NoteHeap() { IsHeapLarge = alloc.Enabled && gcController.heapMarked >= 32<<20 }

// Prefetch asks for the marks of what a pointer points to, if its page has any. Go touches no other
// page, so to fetch one would double the time that it takes to mark pointers into a large object.
// The caller finds the arena, so that both steps are inlined. A call would enlarge its frame.
func Prefetch(arena *heapArena, pointer uintptr) {
	page := pointer / pageSize % pagesPerArena
	if arena != nil && arena.pageUseSpanInlineMarkBits[page/8]&(1<<(page%8)) != 0 {
		sys.Prefetch(pointer | (pageSize - 1))
		sys.Prefetch((pointer | (pageSize - 1)) - alloc.LineSize)
	}
}

// PrefetchQueue runs before a span is scanned. Each span in the queue takes up to three steps on its way
// to the head, and each step reads what the one before has asked for.
func PrefetchQueue(q *spanQueue) {
	if !IsHeapLarge || q.tail-q.head <= 5 {
		if q.tail-q.head > 1 {
			alloc.PrefetchBitmaps(queued(q, 1).spanBase())
		}
		return
	}
	alloc.PrefetchBitmaps(queued(q, 5).spanBase())
	object, size := firstObject(queued(q, 3))
	alloc.PrefetchRange(object, object+size)

	object, size = firstObject(queued(q, 1))
	base := queued(q, 1).spanBase()
	bitmap, _ := spanHeapBitsRange(base, pageSize, size)
	for mask := extractHeapBitsSmall((*byte)(core.Pointer(bitmap)), base, object, size); mask != 0; mask &= mask - 1 {
		// A careless pointer past a span's last object must not lead out of its page.
		pointer := *core.WordAt(base + (object+uintptr(bits.TrailingZeros64(uint64(mask)))*core.WordSize)%pageSize)
		Prefetch(heapArenaOf(pointer), pointer)
	}
}

func queued(q *spanQueue, place uint32) objptr { return q.ring[(q.head+place)%uint32(len(q.ring))] }

// firstObject returns the one that put a span in the queue. On a large heap it is often the only one.
func firstObject(span objptr) (address, size uintptr) {
	size = uintptr(gc.SizeClassToSize[spanInlineMarkBitsFromBase(span.spanBase()).class.sizeclass()])
	return span.spanBase() + uintptr(span.objIndex())*size, size
}
