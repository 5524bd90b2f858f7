package dangling

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// SpanState is a field of every span, and means something for one of stacks. Cycles are numbered
// by work.cycles, and each lasts from the start of a collection to that of the next.
type SpanState struct {
	foundIn    atomic.Uint32 // the last cycle in which the collector found a pointer to it
	emptiedIn  uint32        // the cycle in which it came to be held
	isReleased bool
	wasLeft    atomic.Bool // presize has moved a goroutine from it to a much smaller stack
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

// WasFound is for when marking has just ended. Write barriers show the collector every pointer
// that is stored while it marks. So if it has found none to a span, there is none.
func WasFound(span *mspan) bool {
	return enabled && span.presizeHolding.foundIn.Load() == work.cycles.Load()
}

// A shelf has held spans by size. Each is a power of two of pages, which is its index. No stack
// reaches 4 GiB.
type shelf [20]mSpanList

// held.lock guards the shelves, and no other lock is taken under it. A span that is on neither
// belongs to whoever took it off.
var held struct {
	lock               mutex
	resident, released shelf
	residentBytes      atomic.Uintptr
}

func sizeOf(span *mspan) uintptr { return span.npages * pageSize }

func (s *shelf) put(span *mspan) {
	lock(&held.lock)
	s[bits.Len(uint(span.npages))-1].insert(span)
	if s == &held.resident {
		held.residentBytes.Add(sizeOf(span))
	}
	unlock(&held.lock)
}

// take returns nil if there is no span of the size.
func (s *shelf) take(size int) *mspan {
	lock(&held.lock)
	span := s[size].first
	if span != nil {
		s[size].remove(span)
		if s == &held.resident {
			held.residentBytes.Add(-sizeOf(span))
		}
	}
	unlock(&held.lock)
	return span
}

// NewSpan stands in for allocManual, for stacks.
func NewSpan(pages uintptr) *mspan {
	span := reuse(bits.Len(uint(pages)) - 1)
	if span == nil {
		span = mheap_.allocManual(pages, spanAllocStack)
	}
	if span != nil {
		span.presizeHolding.wasLeft.Store(false)
	}
	return span
}

// reuse returns nil if no span of the size is held.
func reuse(size int) *mspan {
	span := held.resident.take(size)
	if span == nil {
		if span = held.released.take(size); span == nil {
			return nil
		}
		reclaim(span)
	}
	countAsStacks(int64(sizeOf(span)))
	return span
}

// FreeSpan stands in for freeManual, for a span whose last stack was freed outside of marking.
func FreeSpan(span *mspan) {
	if !enabled {
		mheap_.freeManual(span, spanAllocStack)
		return
	}
	hold(span)
	held.resident.put(span)
}

func hold(span *mspan) {
	countAsStacks(-int64(sizeOf(span)))
	span.presizeHolding.emptiedIn = work.cycles.Load()
}

// HoldAfterMarking takes a span that is empty when marking has just ended, and was found.
func HoldAfterMarking(span *mspan) {
	hold(span)
	// A program that has gone quiet may not collect again for minutes, and won't want this span soon.
	if span.presizeHolding.wasLeft.Load() && held.residentBytes.Load() >= slack() {
		release(span)
	} else {
		held.resident.put(span)
	}
}

// underReview belongs to Review. The runtime allows no list of spans on a stack.
var underReview mSpanList

// Review runs when marking has just ended, and no other collection can start. It gives the heap
// the spans that were empty all through it, and that it found no pointer to.
func Review() {
	for _, s := range [...]*shelf{&held.released, &held.resident} {
		for size := range s {
			// These are off the shelf for a moment, so a new stack may get a new span. That is harmless.
			all := &underReview
			for span := s.take(size); span != nil; span = s.take(size) {
				all.insert(span)
			}
			for span := all.first; span != nil; span = all.first {
				all.remove(span)
				reviewSpan(span, s)
			}
		}
	}
}

func reviewSpan(span *mspan, from *shelf) {
	switch {
	case span.presizeHolding.emptiedIn == work.cycles.Load():
		// It was emptied in the moment since marking ended.
		from.put(span)
	case !WasFound(span):
		giveToHeap(span)
	case from == &held.resident:
		// The pointer may last as long as the program does.
		release(span)
	default:
		from.put(span)
	}
}

// slack is how much may stay resident when the heap grows. By default that is 4 MiB, so most
// programs never release a span only to fault it in again.
func slack() uintptr { return core.Budget() / 16 }

// MakeRoom runs when some bytes are about to be taken from the system. Stock Go would have used
// the memory of the held spans for them.
func MakeRoom(bytes uintptr) { releaseDownTo(slack(), bytes) }

// ReleaseAll runs for debug.FreeOSMemory.
func ReleaseAll() { releaseDownTo(0, ^uintptr(0)) }

func releaseDownTo(kept, most uintptr) {
	for size, done := 0, uintptr(0); size < len(shelf{}) && done < most && held.residentBytes.Load() > kept; {
		span := held.resident.take(size)
		if span == nil {
			size++
			continue
		}
		done += sizeOf(span)
		release(span)
	}
}
