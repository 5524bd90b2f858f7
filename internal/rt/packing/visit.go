package packing

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/waiters"
)

// This file is for those who look at goroutines outside a collection. Without the scan bit,
// what they read may be out of date.

// MayWantVisit reports whether Visit may have something to do for a g.
func MayWantVisit(goroutine unsafe.Pointer, isTidying bool) bool {
	gp := (*g)(goroutine)
	return isSleep(gp.waitreason) && (gp.presizePacked.stockSize == 0 || isTidying && IsWanted())
}

// Visit is given a g by the holder of its scan bit, and reports whether it is worth another visit.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Visit(goroutine unsafe.Pointer) (isPending bool) {
	gp := (*g)(goroutine)
	if gp.presizePacked.stockSize != 0 {
		tidy(gp)
		return false
	}
	return consider(gp, isEager())
}

// MaySleep reports whether the latest wait of a g is of a kind that can be packed.
func MaySleep(goroutine unsafe.Pointer) bool { return isSleep((*g)(goroutine).waitreason) }

// HasSlept reports whether a waiting g is a sleeper, whatever its backoff.
func HasSlept(goroutine unsafe.Pointer) bool {
	gp := (*g)(goroutine)
	return MaySleep(goroutine) && (waited(gp) >= min(delayOf(gp), firstDelay) || isEager())
}

func delayOf(gp *g) int64 {
	if standingOf(gp) == rested {
		return restedDelay
	}
	return delay(gp.presizePacked.backoff)
}

// These are the standings of a goroutine that is not packed.
const (
	ordinary   = iota
	passedOver // it counts as a sleeper that is not packed
	woken      // it has slept in a slot, and packing has chosen where its stack is now
	rested     // it is woken, and from a long sleep
)

// NotPacked counts the goroutines that have been passed over.
var NotPacked atomic.Int32

func standingOf(gp *g) uint8 { return waiters.AnnexOf(unsafe.Pointer(gp)).Standing }

func setStanding(gp *g, standing uint8) {
	if change := bool2int(standing == passedOver) - bool2int(standingOf(gp) == passedOver); change != 0 {
		NotPacked.Add(int32(change))
	}
	waiters.AnnexOf(unsafe.Pointer(gp)).Standing = standing
}
