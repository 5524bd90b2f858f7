package packing

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/observe"
	"github.com/presize-dev/presize/internal/rt/stacks"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// State is a field of every g. It belongs to whoever owns the stack.
type State struct {
	stockSize uint8 // its length in bits, or 0 if the goroutine is not packed
	backoff   uint8
	began     tick // its latest wait
}

func (s *State) size() uintptr { return 1 << s.stockSize >> 1 }

// setStockSize takes 0 for a goroutine that is no longer packed.
func setStockSize(gp *g, size uintptr) {
	if s := &gp.presizePacked; size != s.size() {
		slot := int64(slotSize(usedBy(gp)))
		spend(s.size())
		setSlotAgainst(s.size(), -slot)
		save(size)
		setSlotAgainst(size, slot)
		s.stockSize = uint8(bits.Len(uint(size)))
	}
}

// setSlotAgainst takes a slot off what is owed for a stack that is larger than any shared one. Debts
// are kept by size, so the slot would otherwise count twice against the memory limit.
func setSlotAgainst(stockSize uintptr, slot int64) {
	if shared := sharedSize(stockSize); shared != stockSize {
		waiters.Owe(stockSize, -slot)
		waiters.Owe(shared, slot)
	}
}

// save counts a stack that stock Go would have and presize doesn't. What is saved is owed.
func save(stackSize uintptr) {
	metrics.Count(metrics.Saved, int64(stackSize))
	waiters.Owe(stackSize, int64(stackSize))
}

// spend undoes save.
func spend(stackSize uintptr) {
	metrics.Count(metrics.Saved, -int64(stackSize))
	waiters.Owe(stackSize, -int64(stackSize))
}

// Spawn sees a new goroutine, whose g may have been another's.
func Spawn(gp *g) { gp.presizePacked.backoff = 0 }

// enabled is set once, before the first goroutine.
var enabled bool

// isEager reports whether every collection and survey is to pack every goroutine that waits, and move
// every one that is packed. edits.go gives it another body in a build for tests.
func isEager() bool { return false }

// Init runs once, before the first goroutine.
func Init() {
	enabled = core.Config.Pack && !core.StacksMustBeStock()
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

// IsWanted reports whether sleepers are to be looked for. A recording counts them even if none is packed.
func IsWanted() bool { return (enabled || observe.Recording) && debug.gcshrinkstackoff == 0 }

// Scanning runs when a collection is about to scan a stack that it could move, and has
// shrunk it if stock Go would.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Scanning(gp *g) {
	if !IsWanted() {
		return
	}
	if s := &gp.presizePacked; s.stockSize != 0 {
		setStockSize(gp, halved(s.size(), usedBy(gp)+stackNosplit, fixedStack))
		tidy(gp)
	} else if status := readgstatus(gp); status == _Gscanwaiting || status == _Gscanleaked {
		consider(gp, isEager() || isScattered(gp))
	}
}

// isScattered reports whether a goroutine has woken among others that have since gone. Stock Go lays stacks out in
// the order of birth, and so would have freed whole spans. To be packed once more puts it among those that stay.
func isScattered(gp *g) bool {
	return standingOf(gp) >= woken && gp.presizeStack.LeaseSize() == 0 && isInSparseSpan(gp.stack.lo)
}

func usedBy(gp *g) uintptr { return gp.stack.hi - gp.sched.sp }

// tidy moves a packed goroutine if it is keeping memory from going, or could come to keep more
// than stock Go would.
func tidy(gp *g) {
	shared, stockSize := sharedStackAt(gp.stack.lo), gp.presizePacked.size()
	if (shared.hi-shared.lo > stockSize || isSparse(gp.stack.lo) || isEager()) && waiters.MayMove() {
		moveToSlot(gp, stockSize)
	}
}

// consider packs a waiting goroutine if it is time, or else if isDue. It reports whether it is worth another look.
func consider(gp *g, isDue bool) (isPending bool) {
	if !isSleep(gp.waitreason) {
		return false
	}
	slept := waited(gp)
	if slept < min(delayOf(gp), firstDelay) && !isDue {
		return true
	}
	if isSystemGoroutine(gp, false) {
		return false
	}
	if IsWanted() && canBePacked(gp) {
		isPending = slept < delayOf(gp) && !isDue || !waiters.MayMove()
		if !isPending {
			pack(gp)
		}
	}
	if gp.presizePacked.stockSize != 0 {
		setStanding(gp, ordinary)
	} else if slept >= firstDelay {
		setStanding(gp, passedOver)
	}
	return isPending || slept < firstDelay && gp.presizePacked.stockSize == 0
}

func canBePacked(gp *g) bool {
	// A locked thread may have C frames of its own that wait for this goroutine, and
	// runtime/secret would not know to erase a slot.
	return gp.lockedm == 0 && gp.secret == 0 && canShare(sharedSize(gp.stack.hi-gp.stack.lo), slotSize(usedBy(gp)))
}

// EndedLeases is the bytes of those that packing has ended, since a survey last took this count.
var EndedLeases atomic.Uintptr

// pack packs a sleeper, unless that could leave a hidden pointer aimed at free memory.
func pack(gp *g) {
	if offersHiddenPointer(gp) {
		return
	}
	size, used := gp.stack.hi-gp.stack.lo, usedBy(gp)
	if observe.Recording {
		observe.Slept(unsafe.Pointer(gp), finalSize(size, used+stackNosplit, fixedStack)-slotSize(used))
	}
	if address := stacks.AddressInHeap(unsafe.Pointer(gp)); !enabled || address != 0 && !dangling.Guard(address) {
		return
	}
	if lease := gp.presizeStack.LeaseSize(); lease != 0 {
		EndedLeases.Add(lease)
	}
	moveToSlot(gp, size)
	setStockSize(gp, size)
	metrics.Count(metrics.Packed, 1)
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

// sharedSize returns the size of the shared stacks for a sleeper. Where the pool has its stock size,
// a shared stack takes the place of one that another has left, so packing never needs more spans.
func sharedSize(stockSize uintptr) uintptr {
	const largestInPool = min(fixedStack<<(_NumStackOrders-1), _StackCacheSize/2)
	return min(stockSize, largestInPool)
}

// moveToSlot packs a goroutine, or moves one that is packed.
func moveToSlot(gp *g, stockSize uintptr) {
	size := slotSize(usedBy(gp))
	hi := localCache().takeSlot(sharedSize(stockSize), size)
	if observe.Observing {
		observe.Packing(unsafe.Pointer(gp))
	}
	core.CopyInto(hi-size, hi)
	move(gp, size)
}

func move(gp *g, size uintptr) {
	annex := waiters.AnnexOf(unsafe.Pointer(gp))
	annex.IsMoving = true
	stacks.Move(unsafe.Pointer(gp), size)
	annex.IsMoving = false
}

// HasBeenVisited reports whether a goroutine that is about to run needs Wake first.
func HasBeenVisited(gp *g) bool {
	return gp.presizePacked.stockSize != 0 || standingOf(gp) == passedOver
}

// Wake runs for a sleeper that is runnable, and about to run.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Wake(gp *g) {
	setStanding(gp, ordinary)
	if gp.presizePacked.stockSize != 0 {
		unpack(gp)
	}
}

func unpack(gp *g) {
	// Taking the scan bit keeps out a collection, which may be moving it too.
	suspended := suspendG(gp)
	s := &gp.presizePacked
	if observe.Observing {
		observe.Unpacking(unsafe.Pointer(gp))
	}
	move(gp, s.size())
	// In stock Go, other sleepers would keep this stack's span from the heap after the goroutine has exited.
	dangling.Guard(gp.stack.lo)
	setStockSize(gp, 0)
	metrics.Count(metrics.Packed, -1)
	metrics.Count(metrics.Unpacked, 1)
	slept := waited(gp)
	s.backoff = backoffAfter(s.backoff, slept)
	if slept >= longSleep {
		setStanding(gp, rested)
	} else if slept >= firstDelay {
		setStanding(gp, woken)
	}
	resumeG(suspended)
}

// FreeOld stands in for stackfree in copystack, where gp's state is still that of old.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func FreeOld(gp *g, old stack) {
	if gp.presizePacked.stockSize != 0 {
		sharedStackAt(old.lo).release(old.hi - old.lo)
	} else {
		stackfree(old)
	}
}
