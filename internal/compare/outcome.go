package compare

import (
	"fmt"
	"math"

	"golang.org/x/perf/benchmath"
)

// The outcomes of a Metric.
const (
	Lower        = "lower"
	Higher       = "higher"
	Same         = "same"
	Inconclusive = "inconclusive"
)

// An interval that includes 1 shows that there is no difference only if it also lies
// within this much of 1. Less would not do: a ratio 2.4% from 1, with layoutAllowance
// to each side, would then stay inconclusive for any number of rounds.
const sameWithin = 0.05

// A spread is the median of some ratios, and how far chance lets its interval reach
// to each side, as logarithms.
type spread struct{ median, below, above float64 }

func spreadOf(ratios []float64) spread {
	s := benchmath.AssumeNothing.Summary(benchmath.NewSample(ratios, &benchmath.DefaultThresholds), confidence)
	return spread{s.Center, math.Log(s.Center / s.Lo), math.Log(s.Hi / s.Center)}
}

// interval adds an allowance to chance. They are independent, so their squares add.
func (s spread) interval(allowance float64) (low, high float64) {
	return s.median / math.Exp(math.Hypot(s.below, allowance)), s.median * math.Exp(math.Hypot(s.above, allowance))
}

func outcomeOf(low, high float64) string {
	switch {
	case high < 1:
		return Lower
	case low > 1:
		return Higher
	case 1-sameWithin <= low && high <= 1+sameWithin:
		return Same
	default:
		return Inconclusive
	}
}

// roundsToTell estimates how many rounds in all would give another outcome than
// Inconclusive, if the median holds. Chance shrinks with the square root of the rounds.
func (s spread) roundsToTell(done int, allowance float64) int {
	for rounds := done + 1; ; rounds += 1 + rounds/10 {
		shrink := math.Sqrt(float64(done) / float64(rounds))
		narrower := spread{s.median, shrink * s.below, shrink * s.above}
		if outcomeOf(narrower.interval(allowance)) != Inconclusive || rounds > 1e6 {
			return rounds
		}
	}
}

// Summary says what a metric shows, in a few words.
func (m *Metric) Summary() string {
	outcome := outcomeOf(m.Low, m.High)
	if outcome == Same {
		return "no difference, within " + m.reach()
	}
	return outcome
}

// reach writes the furthest that an interval gets from 1, rounded up.
func (m *Metric) reach() string {
	return fmt.Sprintf("%.0f%%", math.Ceil(100*max(1-m.Low, m.High-1)))
}
