//go:build !linux

package buffers

func releasePages(_, _ uintptr) {}
