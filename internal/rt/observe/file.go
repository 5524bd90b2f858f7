//go:build linux || darwin

package observe

import (
	"strconv"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// mapFile makes a new file in dir the arena, or says why it can't.
//
// The file gets its whole length now, and is closed before the program's own code runs.
// The mapping is then the only way to it, and the program can't reuse that by mistake.
func mapFile(dir string) (why string) {
	const readWrite, shared = 2, 1
	// The name is random, as processes in containers may share a folder and an ID.
	const sixteenDigits = 1 << 63
	path := []byte(dir + "/" + strconv.FormatUint(rand()|sixteenDigits, 16) + layout.Suffix + "\x00")

	file := open(&path[0], readWrite|_O_CREAT|closeOnExec, 0o644)
	if file < 0 {
		return "the folder is missing, or can't be written to"
	}
	length := lengthen(file, layout.MaxSize) / chunkSize * chunkSize
	if length == 0 {
		closefd(file)
		return "the folder is full"
	}
	base, errno := mmap(nil, length, _PROT_READ|_PROT_WRITE, shared, file, 0)
	closefd(file)
	switch {
	case errno != 0:
		return "its file system can't map files"
	case !claimDisk(uintptr(base), chunkSize):
		return "the folder is full"
	}
	arena.base, arena.capacity, arena.isFile = uintptr(base), length, true
	return ""
}

var timesLost atomic.Uint32

// LostFile runs in the handler of SIGBUS, and reports whether it has dealt with a fault.
//
// Touching the arena faults if someone has cut its file short, or if the disk has no
// space for a page. Plain memory then takes the file's place, so that the instruction
// and any others under way can finish, and recording stops. The file keeps what it had.
func LostFile(address uintptr) bool {
	if !arena.isFile || address-arena.base >= arena.capacity {
		return false
	}
	const flags = _MAP_FIXED | _MAP_ANON | _MAP_PRIVATE
	if _, errno := mmap(core.Pointer(arena.base), arena.capacity, _PROT_READ|_PROT_WRITE, flags, -1, 0); errno != 0 {
		return false
	}
	Recording = false
	arena.full.Store(true)
	if timesLost.Add(1) == 1 {
		print("presize: recording has stopped, as its file was cut short or its folder is full\n")
	}
	return true
}
