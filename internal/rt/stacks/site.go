package stacks

import "github.com/presize-dev/presize/internal/rt/core"

// A site is a hash of where a goroutine comes from. Zero is none.
type site uint32

var sites table

const (
	// The frames of systemstack and newproc, whose return addresses say no more
	// than g.gopc does.
	runtimeFrames = 2

	// Enough callers to see past errgroup, three wrappers around it, and the
	// compiler's own for a method value or an interface.
	callerFrames = 6
)

// siteOf identifies where gp comes from: its go statement, its function and,
// where there are frame pointers, the calls that led parent to the statement.
func siteOf(gp, parent *g) site {
	hash := uint64(gp.gopc)<<13 + uint64(gp.startpc)
	// A timer starts its goroutine from the system stack, which has no callers
	// worth knowing and no saved frame pointer.
	if framepointer_enabled && parent == getg().m.curg {
		hash = core.HashFrames(hash, parent.sched.bp, parent.stack.lo, parent.stack.hi, runtimeFrames+callerFrames)
	}
	return siteFor(hash)
}

func siteFor(hash uint64) site { return site(hash*core.Golden>>32) | 1<<31 }

// planOf returns the plan for a goroutine of a site.
func planOf(s site) plan {
	if core.IsHarsh {
		return randomPlan(cheaprand())
	}
	return sites.lookup(s)
}

// giveSample tells gp's site of its need.
func giveSample(gp *g) {
	s := &gp.presizeStack
	floor := classOf(config.floor.Load())
	seen := sample{
		need:    max(floor, s.peak),
		probe:   s.is(probe),
		outgrew: s.is(outgrew),
	}
	s.flags &^= probe | outgrew
	sites.learn(s.site, seen, floor, cheaprand())
}

// allowed lowers a planned size to what debug.SetMaxStack allows.
func allowed(planned class) class {
	for planned > 0 && planned.size() > maxstacksize {
		planned--
	}
	return planned
}
