package packing

import "unsafe"

// This file is for those who look at every goroutine, outside a collection. Without the scan bit,
// what they read may be out of date.

// MayWantVisit reports whether Visit may have something to do for a g.
func MayWantVisit(goroutine unsafe.Pointer, isTidying bool) bool {
	gp := (*g)(goroutine)
	return IsWanted() && isSleep(gp.waitreason) && (gp.presizePacked.stockSize == 0 || isTidying)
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
	return considerPacking(gp, delay(gp.presizePacked.backoff))
}

// MaySleep reports whether the latest wait of a g is of a kind that can be packed.
func MaySleep(goroutine unsafe.Pointer) bool { return isSleep((*g)(goroutine).waitreason) }

// HasSlept reports whether a waiting g is a sleeper, whatever its backoff.
func HasSlept(goroutine unsafe.Pointer) bool {
	return MaySleep(goroutine) && (waited((*g)(goroutine)) >= firstDelay || isEager())
}

// countNotPacked runs on the stack of a goroutine that reads the metric.
func countNotPacked() (sleepers uint64) {
	forEachGRace(func(gp *g) {
		status := readgstatus(gp) | _Gscan
		isWaiting := status == _Gscanwaiting || status == _Gscanleaked
		isSleeper := isWaiting && HasSlept(unsafe.Pointer(gp))
		if isSleeper && gp.presizePacked.stockSize == 0 && !isSystemGoroutine(gp, false) {
			sleepers++
		}
	})
	return sleepers
}
