package dangling

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// This file decides how much of the held spans stays resident. That is the spare bytes, which
// stock Go would have free too, and some slack.

// slack is 4 MiB by default, which is more than the stacks that most programs free in a cycle.
// To release those would only be to fault them in again.
func slack() uintptr { return core.Budget() / 16 }

// whileLocked is for any stack, since one that grew under the lock would deadlock.
func whileLocked(change func()) {
	systemstack(func() {
		lock(&held.lock)
		change()
		unlock(&held.lock)
	})
}

// limitSpare runs when held spans have gone where stock Go's free pages would have gone too.
func limitSpare() { whileLocked(func() { held.spare = min(held.spare, held.residentBytes) }) }

// spendOnStacks runs for each span that stacks take, from wherever it comes.
func spendOnStacks(bytes uintptr) {
	// The mix of sizes drifts in any program, and the budget pays for that while it has room.
	budget := core.Budget()
	extra := max(budget-min(core.Charged.Load(), budget), slack())

	lock(&held.lock)
	// A stack that doubles doesn't fit in all that it has left behind, so stock Go keeps that too.
	if held.spare >= bytes {
		held.spare -= bytes
	}
	kept, resident := held.spare+extra, held.residentBytes
	unlock(&held.lock)
	if resident > kept {
		release(bytes, kept)
	}
}

// SpendOnHeap runs when the heap takes some bytes from the system, for anything but stacks.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func SpendOnHeap(bytes uintptr) {
	lock(&held.lock)
	held.spare -= min(bytes, held.spare)
	kept, resident := held.spare+slack(), held.residentBytes
	unlock(&held.lock)
	if resident > kept {
		// The allocator can't be preempted here, so a pause of the world would wait for all of it.
		due := min(bytes, resident-kept)
		release(min(due, largestPiece), kept)
		overdue.Add(due - min(due, largestPiece))
	}
}

// overdue is what SpendOnHeap has left to be released.
var overdue atomic.Uintptr

// ReleaseOverdue runs on the stack of a goroutine that has just allocated a large object, and
// before the program gets that. The goroutine can be preempted between pieces.
func ReleaseOverdue() {
	if overdue.Load() != 0 {
		releasePreemptibly(overdue.Swap(0), slack())
	}
}

// ReleaseUnused releases as much as no stack has needed since WatchUnused. Memory that passes from
// one goroutine to the next is left alone. Both run on a goroutine's stack.
func ReleaseUnused() {
	var unused uintptr
	whileLocked(func() { unused = held.unused })
	releasePreemptibly(unused, 0)
	limitSpare()
}

// ResidentBytes returns those of held spans. It takes no lock, so the answer may be out of date.
func ResidentBytes() uintptr { return held.residentBytes }

// WatchUnused starts the time that ReleaseUnused looks back on.
func WatchUnused() { whileLocked(func() { held.unused = held.residentBytes }) }

func releasePreemptibly(bytes, kept uintptr) {
	for bytes > 0 {
		released := release(min(bytes, largestPiece), kept)
		if released == 0 {
			return
		}
		bytes -= min(released, bytes)
	}
}

// Scavenge runs when the scavenger has found no more of the heap's own free memory. It gives back
// some bytes of held spans, if there are so many, and returns what it gave.
func Scavenge(bytes uintptr, isUrgent bool) (released uintptr) {
	kept := slack()
	if isUrgent {
		kept = 0
	}
	released = release(bytes, kept)
	limitSpare()
	return released
}

// release gives back some bytes, but leaves kept bytes resident. It runs on any stack. Like Go's own
// allocator, it releases nothing without a P, since the statistics would need another lock.
// Its check of the stack is where a caller's loop is preempted.
//
//go:noinline
func release(bytes, kept uintptr) (released uintptr) {
	systemstack(func() {
		for more := getg().m.p != 0; more && released < bytes; {
			// The lock is held through the call to the system, or other threads would take
			// memory meanwhile, and find no span to release for it.
			lock(&held.lock)
			more = held.residentBytes > kept
			if more {
				released += releaseFromSmallest(min(bytes-released, held.residentBytes-kept))
			}
			unlock(&held.lock)
		}
	})
	return released
}

// releaseFromSmallest releases one piece, and returns its bytes. Some span must be resident.
func releaseFromSmallest(wanted uintptr) (released uintptr) {
	var span *mspan
	for size := 0; span == nil; size++ {
		span = held.resident.takeLocked(size)
	}
	released = releasePiece(span, wanted)
	if isAllReleased(span) {
		held.released.putLocked(span)
	} else {
		held.resident.putLocked(span)
	}
	return released
}
