package stacks

// LeaseSize returns the bytes in a goroutine's lease, or 0 if it has none.
func (s *State) LeaseSize() uintptr {
	if s.lease == 0 {
		return 0
	}
	return s.lease.size()
}
