package stacks

const (
	// One odd goroutine, such as the one that happens to run an initialiser,
	// must not set the size for all that follow it.
	fewestForStart = 4

	// A start may be this many doublings above what a site's shallower goroutines
	// need. So they take at most four times their need, and only on the budget.
	startSlack = 2

	// Once a history is stable, one goroutine in so many adds to it. A probe pays a call of
	// newstack for each doubling, which at this rate is lost in the noise.
	probeEvery = 64

	// A grower's sample costs only a shared write, and growers may be few.
	growerEvery = 8

	// A busy goroutine keeps a stack that it doesn't use for this many collections. That covers
	// a worker with a job every cycle or two, and is about as long as Go takes to halve one.
	longestIdle = 3

	// A P caches at most this much, which is eight stacks of the default maxstack.
	largestCache = 2 << 20
)

// startClass returns the size to start a site's goroutines at, or none for
// stock size, from the needs of a fair sample of them. floor is the smallest
// stack there is.
//
// The start covers the deepest goroutine that is not far from the shallow
// ones. So a site with two kinds starts at the smaller, and leaves the larger
// to jumpClass.
func startClass(needs history, current, floor class) class {
	sizes, n := needs.sorted()
	if n < fewestForStart {
		return 0
	}
	// It takes only two shallow goroutines in 16 to keep a start from rising, but
	// four to lower one. The gap stops a steady mix from moving it up and down.
	shallow := sizes[n/historyLen]
	lowerQuartile := sizes[(n-1)/4]
	currentStillFits := current > 0 && lowerQuartile > floor && current <= lowerQuartile+startSlack
	if currentStillFits {
		shallow = max(shallow, min(lowerQuartile, current))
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
func jumpClass(needs history) class {
	sizes, n := needs.sorted()
	if n < 2 {
		return 0
	}
	return sizes[n-2]
}

// worthKeeping reports whether a collection should leave a goroutine more stack than
// stock Go would. age is the number of collections, this one included, since the
// goroutine last needed all of it.
func worthKeeping(age uint8, isBusy, leased bool) bool {
	if isBusy {
		return age <= longestIdle
	}
	// A request that a collection catches in flight will likely end before the next.
	return leased && age <= 1
}

// mustWatch reports whether leases should start to end as early as they can. Watching
// costs each goroutine one call of newstack, so it waits until half the budget is gone.
func mustWatch(charged, budget uintptr) bool {
	return charged > budget/2
}

// mayStopWatching reports whether the budget would be in no danger even if every
// stack were leased. What is charged can't say that alone: watching keeps it low, so
// the load that made it necessary would switch it on and off. An eighth is two doublings of
// that load away from where watching starts.
func mayStopWatching(charged uintptr, allStacks uint64, budget uintptr) bool {
	return uint64(charged)+allStacks < uint64(budget/8)
}

// cacheCapacity returns how many bytes of free stacks one of procs Ps may cache. All the
// caches, and half as much again in credit, stay under half of the budget.
func cacheCapacity(budget uintptr, procs int32) uintptr {
	return min(largestCache, budget/4/uintptr(max(procs, 1)))
}
