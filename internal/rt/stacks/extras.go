package stacks

import "unsafe"

// LeaseSize returns the bytes in a goroutine's lease, or 0 if it has none.
func (s *State) LeaseSize() uintptr {
	if s.lease == 0 {
		return 0
	}
	return s.lease.size()
}

// Move is copystack for a g that may be on a lease, which it ends.
//
//runtime:systemstack
func Move(goroutine unsafe.Pointer, size uintptr) { relocate((*g)(goroutine), size, 0) }
