package dangling

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// This file decides which spans are guarded, and so bounds the addresses that can be held.

const (
	// largestGuarded takes under a millisecond to release, which can't be preempted. Collections halve
	// a larger stack until it can be packed.
	largestGuarded = 4 << 20

	// spareAddresses is what may be held beyond the stacks that sleepers would have in stock Go.
	// Where addresses are scarce, it is all that may be guarded.
	spareAddresses = 64 << 20
)

// areAddressesScarce is set once, before the first goroutine.
var areAddressesScarce bool

var (
	guardedBytes atomic.Uintptr
	hasPacked    atomic.Bool
)

// Init runs once, before the first goroutine.
func Init() {
	areAddressesScarce = core.WordSize == 4 || core.Config.Pack && core.HasProcessLimit()
	// Nothing is taken under the lock, and it is taken only on the system stack.
	lockInit(&held.lock, lockRankLeafRank)
}

// Guard is given an address in a stack of Go's that the caller owns, and reports whether its span is now
// guarded. Packing must not free a stack otherwise, since stock Go would have kept it.
func Guard(address uintptr) bool {
	if !hasPacked.Load() {
		hasPacked.Store(true)
	}
	return tryGuard(spanOfUnchecked(address))
}

// isKept is given a span that has become empty, and reports whether it is guarded. In stock Go, later goroutines
// would have run in the gaps between sleepers, whose spans stay. Packing has closed those gaps, so any span of
// small stacks may stand in for one. All of those have one size, so they can't pile up unused.
func isKept(span *mspan) bool {
	if hasPacked.Load() && span.elemsize < _StackCacheSize {
		return tryGuard(span)
	}
	return span.presizeHolding.isGuarded.Load() != 0
}

func tryGuard(span *mspan) bool {
	isGuarded := &span.presizeHolding.isGuarded
	if isGuarded.Load() == 0 && hasAddressesFor(sizeOf(span)) && isGuarded.CompareAndSwap(0, 1) {
		guardedBytes.Add(sizeOf(span))
	}
	return isGuarded.Load() != 0
}

func hasAddressesFor(bytes uintptr) bool {
	switch {
	case bytes > largestGuarded:
		return false
	case areAddressesScarce:
		return guardedBytes.Load()+bytes <= spareAddresses
	}
	// More is held than is owed once sleepers have exited, until the next collection.
	return uint64(held.bytes.Load()) <= waiters.Owed()+spareAddresses
}
