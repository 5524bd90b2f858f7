package alloc

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// batchBytes is the most that one batch claims. Clearing more at once would push the program's
// own data out of the nearest cache, and most of a rare class's batch is released unused.
const batchBytes = 4096

// BeforeNextFree runs when Go's path wants an object, with the thread pinned, on any stack. It
// returns one from the batch, which Go's path makes ready all over again. If there is none, it
// returns 0 and leaves the span as stock Go would have it.
//
//go:noinline
func BeforeNextFree(c *mcache, class spanClass) gclinkptr {
	if int(class) >= len(c.presizeBatches) {
		return 0
	}
	b := &c.presizeBatches[class]
	if b.free == 0 {
		b.release(c.alloc[class])
		return 0
	}
	if writeBarrier.enabled {
		// Go's path counts it as marked, and charges for it, a second time.
		charge(-int64(b.size))
	}
	return gclinkptr(b.next())
}

// charge counts some bytes as marked, and as a debt of the goroutine to the collector.
func charge(bytes int64) {
	mp := getg().m
	mp.p.ptr().gcw.bytesMarked += uint64(bytes)
	if mp.curg != nil {
		mp.curg.gcAssistBytes -= bytes
	}
}

// OwnBits cuts the pointer mask that Go's path is about to write down to one object of a span.
//
//go:nosplit
func OwnBits(mask uintptr, span *mspan) uintptr { return mask & (1<<(span.elemsize/core.WordSize) - 1) }

// AfterNextFree runs when Go's path has just taken an object from a span, with the thread pinned, on any
// stack. It returns the results of nextFree, which so needs no room in its frame to keep them.
//
//go:noinline
func AfterNextFree(object gclinkptr, class spanClass, wasRefilled bool) (gclinkptr, *mspan, bool) {
	c := Local()
	span := c.alloc[class]
	if span.elemsize <= Largest {
		Fill(c, class, span)
	}
	if span.allocCount > span.nelems {
		throw("presize: a span has more objects than it has room for")
	}
	return object, span, wasRefilled
}

// Fill claims the free objects of a span that come next, in the same window.
func Fill(c *mcache, class spanClass, span *mspan) {
	size, first := span.elemsize, uintptr(span.freeindex)
	bytes := uintptr(batchBytes)
	if writeBarrier.enabled {
		bytes = affordable(bytes)
	}
	// allocCache has a bit for each free object from freeindex to the end of its window.
	free := span.allocCache & lowBits(min(uintptr(span.nelems)-first, span.divideByElemSize(bytes)))
	if free == 0 {
		return
	}
	b := &c.presizeBatches[class]
	b.free, b.base, b.size = free, span.base()+first*size, size
	b.bits, _ = spanHeapBitsRange(span.base(), pageSize, size)
	if span.needzero != 0 {
		// Where each object is one pointer, Go sets all of the span's bits once, and never clears them.
		b.wipe(!class.noscan() && size != core.WordSize)
	}
	span.allocCache = 0
	span.allocCount += uint16(bits.OnesCount64(free))
	span.freeindex += uint16(bits.Len64(free))

	// The collector must not find an object allocated or marked before it finds it zero.
	publicationBarrier()
	if writeBarrier.enabled {
		b.mark(span, first)
	} else {
		span.freeIndexForScan = span.freeindex
	}
}

// affordable cuts a batch down to what the goroutine has earned by helping the collector. So
// the fast path, which charges nothing, never lets the heap grow on credit.
func affordable(bytes uintptr) uintptr {
	gp := getg().m.curg
	if gp == nil {
		return 0
	}
	return uintptr(min(max(gp.gcAssistBytes, 0), int64(bytes)))
}

// wipe zeroes the batch's objects, a run of neighbours at a time.
func (b *Batch) wipe(hasPointerBits bool) {
	for rest := b.free; rest != 0; {
		var start, end uintptr
		start, end, rest = core.FirstRun(rest)
		address, bytes := b.base+start*b.size, (end-start)*b.size
		memclrNoHeapPointers(core.Pointer(address), bytes)
		if hasPointerBits {
			word := address % pageSize / core.WordSize
			(*pointerBits)(core.Pointer(b.bits)).unset(word, word+bytes/core.WordSize)
		}
	}
}

func (b *Batch) unusedBytes() uintptr { return uintptr(bits.OnesCount64(b.free)) * b.size }

// windowOf returns the word of a bitmap that has the bit for an object.
func windowOf(bit markBits) *atomic.Uint64 {
	return (*atomic.Uint64)(core.Pointer(uintptr(unsafe.Pointer(bit.bytep)) &^ (core.WordSize - 1)))
}

// mark does for the batch what gcmarknewobject does for one object. first is the index of the
// one at base. Go's path is about to mark the page, for the object that it has taken.
func (b *Batch) mark(span *mspan, first uintptr) {
	objects := b.free << (first % 64)
	// A marker that reads the two words meanwhile may scan the batch, and count it again, as it may
	// one object in stock Go. That is safe: each is zero, or has its pointer bits before its pointers.
	if gcUsesSpanInlineMarkBits(b.size) {
		setAll(windowOf(span.scannedBitsForIndex(first)), objects)
	}
	setAll(windowOf(span.markBitsForIndex(first)), objects)
	charge(int64(b.unusedBytes()))
}

func setAll(word *atomic.Uint64, set uint64) {
	for old := word.Load(); !word.CompareAndSwap(old, old|set); {
		old = word.Load()
	}
}

// unmark takes the marks from the objects that are unused. The world is stopped. What was charged
// for them is forgotten with all other debts, when the next collection starts.
func (b *Batch) unmark(span *mspan, first uintptr) {
	objects := b.free << (first % 64)
	if gcUsesSpanInlineMarkBits(b.size) {
		*(*uint64)(unsafe.Pointer(windowOf(span.scannedBitsForIndex(first)))) &^= objects
	}
	*(*uint64)(unsafe.Pointer(windowOf(span.markBitsForIndex(first)))) &^= objects
	work.bytesMarked -= uint64(b.unusedBytes())
}

// release ends a batch, if there is one. Objects are taken in order, so all those below the
// first unused one are allocated, and the span can go on from there.
func (b *Batch) release(span *mspan) {
	if b.base == 0 {
		return
	}
	if b.free != 0 {
		first := span.objIndex(b.base)
		if writeBarrier.enabled {
			b.unmark(span, first)
		}
		span.allocCount -= uint16(bits.OnesCount64(b.free))
		span.freeindex = uint16(first) + uint16(bits.TrailingZeros64(b.free))
		span.freeIndexForScan = min(span.freeIndexForScan, span.freeindex)
	}
	b.free, b.base = 0, 0
	if span.freeindex < span.nelems {
		span.refillAllocCache(span.freeindex / 64 * 8)
		span.allocCache >>= span.freeindex % 64
	}
}

// Release ends the batches of a P that is about to give up its spans. While a collection is
// marking, that happens only with the world stopped.
//
//go:noinline
func Release(c *mcache) {
	for class := range c.presizeBatches {
		c.presizeBatches[class].release(c.alloc[class])
	}
}

// ReleaseEverywhere ends all batches, with the world stopped. It runs before each change of the
// collector's phase. So a batch is marked if, and only if, the write barrier is on.
func ReleaseEverywhere() {
	// Nothing is allocated during mark termination.
	if Largest == 0 || gcphase == _GCmarktermination {
		return
	}
	for _, pp := range allp {
		Release(pp.mcache)
	}
}
