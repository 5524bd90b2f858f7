package compare

import "time"

// How long rounds may go on for, beyond the fewest.
const (
	// These are spent in search of precision. They keep a comparison to about 20 s, and most of
	// that goes to CPU time, which the conclusion is on.
	togetherTime = 14 * time.Second
	inTurnTime   = 5 * time.Second

	// A server's rounds are long and noisy, so that much often leaves its CPU time
	// inconclusive. They then go on until it is not, for up to this long.
	serverLimit = 5 * time.Minute
)

// A phase is the rounds of one method, which go on until one quantity is known well enough.
type phase struct {
	method  string
	watched Quantity
	usual   time.Duration
	limit   time.Duration // past the usual time, while the outcome is inconclusive
	rounds  int           // if the user has fixed them
}

// phases returns the one that measures CPU time first.
func (s *Setup) phases() []phase {
	cpu := phase{method: Together, watched: CPU, usual: togetherTime, limit: s.Patience, rounds: s.Rounds}
	if s.Load != "" {
		cpu.limit = serverLimit
	}
	switch {
	case s.Serial:
		cpu.method, cpu.usual = InTurn, togetherTime+inTurnTime
		return []phase{cpu}
	case s.CPUOnly:
		return []phase{cpu}
	default:
		return []phase{cpu, {method: InTurn, watched: Wall, usual: inTurnTime, rounds: s.Rounds}}
	}
}

// mostRounds returns how many rounds there may be, if each takes so long.
func (p phase) mostRounds(each time.Duration) int {
	if p.rounds != 0 {
		return p.rounds
	}
	return roundsIn(max(p.usual, p.limit), each)
}

func roundsIn(span, each time.Duration) int {
	return max(FewestRounds, int(span/max(each, time.Millisecond)))
}

func (p phase) isOver(done []round, arms []Arm, each time.Duration) bool {
	switch {
	case len(done) >= p.mostRounds(each):
		return true
	case p.rounds != 0 || !conclusive(done, arms, p.watched):
		return false
	default:
		return len(done) >= roundsIn(p.usual, each) || precise(done, p.watched)
	}
}
