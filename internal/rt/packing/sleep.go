package packing

import (
	"math/bits"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// State is a field of every g. It belongs to whoever owns the stack.
type State struct {
	stockSize uint8 // its length in bits, or 0 if the goroutine is not packed
	backoff   uint8
	began     tick // its latest wait
}

func (s *State) size() uintptr { return 1 << s.stockSize >> 1 }

// setSize takes 0 for a goroutine that is no longer packed.
func (s *State) setSize(size uintptr) {
	if size != s.size() {
		spend(s.size())
		save(size)
		s.stockSize = uint8(bits.Len(uint(size)))
	}
}

// save counts a stack that stock Go would have and presize doesn't. What is saved is owed.
func save(stackSize uintptr) {
	observe.Count(observe.Saved, int64(stackSize))
	core.Owe(stackSize, int64(stackSize))
}

// spend undoes save.
func spend(stackSize uintptr) {
	observe.Count(observe.Saved, -int64(stackSize))
	core.Owe(stackSize, -int64(stackSize))
}

// Spawn sees a new goroutine, whose g may have been another's.
func Spawn(gp *g) { gp.presizePacked.backoff = 0 }

// enabled is set once, before the first goroutine.
var enabled bool

// eagerly makes every collection pack every goroutine that waits, and move every one that
// is packed. Only tests set it, by the linker.
var eagerly string

// Init runs once, before the first goroutine.
func Init() {
	enabled = core.Config.Pack && !core.StacksMustBeStock()
	if core.IsHarsh {
		eagerly = "1"
	}
}

// isSleep reports whether a kind of wait is one that a goroutine of the program begins
// with gopark, and that ends only in execute.
func isSleep(reason waitReason) bool {
	switch reason {
	case waitReasonChanReceive, waitReasonChanSend, waitReasonChanReceiveNilChan, waitReasonChanSendNilChan,
		waitReasonSelect, waitReasonSelectNoCases,
		waitReasonIOWait, waitReasonSleep,
		waitReasonSemacquire, waitReasonSyncMutexLock, waitReasonSyncRWMutexLock, waitReasonSyncRWMutexRLock,
		waitReasonSyncCondWait, waitReasonSyncWaitGroupWait,
		waitReasonSynctestChanReceive, waitReasonSynctestChanSend, waitReasonSynctestSelect,
		waitReasonSynctestWaitGroupWait:
		return true
	}
	return false
}

// Scanning runs when a collection is about to scan a stack that it could move, and has
// shrunk it if stock Go would.
func Scanning(gp *g) {
	wanted := enabled || observe.Recording
	if !wanted || debug.gcshrinkstackoff > 0 {
		return
	}
	used := gp.stack.hi - gp.sched.sp
	if s := &gp.presizePacked; s.stockSize != 0 {
		s.setSize(halved(s.size(), used+stackNosplit, fixedStack))
		if isSparse(gp.stack.lo) || eagerly != "" {
			moveToSlot(gp, s.size(), used)
		}
		return
	}
	if status := readgstatus(gp); (status == _Gscanwaiting || status == _Gscanleaked) && isSleep(gp.waitreason) {
		considerPacking(gp, used)
	}
}

func considerPacking(gp *g, used uintptr) {
	// A locked thread may have C frames of its own that wait for this goroutine, and
	// runtime/secret would not know to erase a slot.
	if gp.lockedm != 0 || gp.secret > 0 {
		return
	}
	size, slot := gp.stack.hi-gp.stack.lo, slotSize(used)
	if !canShare(sharedSize(size, used), slot) {
		return
	}
	s := &gp.presizePacked
	if !s.hasWaitedEnough() && eagerly == "" {
		if s.backoff < largestBackoff {
			localCache().waiting += size
		}
		return
	}
	if isSystemGoroutine(gp, false) || offersHiddenPointer(gp) {
		return
	}
	if observe.Recording {
		observe.Slept(unsafe.Pointer(gp), finalSize(size, used+stackNosplit, fixedStack)-slot)
	}
	if enabled && moveToSlot(gp, size, used) {
		s.setSize(size)
		observe.Count(observe.Packed, 1)
	}
}

// offersHiddenPointer reports whether gp is waiting to send a value that points into its own
// stack. The receiver would get a pointer to a slot, which is freed as soon as gp wakes.
func offersHiddenPointer(gp *g) bool {
	isOnStack := func(address uintptr) bool { return gp.stack.lo <= address && address < gp.stack.hi }
	for wait := gp.waiting; wait != nil && gp.activeStackChans; wait = wait.waitlink {
		value := wait.elem.uintptr()
		if !isOnStack(value) {
			continue
		}
		for offset := uintptr(0); offset < wait.c.get().elemtype.PtrBytes; offset += core.WordSize {
			if isOnStack(*core.WordAt(value + offset)) {
				return true
			}
		}
	}
	return false
}

// hasWaitedEnough also notes that this collection has seen the wait.
func (s *State) hasWaitedEnough() bool {
	now := work.tSweepTerm // when this collection began
	seenBefore := s.began&scanned != 0
	// sysmon's clock lags behind one that a test has just moved.
	if s.began == 0 || !seenBefore && core.TestClock.Load() != 0 {
		s.began = tickAt(now)
	}
	s.began |= scanned
	return seenBefore && s.began.since(now) >= delay(s.backoff)
}

// sharedSize returns the size of the shared stacks for a sleeper.
func sharedSize(stockSize, used uintptr) uintptr {
	const largestInPool = min(fixedStack<<(_NumStackOrders-1), _StackCacheSize/2)
	return min(finalSize(stockSize, used+stackNosplit, fixedStack), largestInPool)
}

// moveToSlot packs a goroutine, or moves one that is packed, and reports whether it could.
func moveToSlot(gp *g, stockSize, used uintptr) bool {
	if !core.MayMoveWaiter() {
		return false
	}
	c, size := localCache(), slotSize(used)
	c.moved += stockSize
	hi := c.takeSlot(sharedSize(stockSize, used), size)
	if observe.Observing {
		observe.Packing(unsafe.Pointer(gp))
	}
	core.CopyInto(hi-size, hi)
	copystack(gp, size)
	return true
}

// Unpack gives a packed goroutine a stack of its own. It is runnable, and about to run.
func Unpack(gp *g) {
	// Taking the scan bit keeps out a collection, which may be moving it too.
	suspended := suspendG(gp)
	s := &gp.presizePacked
	if observe.Observing {
		observe.Unpacking(unsafe.Pointer(gp))
	}
	copystack(gp, s.size())
	s.setSize(0)
	observe.Count(observe.Packed, -1)
	observe.Count(observe.Unpacked, 1)
	s.backoff = backoffAfter(s.backoff, s.began.since(nanotime()))
	resumeG(suspended)
}

// FreeOld stands in for stackfree in copystack, where gp's state is still that of old.
func FreeOld(gp *g, old stack) {
	if gp.presizePacked.stockSize != 0 {
		sharedStackAt(old.lo).release(old.hi - old.lo)
	} else {
		stackfree(old)
	}
}
