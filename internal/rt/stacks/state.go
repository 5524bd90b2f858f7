package stacks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// State is a field of every g. It belongs to whoever owns the stack.
type State struct {
	// site is zero for the runtime's goroutines, for those of threads that C
	// made, and for all while nothing is learnt. Their stacks are left alone.
	site site

	// unpaced is how much larger the visible stack is than the collector's pacer
	// thinks. Telling the pacer of 8 KiB or more is a write to a shared word, so it
	// is told only if the goroutine lives to be scanned. It counts in unpacedUnits.
	unpaced int16

	// A goroutine that was cut back has a stack of cutTo, where stock Go's may be as
	// large as cutFrom. Both are 0 for any other.
	cutFrom, cutTo class

	flags stateFlag
	lease class // the whole size of the stack, if it is leased
	peak  class // the largest size, up to maxstack, that it has grown to
	age   uint8 // collections since it last grew to its whole size
}

// Every stack is a multiple of unpacedUnit. setStack deals only in classes, so unpaced stays
// within the largest of those, either way, which is 16,384 units.
const unpacedUnit = 2 << 10

type stateFlag uint8

const (
	// These two, with State.lease, give the state in the package comment's table.

	// Unstarted marks a goroutine that is yet to be given its stack.
	Unstarted stateFlag = 1 << iota
	assumed             // its lease is its site's start, and it has not been seen to need that

	// The rest say what has happened to it, in any state.

	resized // setStack has been at work, so Exit has something to undo
	probe   // it is to give its site a sample, as one picked at random
	outgrew // it is to give its site a sample, as a grower
	shrunk  // a collection has made its visible stack smaller
	busy    // it has grown again since then
)

func (s *State) is(f stateFlag) bool { return s.flags&f != 0 }

func visibleSize(gp *g) uintptr { return gp.stack.hi - gp.stack.lo }

func wholeSize(gp *g) uintptr {
	if lease := gp.presizeStack.lease; lease != 0 {
		return lease.size()
	}
	return visibleSize(gp)
}

// setStack tells the runtime that gp's stack is the size bytes below hi. Like
// copystack, it can overwrite a request to preempt, which is then made again.
func setStack(gp *g, hi, size uintptr) {
	s := &gp.presizeStack
	s.flags |= resized
	s.unpaced += int16(size/unpacedUnit) - int16(visibleSize(gp)/unpacedUnit)
	gp.stack = stack{hi - size, hi}
	gp.stackguard0 = gp.stack.lo + stackGuard
}

// show makes size bytes of gp's leased stack visible, and hides the rest.
func show(gp *g, size uintptr) { setStack(gp, gp.stack.hi, size) }

// takeLease makes all of gp's stack visible, and returns the bytes that the caller
// must now refund or pass on.
func takeLease(gp *g) (charged uintptr) {
	s := &gp.presizeStack
	if s.lease == 0 {
		return 0
	}
	if s.lease.size() != visibleSize(gp) {
		show(gp, s.lease.size())
	}
	charged = s.lease.cost()
	s.lease = 0
	s.flags &^= assumed
	return charged
}

func refund(size uintptr) {
	if size == 0 {
		return
	}
	if c := localCache(); c != nil {
		c.refund(size)
	} else {
		core.Refund(size)
	}
}

// endLease is for a stack that stock Go would have made as large.
func endLease(gp *g) { refund(takeLease(gp)) }

// freedWhileMarking is to be refunded when marking ends. The runtime holds on to
// freed stacks until then, so their memory is not yet gone.
var freedWhileMarking atomic.Uintptr

// Leaving ends the lease of a stack that copystack is about to move and free.
func Leaving(gp *g) {
	if gcphase == _GCoff {
		endLease(gp)
	} else {
		freedWhileMarking.Add(takeLease(gp))
	}
}

func tellPacer(gp *g) {
	if s := &gp.presizeStack; s.unpaced != 0 {
		gcController.addScannableStack(getg().m.p.ptr(), int64(s.unpaced)*unpacedUnit)
		s.unpaced = 0
	}
}
