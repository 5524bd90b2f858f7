package hooks

import "github.com/presize-dev/presize/internal/rtpatch/sizing"

// Goroutine is the last field of a g. It belongs to whoever owns the stack. At
// up to 24 bytes, it leaves a g in the size class that it has in stock Go.
type Goroutine struct {
	// site is zero for the runtime's goroutines, for those of threads that C
	// made, and for all while nothing is learnt. Their stacks are left alone.
	site sizing.Site

	origin block // in the recording

	reserve uint32 // bytes of the stack below stack.lo

	// unpaced is how much larger the stack is than the collector's pacer
	// thinks. Telling the pacer of 8 KiB or more is a write to a shared word,
	// so it is told only if the goroutine lives to be scanned.
	unpaced int32

	flags flag
	lease sizing.Class // the size of the stack, if it is charged to the budget
	peak  sizing.Class // the largest size that it has grown to
	age   uint8        // collections since it had something to teach
	idle  uint8        // collections since it last used the whole stack

	counted uint8 // the size under which its origin counts it
	alert   uint8 // growths of slices that are still to look for its probe
}

type flag uint16

const (
	// Unstarted marks a goroutine that is yet to be given its stack.
	Unstarted flag = 1 << iota

	resized // reserve and unpaced may be other than zero
	blind   // it was given the whole lease at once, so its need is unknown
	probe   // it owes its site a sample, as one picked at random
	outgrew // it owes its site a sample, as one whose stack was copied
	jumped  // it has had its one jump
	shrunk  // a collection has shrunk its stack, or hidden part of it
	busy    // it has regrown since then

	traced   // its end needs a line
	inBuffer // its next append is a bytes.Buffer's own
)

func (s *Goroutine) is(f flag) bool { return s.flags&f != 0 }

func visibleSize(gp *g) uintptr { return gp.stack.hi - gp.stack.lo }

func wholeSize(gp *g) uintptr { return visibleSize(gp) + uintptr(gp.presize.reserve) }

func classOf(size uintptr) sizing.Class { return sizing.ClassOf(uint64(size)) }

// setStack shows the runtime the top size bytes of whole as gp's stack, and
// keeps the rest in reserve. Like copystack, it can overwrite a request to
// preempt, which is then made again.
func setStack(gp *g, whole stack, size uintptr) {
	s := &gp.presize
	s.flags |= resized
	s.unpaced += int32(size) - int32(visibleSize(gp))
	s.reserve = uint32(whole.hi - whole.lo - size)
	gp.stack = stack{whole.hi - size, whole.hi}
	gp.stackguard0 = gp.stack.lo + stackGuard
}

func wholeStack(gp *g) stack {
	return stack{gp.stack.lo - uintptr(gp.presize.reserve), gp.stack.hi}
}

func show(gp *g, size uintptr) {
	setStack(gp, wholeStack(gp), size)
}

// endLease makes gp's stack an ordinary one, as far as the budget goes.
func endLease(gp *g) {
	if s := &gp.presize; s.lease != 0 {
		refund(s.lease.Size())
		s.lease = 0
		s.flags &^= blind
	}
}

// surrender readies gp's stack for the runtime to copy or free.
func surrender(gp *g) {
	endLease(gp)
	if gp.presize.reserve != 0 {
		show(gp, wholeSize(gp))
	}
}

func tellPacer(gp *g) {
	if s := &gp.presize; s.unpaced != 0 {
		gcController.addScannableStack(getg().m.p.ptr(), int64(s.unpaced))
		s.unpaced = 0
	}
}
