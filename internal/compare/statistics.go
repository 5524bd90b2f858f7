package compare

import (
	"math"
	"slices"
)

const (
	confidence = 0.95

	// FewestRounds is the least that gives a median an interval of that confidence.
	FewestRounds = 6

	// Rounds stop once chance alone leaves 1.2% to each side, which is half of layoutAllowance.
	littleChance = 0.012
)

func ratiosOf(rounds []round, arm int, q Quantity) (ratios, samples []float64) {
	for _, r := range rounds {
		if r[stockArm][q] > 0 && r[arm][q] > 0 {
			ratios, samples = append(ratios, r[arm][q]/r[stockArm][q]), append(samples, r[arm][q])
		}
	}
	return ratios, samples
}

func newMetric(ratios, samples []float64, allowance float64) *Metric {
	s := spreadOf(ratios)
	m := &Metric{Ratio: s.median, Median: spreadOf(slices.Clone(samples)).median, Samples: samples}
	m.Low, m.High = s.interval(allowance)
	m.Outcome = outcomeOf(m.Low, m.High)
	if m.Outcome == Inconclusive {
		m.RoundsNeeded = s.roundsToTell(len(ratios), allowance)
	}
	return m
}

// Against returns an arm's ratio to another arm, round by round. It returns nil unless
// both have the quantity in as many rounds.
func (a *ArmResult) Against(base *ArmResult, q Quantity) *Metric {
	own, bases := a.Metric(q), base.Metric(q)
	if own == nil || bases == nil || len(own.Samples) != len(bases.Samples) {
		return nil
	}
	ratios := make([]float64, len(own.Samples))
	for i := range ratios {
		ratios[i] = own.Samples[i] / bases.Samples[i]
	}
	kin := otherBinary
	if a.Build == base.Build && a.binary == base.binary {
		kin = sameBinary
	}
	return newMetric(ratios, own.Samples, kin.allowance(q))
}

// precise reports whether more rounds would add little.
func precise(rounds []round, q Quantity) bool {
	for arm := range rounds[0] {
		ratios, _ := ratiosOf(rounds, arm, q)
		if len(ratios) < FewestRounds {
			return false
		}
		// A large effect needs less precision: an eighth of its size will do.
		s := spreadOf(ratios)
		if max(s.below, s.above) > max(littleChance, math.Abs(math.Log(s.median))/8) {
			return false
		}
	}
	return true
}

// conclusive reports whether the control, and every arm under test, has an outcome that rounds may stop at.
func conclusive(rounds []round, arms []Arm, q Quantity) bool {
	for arm := controlArm; arm < len(arms); arm++ {
		ratios, _ := ratiosOf(rounds, arm, q)
		if len(ratios) < FewestRounds {
			continue // it can't be measured yet, or at all
		}
		s := spreadOf(ratios)
		switch outcomeOf(s.interval(kinshipToStock(arms, arm).allowance(q))) {
		case Inconclusive:
			return false
		case Same:
			// The outcome is looked at after every round. A wide interval could wander
			// inside the bounds for one of them, and so hide a gain of 4 or 5%.
			if arm != controlArm && max(s.below, s.above) > layoutAllowance {
				return false
			}
		}
	}
	return true
}
