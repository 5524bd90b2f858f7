package stacks

const (
	// One odd goroutine, such as the one that happens to run an initialiser,
	// must not set the size for all that follow it.
	fewestForStart = 4

	// A start may be this many doublings above what a site's shallower goroutines
	// need. So they take at most four times their need, and only on the budget.
	startSlack = 2

	// Once a history is stable, one goroutine in so many adds to it. At a site of several depths
	// each sample is a shared write, which at this rate is lost in the noise.
	probeEvery = 64

	// Growers may be few, so more of them give samples.
	growerEvery = 8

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
