package packing

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// eagerly is set by the linker, to pack at every chance without the rest of the harsh mode.
var eagerly string //nolint:unused // edits.go has isEager read it

// PackAtOnce runs when a goroutine has parked, and let go of its locks. By now it may have been woken,
// and may even be in another wait.
func PackAtOnce(gp *g) {
	status := waiters.Pin(unsafe.Pointer(gp))
	if status != 0 && gp.presizePacked.stockSize == 0 {
		consider(gp, isEager())
	}
	waiters.Unpin(unsafe.Pointer(gp), status)
}

// CheckSlot checks a goroutine that a collection is about to scan.
func CheckSlot(gp *g) {
	if gp.presizePacked.stockSize == 0 {
		return
	}
	shared := sharedStackAt(gp.stack.lo)
	core.Check(shared.lo+sharedHeader <= gp.stack.lo && gp.stack.hi <= shared.hi, "a slot is within a shared stack")
	core.Check(uintptr(shared.inUse().Load()) >= gp.stack.hi-gp.stack.lo, "a shared stack counts its slots")
	core.Check(gp.stack.hi-gp.stack.lo == slotSize(usedBy(gp)), "nothing runs in a slot")
}

// CheckAwake checks a goroutine that is about to run.
func CheckAwake(gp *g) {
	size := gp.stack.hi - gp.stack.lo
	core.Check(gp.presizePacked.stockSize == 0 && size >= fixedStack && size&(size-1) == 0,
		"a goroutine runs on a stack of its own")
}

// CheckLayout compares the layout that a move is about to use with what a walk finds.
func CheckLayout(gp *g, info *adjustinfo, l *layout) {
	var walked layout
	walked.find(gp, info)
	core.Check(walked.pointers == l.pointers, "goroutines with the same calls have their pointers in the same words")
}
