package dangling

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
)

// SpanState is a field of every span, and means something for one of stacks. Cycles are numbered
// by work.cycles, and each lasts from the start of a collection to that of the next.
type SpanState struct {
	foundIn      atomic.Uint32 // the last cycle in which the collector found a pointer to it
	emptiedIn    uint32        // the cycle in which it came to be held
	countsAsFree bool
	released     uintptr // how many bytes, from its first whole page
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

// WasFound reports whether the latest collection found a pointer to a span. Write barriers show the
// collector every pointer that is stored while it marks. So when marking has just ended, there is no other.
func WasFound(span *mspan) bool {
	cycle := work.cycles.Load()
	return enabled && cycle != 0 && span.presizeHolding.foundIn.Load() == cycle
}

// A shelf has held spans by size. Each is a power of two of pages, which is its index. No stack
// reaches 4 GiB.
type shelf [20]mSpanList

// held.lock guards all of this, and no other lock is taken under it. A span that is on neither
// shelf belongs to whoever took it off.
var held struct {
	lock                 mutex
	resident, released   shelf // a span is on the first until all of it is released
	residentBytes, spare uintptr
	unused               uintptr        // the least that residentBytes has been since WatchUnused
	bytes                atomic.Uintptr // of both shelves, which is also read without the lock
}

func sizeOf(span *mspan) uintptr { return span.npages * pageSize }

func (s *shelf) put(span *mspan) {
	lock(&held.lock)
	s.putLocked(span)
	unlock(&held.lock)
}

func (s *shelf) putLocked(span *mspan) {
	s[bits.Len(uint(span.npages))-1].insert(span)
	held.bytes.Add(sizeOf(span))
	if s == &held.resident {
		held.residentBytes += sizeOf(span) - span.presizeHolding.released
	}
}

// take returns nil if there is no span of the size.
func (s *shelf) take(size int) *mspan {
	lock(&held.lock)
	span := s.takeLocked(size)
	unlock(&held.lock)
	return span
}

func (s *shelf) takeLocked(size int) *mspan {
	span := s[size].first
	if span != nil {
		s[size].remove(span)
		held.bytes.Add(-sizeOf(span))
		if s == &held.resident {
			held.residentBytes -= sizeOf(span) - span.presizeHolding.released
			held.unused = min(held.unused, held.residentBytes)
		}
	}
	return span
}

// NewSpan stands in for allocManual, for stacks.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func NewSpan(pages uintptr) *mspan {
	if !enabled {
		return mheap_.allocManual(pages, spanAllocStack)
	}
	size := bits.Len(uint(pages)) - 1
	span := held.resident.take(size)
	if span == nil {
		span = held.released.take(size)
	}
	spendOnStacks(pages * pageSize)
	if span != nil {
		countAsStacks(span)
		return span
	}
	span = mheap_.allocManual(pages, spanAllocStack)
	if span == nil && GiveUp() {
		span = mheap_.allocManual(pages, spanAllocStack)
	}
	return span
}

// FreeSpan stands in for freeManual, for an empty span that a pointer may be aimed at.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func FreeSpan(span *mspan) {
	if !enabled || !hasAddressesFor(span) && !WasFound(span) {
		mheap_.freeManual(span, spanAllocStack)
		return
	}
	countAsFree(span)
	span.presizeHolding.emptiedIn = work.cycles.Load()
	lock(&held.lock)
	held.spare += sizeOf(span)
	held.resident.putLocked(span)
	unlock(&held.lock)
}

// On 32 bits, once many addresses are held, a collection is asked for, which ends the holding safely.
// If none has come by the most, to run out of addresses is likelier than a hidden pointer.
const manyAddresses, mostAddresses = 256 << 20, 768 << 20

// CanHold reports whether a stack of some bytes would be held if it were freed now. Packing must not
// free one otherwise, since stock Go would have kept it. This leaves room for others to free theirs.
func CanHold(bytes uintptr) bool {
	return core.WordSize == 8 || held.bytes.Load()+bytes <= manyAddresses*3/4
}

// hasAddressesFor reports whether a span can be held without taking too much of a 32-bit address
// space. The heap never unmaps what it has grown by, so that would be lost to C and to mapped files too.
func hasAddressesFor(span *mspan) bool {
	bytes := held.bytes.Load() + sizeOf(span)
	if core.WordSize == 8 || bytes <= manyAddresses {
		return true
	}
	if hasStockSize(span) {
		return false
	}
	background.CollectWithin(1)
	return bytes <= mostAddresses
}

// hasStockSize reports whether a span is of one stack, which is larger than any that presize
// chooses. Stock Go would have had the same stack, and would give it to the heap now.
func hasStockSize(span *mspan) bool {
	return uint64(sizeOf(span)) > max(core.Config.MaxStack, core.Config.MinStack, _StackCacheSize)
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
				if span.presizeHolding.emptiedIn == work.cycles.Load() || WasFound(span) {
					s.put(span)
				} else {
					mheap_.freeManual(span, spanAllocStack)
				}
			}
		}
	}
	limitSpare()
}

// GiveUp runs when the heap has run out of addresses. It gives it every held span, as stock Go
// would have long ago, and reports whether there was any.
func GiveUp() (gave bool) {
	for _, s := range [...]*shelf{&held.released, &held.resident} {
		for size := range s {
			for span := s.take(size); span != nil; span = s.take(size) {
				mheap_.freeManual(span, spanAllocStack)
				gave = true
			}
		}
	}
	limitSpare()
	return gave
}
