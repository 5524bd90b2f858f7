package dangling

import (
	"math/bits"
	"sync/atomic"
)

// SpanState is a field of every span, and means something for one of stacks. Cycles are numbered
// by work.cycles, and each lasts from the start of a collection to that of the next.
type SpanState struct {
	foundIn   atomic.Uint32 // the last cycle in which the collector found a pointer to it
	emptiedIn uint32        // the cycle in which it came to be held
	isGuarded atomic.Uint32

	isHeld, isReleased bool
}

// Found runs, on any stack, when the collector finds a pointer to a span that is not the heap's.
// Like all that findObject calls, it must not grow the stack.
//
//go:nosplit
func Found(span *mspan) {
	if s, cycle := &span.presizeHolding, work.cycles.Load(); s.foundIn.Load() != cycle {
		s.foundIn.Store(cycle)
	}
}

// FoundConservatively is Found for a word that may be a pointer, in a frame that was interrupted.
func FoundConservatively(word uintptr) {
	if span := spanOf(word); span != nil && span.state.get() == mSpanManual {
		Found(span)
	}
}

// MustBeHeld reports whether a span is guarded, and the latest collection found a pointer to it. Write barriers
// show the collector every pointer that is stored while it marks. So when marking has just ended, there is no other.
func MustBeHeld(span *mspan) bool {
	return span.presizeHolding.foundIn.Load() == work.cycles.Load() && isKept(span)
}

// A shelf has held spans by size. Each is a power of two of pages, which is its index.
type shelf [20]mSpanList

// A span that is on neither shelf belongs to whoever took it off.
var held struct {
	lock               mutex // on both shelves
	resident, released shelf
	bytes              atomic.Uintptr
}

func sizeOf(span *mspan) uintptr { return span.npages * pageSize }

func (s *shelf) put(span *mspan) {
	lock(&held.lock)
	s[bits.Len(uint(span.npages))-1].insert(span)
	held.bytes.Add(sizeOf(span))
	unlock(&held.lock)
}

// take returns nil if there is no span of the size. A first look without the lock keeps that off the
// path of a program that holds none. To miss a span that is just arriving is harmless.
func (s *shelf) take(size int) *mspan {
	if s[size].first == nil {
		return nil
	}
	lock(&held.lock)
	span := s[size].first
	if span != nil {
		s[size].remove(span)
		held.bytes.Add(-sizeOf(span))
	}
	unlock(&held.lock)
	return span
}

// NewSpan stands in for allocManual, for stacks.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func NewSpan(pages uintptr) *mspan {
	for _, s := range [...]*shelf{&held.resident, &held.released} {
		if span := s.take(bits.Len(uint(pages)) - 1); span != nil {
			countAsStacks(span)
			return span
		}
	}
	return mheap_.allocManual(pages, spanAllocStack)
}

// FreeSpan stands in for freeManual, for an empty span of stacks.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func FreeSpan(span *mspan) {
	if !isKept(span) {
		mheap_.freeManual(span, spanAllocStack)
		return
	}
	countAsFree(span)
	span.presizeHolding.emptiedIn = work.cycles.Load()
	held.resident.put(span)
}

// Release gives the system held spans, until that is some bytes or there are no more, and returns their bytes.
// It runs on any stack. On a goroutine's, it can be preempted between spans.
func Release(bytes uintptr) (released uintptr) {
	for size := range held.resident {
		for released < bytes && held.resident[size].first != nil && releaseOne(size) {
			released += pageSize << size
		}
	}
	return released
}

//go:noinline
func releaseOne(size int) (found bool) {
	systemstack(func() {
		if span := held.resident.take(size); span != nil {
			releasePages(span)
			held.released.put(span)
			found = true
		}
	})
	return found
}

// underReview belongs to Review. The runtime allows no list of spans on a stack.
var underReview mSpanList

// Review runs when marking has just ended, and no other collection can start. It gives the heap
// the spans that were empty all through the marking, and that it found no pointer to.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Review() {
	for _, s := range [...]*shelf{&held.released, &held.resident} {
		for size := range s {
			// While these are off the shelf, a new stack may get a new span. That is harmless.
			for span := s.take(size); span != nil; span = s.take(size) {
				underReview.insert(span)
			}
			for span := underReview.first; span != nil; span = underReview.first {
				underReview.remove(span)
				// The world is running again, so a span may have been emptied since marking ended.
				if span.presizeHolding.emptiedIn == work.cycles.Load() || MustBeHeld(span) {
					s.put(span)
				} else {
					mheap_.freeManual(span, spanAllocStack)
				}
			}
		}
	}
}
