package stacks

import "github.com/presize-dev/presize/internal/rt/core"

// A Cache holds one P's free leased stacks, and its credit. It is part of the mcache,
// and is owned and drained along with the runtime's own cache of small stacks.
type Cache struct {
	// free has the top of a stack of each class, or 0. The list goes on through
	// each stack's highest word, which unlike its lowest has been touched already.
	free  [largestClass + 1]uintptr
	bytes uintptr // their cost

	credit uintptr

	// capacity limits bytes, and half of it limits credit. It follows the budget
	// whenever the P charges or refunds that.
	capacity uintptr
}

// localCache returns the cache of the current P, or nil when the collector may
// be draining it.
func localCache() *Cache {
	mp := getg().m
	if mp.p == 0 || mp.preemptoff != "" {
		return nil
	}
	return &mp.p.ptr().mcache.presizeStacks
}

// spend takes size bytes from the credit, and reports whether it had them.
func (c *Cache) spend(size uintptr) bool {
	if c.credit < size {
		return false
	}
	c.credit -= size
	return true
}

// charge takes size bytes from the credit, or else from the budget.
func (c *Cache) charge(size uintptr) bool {
	if c.spend(size) {
		return true
	}
	budget := core.Budget()
	c.capacity = cacheCapacity(budget, gomaxprocs)
	// Half of the most credit leaves as much to spend as to refund before the next shared write.
	if extra := c.capacity / 4; core.Charge(size + extra) {
		c.credit += extra
	} else if !core.Charge(size) {
		return false
	}
	if mustWatch(core.Charged(), budget) && !config.watching.Load() {
		config.watching.Store(true)
	}
	return true
}

// refund adds size bytes to the credit, and gives the budget what is too much. The
// credit may always cover the one stack, since the next may well be as large.
func (c *Cache) refund(size uintptr) {
	c.credit += size
	if c.credit > max(c.capacity/2, size) {
		c.capacity = cacheCapacity(core.Budget(), gomaxprocs)
		kept := min(max(c.capacity/4, size), c.credit)
		core.Refund(c.credit - kept)
		c.credit = kept
	}
}

// lease returns a leased stack, or no stack if the budget is spent.
func (c *Cache) lease(wanted class) stack {
	size := wanted.size()
	if c.free[wanted] != 0 {
		s := c.pop(wanted)
		// The sanitizers must forget the last owner.
		if raceenabled {
			racemalloc(core.Pointer(s.lo), size)
		}
		if msanenabled {
			msanmalloc(core.Pointer(s.lo), size)
		}
		if asanenabled {
			asanunpoison(core.Pointer(s.lo), size)
		}
		return s
	}
	// Sizes that are out of use must not shut this one out of the cache or the
	// budget, in a program that may not collect for a long time.
	c.trim(c.capacity - min(wanted.cost(), c.capacity))
	if !c.charge(wanted.cost()) {
		return stack{}
	}
	return stackalloc(uint32(size))
}

// fits reports whether the cache can take a stack. An empty one can take any.
func (c *Cache) fits(cost uintptr) bool {
	return c.bytes == 0 || c.bytes+cost <= c.capacity
}

// push takes back a leased stack.
func (c *Cache) push(s stack, of class) {
	*core.WordAt(s.hi - core.WordSize) = c.free[of]
	c.free[of] = s.hi
	c.bytes += of.cost()
}

func (c *Cache) pop(wanted class) stack {
	hi := c.free[wanted]
	c.free[wanted] = *core.WordAt(hi - core.WordSize)
	c.bytes -= wanted.cost()
	return stack{hi - wanted.size(), hi}
}

// trim frees stacks, the largest first, until at most keep bytes are cached.
func (c *Cache) trim(keep uintptr) {
	for largest := largestClass; c.bytes > keep; {
		if c.free[largest] == 0 {
			largest--
			continue
		}
		stackfree(c.pop(largest))
		c.refund(largest.cost())
	}
}

// Drain gives back all that c holds. It runs after each collection, and when a P is
// destroyed.
func Drain(c *Cache) {
	c.trim(0)
	if c.credit != 0 {
		core.Refund(c.credit)
		c.credit = 0
	}
}
