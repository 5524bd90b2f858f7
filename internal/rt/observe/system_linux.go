package observe

import (
	linux "syscall"
	"unsafe"
)

const closeOnExec = 0x80000

// callNumbers are those of the system calls that the runtime has no function for.
type callNumbers struct{ ftruncate, clockGettime, prlimit64, madvise uintptr }

func systemCalls() callNumbers {
	switch GOARCH {
	case "amd64":
		return callNumbers{77, 228, 302, 28}
	case "386":
		return callNumbers{93, 265, 340, 219}
	case "arm":
		return callNumbers{93, 263, 369, 220}
	case "arm64", "loong64", "riscv64":
		return callNumbers{46, 113, 261, 233}
	case "ppc64", "ppc64le":
		return callNumbers{93, 246, 325, 205}
	case "s390x":
		return callNumbers{93, 260, 334, 219}
	case "mips", "mipsle":
		return callNumbers{4093, 4263, 4338, 4218}
	case "mips64", "mips64le":
		return callNumbers{5075, 5222, 5297, 5027}
	}
	const none = ^uintptr(0) // the kernel refuses it
	return callNumbers{none, none, none, none}
}

// lengthen makes an empty file up to a length long, and returns what it reached. The file
// is one hole, which takes no space on the disk.
func lengthen(file int32, length uintptr) (reached uintptr) {
	calls := systemCalls()
	// Going past the limit on file sizes raises a signal, which a C host may not handle.
	const fileSizeLimit = 1
	var limit struct{ current, most uint64 }
	_, _, errno := linux.Syscall6(calls.prlimit64, 0, fileSizeLimit, 0, uintptr(unsafe.Pointer(&limit)), 0, 0)
	if errno == 0 {
		length = uintptr(min(uint64(length), limit.current))
	}
	if _, _, errno := linux.Syscall6(calls.ftruncate, uintptr(file), length, 0, 0, 0, 0); errno != 0 {
		return 0
	}
	return length
}

// claimDisk reports whether the disk has space for a part of the mapped file. A kernel
// before 5.14 doesn't know the request, and there a full disk is left to LostFile.
func claimDisk(address, size uintptr) bool {
	const populateWrite, wouldFault = 23, 14
	_, _, errno := linux.Syscall6(systemCalls().madvise, address, size, populateWrite, 0, 0, 0)
	return errno != wouldFault
}

// processCPU returns the CPU time of the process, if the system will say.
func processCPU() (nanos int64, ok bool) {
	const processClock = 2
	var time struct{ seconds, nanos int }
	_, _, errno := linux.Syscall6(systemCalls().clockGettime, processClock, uintptr(unsafe.Pointer(&time)), 0, 0, 0, 0)
	return int64(time.seconds)*1e9 + int64(time.nanos), errno == 0
}
