package dangling

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// SpanState is a field of every span. It holds the marks of one that is used for stacks.
type SpanState struct{ marks atomic.Uint64 }

func marksOf(span *mspan) marks { return marks(span.presizeMarks.marks.Load()).in(work.cycles.Load()) }

// mark adds to a span's marks. Like all that findObject calls, it must not grow the stack.
//
//go:nosplit
func mark(span *mspan, more marks) {
	for word := &span.presizeMarks.marks; ; {
		old := word.Load()
		next := uint64(marks(old).in(work.cycles.Load()) | more)
		if next == old || word.CompareAndSwap(old, next) {
			return
		}
	}
}

// Found runs, on any stack, when the collector finds a pointer to a span that is not the heap's.
//
//go:nosplit
func Found(span *mspan, pointer uintptr) {
	if offset, size := pointer-span.base(), span.npages*pageSize; enabled && offset < size {
		mark(span, marks(partsBetween(offset, offset, size)))
	}
}

// FoundConservatively is Found for a word that may be a pointer, in a frame that was interrupted.
func FoundConservatively(word uintptr) {
	if span := spanOf(word); span != nil && span.state.get() == mSpanManual {
		Found(span, word)
	}
}

func vacate(old stack) {
	// Under GODEBUG=efence, a stack has no span.
	span := spanOf(old.lo)
	if span == nil {
		return
	}
	parts := marks(partsBetween(old.lo-span.base(), old.hi-1-span.base(), span.npages*pageSize))
	mark(span, parts<<vacatedShift)
	if gcphase == _GCoff {
		// The goroutine has run since marking ended, and may have hidden a pointer meanwhile.
		mark(span, parts)
	}
}

// heldShare is the part of the budget that may go to holding spans. By default that is 4 MiB,
// which is what the caches of two Ps give up after a collection.
const heldShare = 16

// heldBytes is what has been charged for holding spans since marking last ended.
var heldBytes atomic.Uintptr

// HoldEmptied reports whether to hold a span whose last stack was freed outside of marking.
func HoldEmptied(span *mspan) bool {
	return enabled && (marksOf(span).stranded() != 0 || holdOnBudget(span))
}

// HoldAfterMarking reports whether to hold a span that is empty when marking has just ended.
// Write barriers show the collector every pointer that is stored while it marks. So if it has
// found none to the span, there is none.
func HoldAfterMarking(span *mspan) bool {
	m := marksOf(span)
	return m&held != 0 || m.stranded() != 0 || m.found() != 0 && holdOnBudget(span)
}

func holdOnBudget(span *mspan) bool {
	if marksOf(span)&held != 0 {
		return true
	}
	size := span.npages * pageSize
	if heldBytes.Load()+size > core.Budget()/heldShare || !core.Charge(size) {
		return false
	}
	heldBytes.Add(size)
	mark(span, held)
	return true
}

// CacheLarge puts the span of a large stack where the runtime keeps those that are freed during marking.
func CacheLarge(span *mspan) {
	lock(&stackLarge.lock)
	stackLarge.free[stacklog2(span.npages)].insert(span)
	unlock(&stackLarge.lock)
}

// Collected runs at the end of marking, with the world stopped. Each span that is held is
// about to be freed, or charged again.
func Collected() { core.Refund(heldBytes.Swap(0)) }
