package packing

import "github.com/presize-dev/presize/internal/rt/core"

// eagerly is set by the linker, to pack at every chance without the rest of the harsh mode.
var eagerly string //nolint:unused // edits.go has isEager read it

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
