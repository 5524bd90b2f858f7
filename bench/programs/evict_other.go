//go:build !linux

package main

// evict has nothing to do, since memory is measured only on Linux.
func evict(string) error { return nil }
