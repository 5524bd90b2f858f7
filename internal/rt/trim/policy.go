package trim

const (
	second = 1_000_000_000

	// quietTime outlasts the pauses of most loads, and leaves time to be done within half a minute.
	quietTime = 20 * second

	// What comes again within this time is taken to be periodic. Go itself collects this often.
	longestPeriod = 120 * second

	// Two bursts can be chance. From the third in a row, the load is periodic.
	periodicRepeats = 2

	// smallestBurst is twice Go's smallest heap goal. Less is not worth a collection.
	smallestBurst = 8 << 20
)

// trickle returns the activity that a quiet program may have, from pings and scrapes of its metrics.
func trickle(retained uint64) uint64 { return max(retained/32, smallestBurst/8) }

// A policy decides when to trim. Its zero value has seen nothing.
type policy struct {
	seen   uint64 // the activity until just after busyAt
	busyAt int64
	burst  uint64 // the activity since the last quiet

	lastBurstAt int64 // when it ended, or 0
	repeats     uint8 // bursts in a row that came within longestPeriod of the one before
	isOwed      bool  // the last burst has not been trimmed
}

func (p *policy) isBurst(retained uint64) bool {
	return p.burst >= max(retained/4, smallestBurst) && retained >= smallestBurst
}

// observe is given all the activity so far, and reports whether to trim now.
func (p *policy) observe(now int64, activity, retained uint64) bool {
	if now-p.busyAt >= quietTime && p.burst != 0 {
		p.endActivity(retained)
	}
	if activity-p.seen > trickle(retained) {
		p.busyAt = now
	}
	// The end of a burst must not use up the trickle that may follow it.
	const tail = 2 * second
	if now-p.busyAt < tail {
		p.burst += activity - p.seen
		p.seen = activity
	}
	if !p.isOwed || p.burst != 0 || now < p.due(retained) {
		return false
	}
	p.isOwed = false
	return true
}

// endActivity runs once the program has been quiet for long enough.
func (p *policy) endActivity(retained uint64) {
	if p.isBurst(retained) {
		if p.lastBurstAt != 0 && p.busyAt-p.lastBurstAt < longestPeriod {
			p.repeats = min(p.repeats+1, periodicRepeats)
		} else {
			p.repeats = 0
		}
		p.lastBurstAt, p.isOwed = p.busyAt, true
	}
	p.burst = 0
}

// due returns when observe must next be called, or 0 if only more activity can change anything.
func (p *policy) due(retained uint64) int64 {
	switch {
	case p.burst != 0 && (p.isOwed || p.isBurst(retained)):
		return p.busyAt + quietTime
	case !p.isOwed:
		return 0
	case p.repeats == periodicRepeats:
		return p.lastBurstAt + longestPeriod
	}
	return p.lastBurstAt + quietTime
}
