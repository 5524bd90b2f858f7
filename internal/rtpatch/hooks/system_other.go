//go:build !linux

package hooks

// closeOnExec is that of macOS.
const closeOnExec = 0x1000000

func processCPU() (nanos int64, ok bool) { return 0, false }
