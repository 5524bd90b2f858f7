package stacks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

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

// A lease is never taken away, since that would be a move that stock Go doesn't make. So a site whose
// goroutines live long, or never go deep, could fill the pool and shut all others out. To stop that, a
// site gets no lease while its idle ones take an eighth of the budget.

// Sites share tallies by their hash, which at worst denies a lease to one that deserves it.
const tallies = 256

// idleBytes is read for every lease. Each P adds to it only once it has much to add, and
// a lease that is used soon after it is given adds nothing.
var idleBytes [tallies]atomic.Int64

func (c *Cache) hasTooMuchIdle(s site) bool {
	tally := uint32(s) % tallies
	return idleBytes[tally].Load()+int64(c.idle[tally]) > int64(core.Budget()/8)
}

// setIdle says whether a goroutine's lease is.
func (s *State) setIdle(isIdle bool) {
	if isIdle == s.is(idle) {
		return
	}
	s.flags ^= idle
	tally, change := uint32(s.site)%tallies, int32(s.lease.size())
	if !isIdle {
		change = -change
	}
	c := localCache()
	if c == nil {
		idleBytes[tally].Add(int64(change))
		return
	}
	c.idle[tally] += change
	// A P keeps back a quarter of its cache's capacity, or one lease if that is more.
	kept := uintptr(max(c.idle[tally], -c.idle[tally]))
	if kept > s.lease.size() && !fitsInCache(4*kept) {
		c.flushIdle(tally)
	}
}

func (c *Cache) flushIdle(tally uint32) {
	if c.idle[tally] != 0 {
		idleBytes[tally].Add(int64(c.idle[tally]))
		c.idle[tally] = 0
	}
}
