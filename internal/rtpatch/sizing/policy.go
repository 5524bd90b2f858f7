package sizing

const (
	// One odd goroutine, such as the one that happens to run an initialiser,
	// must not set the size for all that follow it.
	fewestForStart = 4

	// A start may be this many doublings above what a site's shallower
	// goroutines need.
	startSlack = 2

	// Once a history is full, one goroutine in so many adds to it.
	probeEvery  = 64
	growerEvery = 8

	// The most collections that a busy goroutine's stack outlasts unused.
	busyPatience = 3

	largestCache = 2 << 20
)

// startClass returns the size to start a site's goroutines at, or none for
// stock size, from the needs of a fair sample of them. floor is the smallest
// stack there is.
//
// The start covers the deepest goroutine that is not far from the shallow
// ones. So a site with two kinds starts at the smaller, and leaves the larger
// to jumpClass.
func startClass(needs history, current, floor Class) Class {
	sizes, n := needs.sorted()
	if n < fewestForStart {
		return 0
	}
	// Two shallow goroutines in 16 keep a start down, but it takes four to
	// bring it down. The gap stops a steady mix from flapping.
	shallow := sizes[n/historyLen]
	if tolerant := sizes[(n-1)/4]; tolerant > floor && current > 0 && current <= tolerant+startSlack {
		shallow = max(shallow, min(tolerant, current))
	}
	if shallow <= floor {
		return 0
	}
	for sizes[n-1] > shallow+startSlack {
		n--
	}
	return sizes[n-1]
}

// jumpClass returns the size for the first growth of a goroutine that outgrows
// its start, from the needs of others that did: the largest, but for one
// outlier.
func jumpClass(needs history) Class {
	sizes, n := needs.sorted()
	if n < 2 {
		return 0
	}
	return sizes[n-2]
}

// Keep reports whether a collection may leave a goroutine more stack than
// stock Go would, and whether that must be charged to the budget.
//
// idle is the number of collections in a row, this one included, that found
// the stack oversized. busy says that the goroutine has regrown after a shrink.
func Keep(idle uint8, busy, leased, tight bool) (keep, charge bool) {
	switch {
	case busy && idle == 1:
		// It used all of this stack since the last collection, so stock Go
		// has just held as much.
		return true, false
	case tight:
		return false, false
	case busy:
		return idle <= busyPatience, true
	}
	// A request that a collection catches in flight will likely end before
	// the next one.
	return leased && idle == 1, true
}

// DefaultBudget returns budget, lowered to 5% of the memory limit.
func DefaultBudget(budget uint64, memoryLimit int64) uint64 {
	return min(budget, uint64(max(memoryLimit, 0))/20)
}

// Tight reports whether what is left of the budget is for new goroutines only.
func Tight(held, budget uintptr) bool {
	return held > budget/2
}

// CacheRoom returns how many bytes of free stacks one of procs Ps may cache.
// All caches together stay well short of making the budget tight.
func CacheRoom(budget uintptr, procs int32) uintptr {
	return min(largestCache, budget/4/uintptr(max(procs, 1)))
}
