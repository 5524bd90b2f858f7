package containers

const (
	// An array of up to this many bytes grows in so little time that it can't pay for
	// finding its callers, nor for an entry in the ledger. Nothing skips to such a size.
	tinyArray = 512

	// largestSkip is the most bytes that a container can skip to. It must fit in the allowance.
	largestSkip = 3 << 20

	// The sizes that are out of reach are a small share of the work of growing, and a container
	// that ends among them wastes nothing. A map's reach is shorter, since unused capacity also
	// slows every range and every clear.
	sliceReach = 128
	mapReach   = 16

	// historyLen is enough for two needs to be ignored as outliers.
	historyLen = 16

	// One container in so many is a probe, which gives up under 2% of the gain.
	probeInterval = 64

	// When a probe needs only half of the size, sizes may be falling, so probes come sooner.
	shortProbeInterval = 4

	// While needs are out of reach, a probe only misses the skip that a later plan would give it.
	longProbeInterval = 256
)

// A decision is what a plan does until its next probe. A size of 0 means no skip.
type decision struct {
	size     uintptr
	safeSize uintptr // which nearly all containers fill, so that its charge soon comes back
	interval uint32  // how many containers there are to a probe, which is a power of two
}

// decide is given a history with the newest need first, and sorts it. Sizes above farthest are out of reach.
func decide(needs []uintptr, unit, farthest uintptr, lastInterval uint32) decision {
	// One odd container must not set the size for those that follow.
	if len(needs) < 2 {
		return decision{interval: 1}
	}
	newest := needs[0]
	sortNeeds(needs)

	// The smallest eighth are ignored: some are probes that had not finished.
	usual := needs[len(needs)/8:]
	d := decision{size: min(cheapest(usual), largestSkip/unit), interval: probeInterval}
	switch {
	case newest <= d.size/2:
		d.interval = shortProbeInterval
	case d.size > farthest:
		d.interval = longProbeInterval
	}
	// The interval only doubles with each probe, since a probe's own need is not known until the
	// next. So a new plan learns soon, and so does one whose skip has just proved far too long.
	d.interval = min(d.interval, 2*lastInterval)

	if d.size > farthest || d.size*unit <= tinyArray {
		d.size = 0
	}
	if usual[0]*unit > tinyArray {
		d.safeSize = min(usual[0], d.size)
	}
	return d
}

func sortNeeds(needs []uintptr) {
	for i := range needs {
		for j := i; j > 0 && needs[j] < needs[j-1]; j-- {
			needs[j], needs[j-1] = needs[j-1], needs[j]
		}
	}
}

// cheapest returns the one of some sorted needs that would have cost the probes least, had they
// all skipped to it. It is at most twice the smallest, so that no more than half is wasted.
func cheapest(needs []uintptr) (best uintptr) {
	// Each probe costs the size that it is given. One that needs more allocates again, and copies.
	leastCost, regrowing := ^uintptr(0), uintptr(0)
	for larger := range needs {
		if size := needs[len(needs)-1-larger]; size <= 2*needs[0] {
			if cost := uintptr(len(needs))*size + regrowing; cost < leastCost {
				best, leastCost = size, cost
			}
			regrowing += 2 * size
		}
	}
	return best
}
