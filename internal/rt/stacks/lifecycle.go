package stacks

import (
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
)

// Classify stands in for isSystemGoroutine in newproc1, and gives a goroutine of
// the program its site. One of the runtime's has none, and is left alone.
//
// So gdestroy need not look up the start function of a goroutine with a site
// again, which saves more than finding the site costs.
//
//runtime:systemstack
func Classify(gp, parent *g) (system bool) {
	gp.presizeStack = State{} // a g is reused
	system = isSystemGoroutine(gp, false)
	if config.learning && !system {
		gp.presizeStack.site = siteOf(gp, parent)
	}
	return system
}

// Spawn runs as newproc1 is about to publish a goroutine.
//
// It gets its lease only when it first runs. So a queued goroutine holds no
// more than in stock Go, a batch shares one stack that is warm in the processor's
// cache, and a lease mostly ends on the P that gave it.
func Spawn(gp *g, parked bool) {
	if gp.presizeStack.site == 0 {
		return
	}
	gp.presizeStack.flags = Unstarted
	if parked {
		// A coroutine's first run does not pass through execute.
		Start(gp)
	}
}

// Start gives a goroutine that is about to run for the first time its site's start.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Start(gp *g) {
	s := &gp.presizeStack
	s.flags = 0
	p := sites.lookup(s.site)
	if p == 0 || gp.sched.pc != gp.startpc {
		return
	}
	if p.wantsProbe(cheaprand()) {
		s.flags |= probe
	}
	// The stack that it has becomes its twin. A large one can't, and may have hidden pointers from its last owner.
	if !hasTwin(visibleSize(gp)) || !isWorthLeasing(p.start(), visibleSize(gp)) {
		return
	}
	hi := takeLease(s.site, p.start())
	if hi == 0 {
		metrics.Count(metrics.Refused, 1)
		return
	}
	metrics.Count(metrics.Sized, 1)
	moveUnstarted(gp, hi)
	s.lease, s.paced = p.start(), classOf(visibleSize(gp))
	s.setIdle(true)
}

// moveUnstarted puts a goroutine that has never run on the lease below hi. Its stack has
// a return address and some zeroes, and nothing points into it, so no program can tell.
func moveUnstarted(gp *g, hi uintptr) {
	first := gp.stack
	// On arm64 the saved frame pointer lies one word below the stack pointer.
	used := first.hi - gp.sched.sp + core.WordSize
	memmove(core.Pointer(hi-used), core.Pointer(first.hi-used), used)
	gp.sched.sp += hi - first.hi
	gp.stktopsp += hi - first.hi
	setStack(gp, hi, first.hi-first.lo)
	*topOfTwin(gp) = first.hi
}

// Scanned runs when a collection finds a goroutine on a lease. It may be in a system call, so
// its stack must stay as it is.
//
//runtime:systemstack
//runtime:nowritebarrierrec
//go:noinline
func Scanned(gp *g) {
	s := &gp.presizeStack
	s.tellPacer(visibleSize(gp))
	if s.is(wasScanned) {
		s.setIdle(true)
	}
	s.flags |= wasScanned
}

// Exit learns from a goroutine that has just died, and ends its lease. That leaves it with
// its twin if gfput would keep that for the next goroutine, and otherwise with no stack.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Exit(gp *g) {
	s := &gp.presizeStack
	if s.is(probe | outgrew) {
		s.giveSample()
	}
	if s.lease == 0 {
		return
	}
	hi := gp.stack.hi
	if size := visibleSize(gp); hasTwin(size) && size == uintptr(startingStackSize) {
		s.tellPacer(size)
		setStack(gp, *topOfTwin(gp), size)
	} else {
		freeTwin(gp)
		s.tellPacer(0)
		setStack(gp, 0, 0)
	}
	s.setIdle(false)
	giveBack(hi, s.lease)
	s.lease = 0
}
