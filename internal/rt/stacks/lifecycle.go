package stacks

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// Classify stands in for isSystemGoroutine in newproc1, and gives a goroutine of
// the program its site. One of the runtime's has none, and is left alone.
//
// So gdestroy need not look up the start function of a goroutine with a site
// again, which saves more than finding the site costs.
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
// It gets its stack only when it first runs. So a queued goroutine holds no
// more than in stock Go, a batch shares one stack that is warm in the processor's
// cache, and a stack is mostly freed on the P that leased it.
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
func Start(gp *g) {
	s := &gp.presizeStack
	s.flags = 0
	p := planOf(s.site)
	if p == 0 || gp.sched.pc != gp.startpc {
		return
	}
	if p.wantsProbe(cheaprand()) {
		s.flags |= probe
	}
	start, c := allowed(p.start()), localCache()
	if start.size() <= visibleSize(gp) || c == nil {
		return
	}
	leased := c.lease(start)
	if leased.lo == 0 {
		observe.Count(observe.Refused, 1)
		return
	}
	observe.Count(observe.Sized, 1)
	observe.Count(observe.Doublings, doublings(visibleSize(gp), start.size()))
	moveUnstarted(gp, leased)
	s.lease = start
	switch {
	case s.is(probe) || config.measuring.Load():
		show(gp, config.floor.Load())
	case config.watching.Load():
		s.flags |= assumed
		show(gp, start.size()/2)
	default:
		s.flags |= assumed
	}
	if observe.Observing {
		observe.StackGiven(unsafe.Pointer(gp), start.size())
	}
}

// moveUnstarted is copystack for a goroutine that has never run. Its stack has
// a return address and some zeroes, and nothing points into it.
func moveUnstarted(gp *g, to stack) {
	from := gp.stack
	// On arm64 the saved frame pointer lies one word below the stack pointer.
	used := from.hi - gp.sched.sp + core.WordSize
	memmove(core.Pointer(to.hi-used), core.Pointer(from.hi-used), used)
	gp.sched.sp += to.hi - from.hi
	gp.stktopsp += to.hi - from.hi
	setStack(gp, to.hi, to.hi-to.lo)
	stackfree(from)
}

// Exit learns from a goroutine that has just died. It leaves it with an ordinary stack,
// of the size that the pacer knows, or with none.
func Exit(gp *g) {
	s := &gp.presizeStack
	if s.is(probe | outgrew) {
		giveSample(gp)
	}
	if s.cutFrom != 0 {
		s.setCut(0, 0)
	}
	if s.is(resized) {
		recycle(gp)
		tellPacer(gp)
	}
}

// FreeDead stands in for stackfree in gfput, where Exit may have left nothing to free.
func FreeDead(s stack) {
	if s.lo != 0 {
		stackfree(s)
	}
}

// recycle takes a dead goroutine's stack, and caches it if it can. It takes even a small
// one, which gfput would keep: in stock Go, that stack might have been large, and freed.
func recycle(gp *g) {
	charged := takeLease(gp)
	old, size := gp.stack, visibleSize(gp)
	if size > largestClass.size() {
		return
	}
	setStack(gp, 0, 0)

	// A stack whose lease has ended is cached only on credit. Charging the budget
	// for it would be a shared write for each goroutine.
	c, oldClass := localCache(), classOf(size)
	canBeLeased := size > uintptr(startingStackSize) && oldClass <= config.largest
	if c != nil && canBeLeased && c.fits(oldClass.cost()) && (charged != 0 || c.spend(oldClass.cost())) {
		c.push(old, oldClass)
		return
	}
	stackfree(old)
	refund(charged)
}
