package waiters

import "unsafe"

// Packing moves the stacks of waiting goroutines far more often than stock Go does. This file has
// what such moves share, and mends the places where Go counts on their being rare.

// MayMove reports whether presize may choose to move a waiting goroutine now. A goroutine
// profile reads stacks without their scan bits. It starts and ends with the world stopped, so the
// answer holds while the caller stays on the system stack.
func MayMove() bool { return !goroutineProfile.active }

// Pin takes the scan bit of a goroutine that waits, if no one else has it and Go could shrink
// its stack now. It returns the status to give Unpin, or else 0. The caller must have a P, so that
// the world can't stop meanwhile.
func Pin(goroutine unsafe.Pointer) (status uint32) {
	gp := (*g)(goroutine)
	status = readgstatus(gp)
	if status != _Gwaiting && status != _Gleaked || !castogscanstatus(gp, status, status|_Gscan) {
		return 0
	}
	// While it still has its thread, a profiling signal may walk its stack.
	if gp.m != nil || !isShrinkStackSafe(gp) {
		Unpin(goroutine, status)
		return 0
	}
	return status
}

// IsAnothersWait ends copystack's walk of gp's sudogs. In a semaphore's queue the same link leads
// on to every later waiter, and none of those can point into gp's stack.
func IsAnothersWait(wait *sudog, gp *g) bool {
	return wait.g != gp
}

// PinLeaked takes the scan bit of a goroutine that the leak profile is about to read. It returns
// the status to give Unpin, or 0 if the goroutine no longer waits.
func PinLeaked(gp *g) (status uint32) {
	for {
		// A later search for leaks makes it an ordinary waiter again for a while.
		status = readgstatus(gp) &^ _Gscan
		if status != _Gleaked && status != _Gwaiting {
			return 0
		}
		if castogscanstatus(gp, status, status|_Gscan) {
			return status
		}
		osyield()
	}
}

// Unpin gives back the scan bit that Pin or PinLeaked took.
func Unpin(goroutine unsafe.Pointer, status uint32) {
	if status != 0 {
		casfrom_Gscanstatus((*g)(goroutine), status|_Gscan, status)
	}
}
