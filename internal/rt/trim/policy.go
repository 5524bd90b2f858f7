package trim

const (
	second = 1_000_000_000

	// quietTime outlasts the pauses of most loads, and leaves time to be done within half a minute.
	quietTime = 20 * second

	// After a pause this long, stock Go has collected several times and given the memory back too.
	longestPause = 600 * second

	// smallestBurst is twice Go's smallest heap goal. Less is not worth a collection.
	smallestBurst = 8 << 20
)

// trickle returns the activity that a quiet program may have, from pings and scrapes of its metrics.
func trickle(retained uint64) uint64 { return max(retained/32, smallestBurst/8) }

// A policy decides when to trim. Its zero value has seen nothing.
type policy struct {
	seen    uint64 // the activity until just after busyAt
	busyAt  int64
	burst   uint64 // the activity since the last quiet
	beganAt int64  // that activity

	lastBurstAt int64  // when it ended
	isOwed      bool   // it has not been trimmed
	leftByTrim  uint64 // what was retained once it had been, or 0
	patience    int64  // how long a quiet must last to be trimmed, if that is more than quietTime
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
		if p.burst == 0 {
			p.beganAt = now
		}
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
		if wasInVain := p.leftByTrim != 0 && retained > p.leftByTrim+smallestBurst/2; wasInVain {
			p.patience = patienceAfter(p.beganAt - p.lastBurstAt)
		}
		p.lastBurstAt, p.isOwed, p.leftByTrim = p.busyAt, true, 0
	}
	p.burst = 0
}

// patienceAfter is given a pause in which memory was given back, only to be faulted in again.
// No pause like it is to be trimmed again.
func patienceAfter(pause int64) int64 {
	if pause > longestPause {
		return 0
	}
	return 2 * pause
}

// due returns when observe must next be called, or 0 if only more activity can change anything.
func (p *policy) due(retained uint64) int64 {
	switch {
	case p.burst != 0 && (p.isOwed || p.isBurst(retained)):
		return p.busyAt + quietTime
	case !p.isOwed:
		return 0
	}
	return p.lastBurstAt + max(quietTime, p.patience)
}
