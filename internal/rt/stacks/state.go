package stacks

import (
	"github.com/presize-dev/presize/internal/rt/core"
)

// State is a field of every g. It belongs to whoever owns the stack.
type State struct {
	// site is zero for the runtime's goroutines, for those of threads that C
	// made, and for all while nothing is learnt. Their stacks are left alone.
	site site

	flags stateFlag
	lease class // the whole size of its stack, if that is leased
	peak  class // its need so far, up to maxstack

	// paced is the size that the collector's pacer takes a leased stack to have. To tell it of
	// each growth would be a shared write, so that waits until the stack is scanned or moved.
	paced class
}

type stateFlag uint8

const (
	// Unstarted marks a goroutine that has never run, and may yet be given a lease.
	Unstarted stateFlag = 1 << iota

	probe      // it is to give a sample, as one picked at random
	outgrew    // it is to give a sample, as a grower
	idle       // its lease counts as idle
	wasScanned // a collection has found it on this lease
)

func (s *State) is(f stateFlag) bool { return s.flags&f != 0 }

func visibleSize(gp *g) uintptr { return gp.stack.hi - gp.stack.lo }

// setStack tells the runtime that gp's stack is the size bytes below hi. Like
// copystack, it can overwrite a request to preempt, which is then made again.
func setStack(gp *g, hi, size uintptr) {
	gp.stack = stack{hi - size, hi}
	gp.stackguard0 = gp.stack.lo + stackGuard
}

// A leased goroutine also has a twin: the small stack that it would have in stock Go, which it never uses.
// Small stacks share spans, and one that is taken keeps its span from the heap. A neighbour that exits may
// leave a hidden pointer to that span, and stock Go survives only because it is kept. With twins, the same
// spans are kept. A large stack has no neighbours, and so needs no twin.

func hasTwin(visible uintptr) bool {
	return visible < fixedStack<<_NumStackOrders && visible < _StackCacheSize
}

// topOfTwin is where the twin's address is kept, since a g has no room for it. That is the highest word of
// the lease, which is in the padding that Go leaves above the first frame.
func topOfTwin(gp *g) *uintptr { return core.WordAt(gp.stack.hi - core.WordSize) }

// takeTwin follows each change of the visible size, and freeTwin comes before it.
func takeTwin(gp *g) {
	if size := visibleSize(gp); hasTwin(size) {
		*topOfTwin(gp) = stackalloc(uint32(size)).hi
	}
}

func freeTwin(gp *g) {
	if size, hi := visibleSize(gp), *topOfTwin(gp); hasTwin(size) {
		stackfree(stack{hi - size, hi})
	}
}

// tellPacer makes the pacer take a leased stack to have some bytes.
func (s *State) tellPacer(bytes uintptr) {
	if bytes != s.paced.size() {
		gcController.addScannableStack(getg().m.p.ptr(), int64(bytes)-int64(s.paced.size()))
		s.paced = classOf(bytes)
	}
}

// takeLease returns the top of a stack of a class for a site, or 0 if it may not have one.
func takeLease(at site, wanted class) (hi uintptr) {
	c := localCache()
	// Go takes no lock for a small stack, so one that a P could not cache is left to Go.
	if c == nil || c.hasTooMuchIdle(at) || hasTwin(wanted.size()) && !fitsInCache(2*wanted.size()) {
		return 0
	}
	return c.take(wanted)
}

// isWorthLeasing reports whether a class has room for a stack of some bytes to grow in, or just holds a
// large one. The system takes back only whole pages, so no lease is smaller than one.
func isWorthLeasing(wanted class, bytes uintptr) bool {
	return (wanted.size() > bytes || wanted.size() == bytes && !hasTwin(bytes)) && wanted.size() >= physPageSize
}
