package hooks

import (
	linux "syscall"
	"unsafe"
)

const closeOnExec = 0x80000

// processCPU returns the CPU time of the process, if the system will say.
func processCPU() (nanos int64, ok bool) {
	const processClock = 2
	var clockGettime uintptr
	switch GOARCH {
	case "amd64":
		clockGettime = 228
	case "386":
		clockGettime = 265
	case "arm":
		clockGettime = 263
	case "arm64", "loong64", "riscv64":
		clockGettime = 113
	default:
		return 0, false
	}
	var time struct{ seconds, nanos int }
	_, _, errno := linux.Syscall6(clockGettime, processClock, uintptr(unsafe.Pointer(&time)), 0, 0, 0, 0)
	return int64(time.seconds)*1e9 + int64(time.nanos), errno == 0
}
