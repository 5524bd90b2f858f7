package stacks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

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
