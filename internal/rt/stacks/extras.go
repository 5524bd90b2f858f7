package stacks

import "unsafe"

// LeaseSize returns the bytes in the lease of a g, or 0 if it has none.
func LeaseSize(goroutine unsafe.Pointer) uintptr {
	if lease := (*g)(goroutine).presizeStack.lease; lease != 0 {
		return lease.size()
	}
	return 0
}

// Move is copystack for a g that may be on a lease, which it ends.
//
//runtime:systemstack
func Move(goroutine unsafe.Pointer, size uintptr) { relocate((*g)(goroutine), size, 0) }
