package stacks

import "unsafe"

// LeaseSize returns the bytes in a goroutine's lease, or 0 if it has none.
func (s *State) LeaseSize() uintptr {
	if s.lease == 0 {
		return 0
	}
	return s.lease.size()
}

// AddressInHeap returns an address in the stack that Go has given a goroutine, which is its twin if it
// has a lease. It returns 0 for one that has only a lease.
func AddressInHeap(goroutine unsafe.Pointer) uintptr {
	switch gp := (*g)(goroutine); {
	case gp.presizeStack.lease == 0:
		return gp.stack.lo
	case hasTwin(visibleSize(gp)):
		return *topOfTwin(gp) - 1
	}
	return 0
}

// ReleaseAtMost is like Release, for no more than some bytes of what is free now. It starts from the
// pool's end, which is used last.
func ReleaseAtMost(bytes uintptr) {
	for offset := alignUp(pool.mapped.Load(), regionSize); offset != 0 && bytes != 0; {
		offset -= regionSize
		r := &pool.pages.regions[offset/regionSize]
		if free := bytesOf(r.resident &^ r.taken); free != 0 && free <= bytes {
			releaseRegion(r, offset)
			bytes -= free
		}
	}
}
