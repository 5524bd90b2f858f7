package heap

const (
	second = 1_000_000_000

	// Headroom is taken until collecting is down to this share of one CPU. Beyond that,
	// doubling the memory would save about a point. The time that the runtime reports for a
	// collection leaves out sweeping and cold caches, so the true share is somewhat higher.
	targetShare = 0.015

	// A longer cycle counts only for this long, so that a quiet hour is soon forgotten.
	longestCycle = 2 * second

	// The cost is the mean of about this many cycles. A collection that loses its CPU, as in
	// a throttled container, seems to take dozens of times as long as the others.
	costCycles = 32
)

// A cycle is what was measured in one, or an average of several.
type cycle struct {
	cost, length float64 // in nanoseconds
	allocated    float64 // in bytes
}

// A policy is all that is remembered between cycles. Its zero value has seen none.
type policy struct {
	average  cycle
	cycles   float64 // how many the average cost is of
	headroom uint64
}

// after returns the policy once another cycle has ended. The headroom is at most most.
func (p policy) after(latest cycle, most uint64) policy {
	if latest.length > longestCycle {
		latest.allocated *= longestCycle / latest.length
		latest.length = longestCycle
	}
	if p.cycles == 0 {
		p.average = latest
	}
	p.cycles = min(p.cycles+1, costCycles)
	// The rate must follow a change of load within a few cycles.
	p.average.allocated += (latest.allocated - p.average.allocated) / 2
	p.average.length += (latest.length - p.average.length) / 2
	p.average.cost += (latest.cost - p.average.cost) / p.cycles

	rate := p.average.allocated / max(p.average.length, 1)
	wanted := uint64(min(rate*p.average.cost/targetShare, float64(most)))

	// Small changes are ignored, since each has memory given to the system and taken again.
	switch {
	case wanted > p.headroom+p.headroom/4 || wanted == most:
		p.headroom = wanted
	case wanted < p.headroom/2:
		// A fall is first seen in a low sample, so the next would often undo a part of it.
		p.headroom = wanted + wanted/4
	}
	return p
}

// lifetime returns how many nanoseconds the headroom may go unused before the load is taken to
// be over. That is four times what a cycle should last, and a second outlasts a pause in a load.
func (p policy) lifetime() int64 {
	return max(second, int64(4*p.average.cost/targetShare))
}
