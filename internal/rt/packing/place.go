package packing

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// A connection that is pinged goes back to the wait that it woke from. If it is packed there at
// once, the next one to wake takes over its stack. So no memory is faulted in, even when all are
// pinged together.

// placeOf returns a hash of where a goroutine waits.
func placeOf(gp *g) uint16 {
	// These reach past the runtime and package net to the caller. The depth covers the rest.
	const frames = 8
	return uint16(core.HashFrames(uint64(usedBy(gp)), gp.sched.bp, gp.stack.lo, gp.stack.hi, frames))
}

// rememberPlace runs as a goroutine wakes from a slot, in which it has slept for some nanoseconds.
func rememberPlace(gp *g, slept int64) {
	// By its depth alone, a short wait could pass for a long one in the same function.
	if !framepointer_enabled {
		return
	}
	annex := waiters.AnnexOf(unsafe.Pointer(gp))
	trust := trustAfter(annex.Trust, slept)
	if trust >= annex.Trust && trust != 0 {
		annex.Place = placeOf(gp)
	}
	annex.Trust = trust
}

func isAtItsPlace(gp *g) bool {
	annex := waiters.AnnexOf(unsafe.Pointer(gp))
	return annex.Trust != 0 && annex.Place == placeOf(gp) || background.IsHarsh()
}

// Parking runs as a goroutine begins to wait, and reports whether to call Parked.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Parking(gp *g) bool {
	gp.presizePacked.began = currentTick()
	return isAtItsPlace(gp)
}

// Parked runs once the goroutine has let go of its locks. By now it may have been woken, and
// may even be in another wait.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Parked(gp *g) {
	status := waiters.Pin(unsafe.Pointer(gp))
	if status != 0 && IsWanted() && gp.presizePacked.stockSize == 0 && isAtItsPlace(gp) {
		considerPacking(gp, 0)
	}
	waiters.Unpin(unsafe.Pointer(gp), status)
}
