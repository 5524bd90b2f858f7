package stacks

import "github.com/presize-dev/presize/internal/rt/core"

// A Cache is one P's part in leasing, which lets most goroutines come and go with no lock and no
// shared write. It is in the mcache, and is owned and drained along with Go's own cache of small stacks.
type Cache struct {
	free shelf

	// idle has what this P has yet to add to idleBytes.
	idle [tallies]int32

	// frames remembers how much stack the function at a pc can use.
	frames [64]frameSize
}

type frameSize struct{ pc, bytes uintptr }

// localCache returns the cache of the current P, or nil when the collector may
// be draining it.
func localCache() *Cache {
	mp := getg().m
	if mp.p == 0 || mp.preemptoff != "" {
		return nil
	}
	return &mp.p.ptr().mcache.presizeStacks
}

// take returns the top of a stack of a class, or 0 if the pool has none.
func (c *Cache) take(wanted class) (hi uintptr) {
	if c.free.tops[wanted] == 0 && !takeFromPool(&c.free, wanted) {
		return 0
	}
	hi = c.free.pop(wanted)
	if msanenabled {
		// The sanitizer must forget what the last owner left.
		msanmalloc(core.Pointer(hi-wanted.size()), wanted.size())
	}
	return hi
}

// giveBack takes a stack whose lease has ended.
func giveBack(hi uintptr, size class) {
	c := localCache()
	if c == nil {
		var alone shelf
		alone.push(hi, size)
		giveToPool(&alone)
		return
	}
	// A full cache starts afresh, so sizes that are out of use can't shut this one out.
	if !fitsInCache(c.free.bytes + size.size()) {
		giveToPool(&c.free)
	}
	c.free.push(hi, size)
}

// fitsInCache reports whether a P may cache some bytes of free stacks. Together the Ps have at most a
// quarter of the budget, though each may keep one stack of any size.
func fitsInCache(bytes uintptr) bool {
	return bytes <= largestCache && uint64(bytes)*uint64(gomaxprocs) <= uint64(core.Budget()/4)
}

// A shelf has a list of free stacks for each class. A list goes on through each stack's highest word,
// which unlike its lowest has been touched already.
type shelf struct {
	tops  [largestClass + 1]uintptr
	bytes uintptr
}

func (s *shelf) push(hi uintptr, size class) {
	*core.WordAt(hi - core.WordSize) = s.tops[size]
	s.tops[size] = hi
	s.bytes += size.size()
}

func (s *shelf) pop(size class) (hi uintptr) {
	hi = s.tops[size]
	s.tops[size] = *core.WordAt(hi - core.WordSize)
	s.bytes -= size.size()
	return hi
}

// Drain gives back all that c holds. It runs after each collection, and when a P is
// destroyed.
//
//runtime:systemstack
func Drain(c *Cache) {
	giveToPool(&c.free)
	for tally := range c.idle {
		c.flushIdle(uint32(tally))
	}
}
