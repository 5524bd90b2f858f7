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

// giveSample tells the site of a goroutine that has died of its need.
func (s *State) giveSample() {
	floor := classOf(config.floor)
	seen := sample{need: max(floor, s.peak), probe: s.is(probe), outgrew: s.is(outgrew)}
	sites.learn(s.site, seen, floor, cheaprand())
}
