package hooks

import "github.com/presize-dev/presize/internal/rtpatch/sizing"

// Classify stands in for isSystemGoroutine in newproc1, and gives a goroutine of
// the program its site. One of the runtime's has none, and is left alone.
//
// So gdestroy need not look up the start function of a goroutine with a site
// again, which saves more than finding the site costs.
func Classify(gp, parent *g) (system bool) {
	gp.presize = Goroutine{} // a g is reused
	system = isSystemGoroutine(gp, false)
	if config.learning && !system {
		gp.presize.site = siteOf(gp, parent)
	}
	if Recording {
		gp.presize.origin = originOf(gp, parent)
	}
	return system
}

// Spawn runs as newproc1 is about to publish a goroutine.
//
// It gets its stack only when it first runs. So a queued goroutine holds no
// more than in stock Go, a batch shares one stack that is warm in the processor's
// cache, and a stack is mostly freed on the P that leased it.
func Spawn(gp *g, parked bool) {
	if parked {
		// A coroutine's first run does not pass through execute.
		giveStack(gp)
	} else if gp.presize.site != 0 || Observing {
		gp.presize.flags = Unstarted
	}
}

// Start runs as a goroutine is about to, for the first time.
func Start(gp *g) {
	gp.presize.flags = 0
	giveStack(gp)
	if Observing {
		ObserveStart(gp)
	}
}

func giveStack(gp *g) {
	if plan := sites.Lookup(gp.presize.site); plan != 0 && gp.sched.pc == gp.startpc {
		follow(gp, plan)
	}
}

func follow(gp *g, plan sizing.Plan) {
	s := &gp.presize
	if class := allowed(plan.Start()); class.Size() > visibleSize(gp) {
		if c := localCache(); c != nil {
			if to := c.lease(class); to.lo != 0 {
				moveUnstarted(gp, to)
				s.lease = class
				s.flags |= blind
			}
		}
	}
	if plan.WantsProbe(cheaprand()) {
		s.flags |= probe
	}
	// When the budget is tight, every lease is watched, so that it can end as
	// soon as the stack is used. Showing less can't be allowed to turn a stack
	// that is already over the limit into an overflow.
	if (s.is(probe) || s.lease != 0 && config.tight.Load()) && visibleSize(gp) <= maxstacksize {
		s.flags &^= blind
		show(gp, min(config.floor.Load(), visibleSize(gp)))
	}
}

// moveUnstarted is copystack for a goroutine that has never run. Its stack has
// a return address and some zeroes, and nothing points into it.
func moveUnstarted(gp *g, to stack) {
	from := gp.stack
	// On arm64 the saved frame pointer lies one word below the stack pointer.
	used := from.hi - gp.sched.sp + wordSize
	memmove(pointer(to.hi-used), pointer(from.hi-used), used)
	gp.sched.sp += to.hi - from.hi
	gp.stktopsp += to.hi - from.hi
	setStack(gp, to, to.hi-to.lo)
	stackfree(from)
}

// Exit learns from a goroutine that has just died, and leaves it as gdestroy
// and gfput expect one: with an ordinary stack, of the size that the pacer knows.
func Exit(gp *g) {
	s := &gp.presize
	if s.is(traced) {
		traceStack("release", gp, gp.startpc, wholeSize(gp), 0)
	}
	if s.is(probe | outgrew) {
		teach(gp)
	}
	if c := localCache(); c != nil && s.lease != 0 && c.put(wholeStack(gp), s.lease) {
		ordinary := stackalloc(startingStackSize)
		setStack(gp, ordinary, ordinary.hi-ordinary.lo)
	} else {
		surrender(gp)
	}
	tellPacer(gp)
}
