package compare

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

const (
	confidence = 0.95

	// FewestRounds is the least that gives a median an interval of that confidence.
	FewestRounds = 6

	// Any change to a binary moves its code across cache lines, which alone changes
	// its speed by a percent or two, the same way in every round. No number of
	// rounds averages that out, so every interval but a count's allows for it.
	layoutAllowance = 0.024

	// Rounds stop once chance is a smaller part of the interval than that.
	precise = 0.012

	// An interval this wide would hide most gains.
	tooWide = 0.15

	// Settings this close in CPU time or memory are as good as each other.
	nearEnough = 0.03
)

// A reading is one run of one arm. Zero is for what was not measured.
type reading [Quantities]float64

// A round has a reading for each arm. Ratios are taken within one, and never across.
type round []reading

// spread returns the median of some ratios, and how far its interval reaches to
// each side, as logarithms.
func spread(ratios []float64) (median, below, above float64) {
	s := benchmath.AssumeNothing.Summary(benchmath.NewSample(ratios, &benchmath.DefaultThresholds), confidence)
	return s.Center, math.Log(s.Center / s.Lo), math.Log(s.Hi / s.Center)
}

func ratiosOf(rounds []round, arm int, q Quantity) (ratios, samples []float64) {
	for _, r := range rounds {
		if r[0][q] > 0 && r[arm][q] > 0 {
			ratios, samples = append(ratios, r[arm][q]/r[0][q]), append(samples, r[arm][q])
		}
	}
	return ratios, samples
}

func metricOf(rounds []round, arm int, q Quantity) *Metric {
	ratios, samples := ratiosOf(rounds, arm, q)
	if len(ratios) < FewestRounds {
		return nil
	}
	allowance := layoutAllowance
	if arm == 0 || q == Allocations {
		allowance = 0
	}
	median, below, above := spread(ratios)
	m := &Metric{
		Ratio:   median,
		Low:     median / math.Exp(math.Hypot(below, allowance)),
		High:    median * math.Exp(math.Hypot(above, allowance)),
		Verdict: NoDifference,
		Samples: samples,
	}
	m.Median, _, _ = spread(slices.Clone(samples))
	if m.High < 1 {
		m.Verdict = Lower
	} else if m.Low > 1 {
		m.Verdict = Higher
	}
	return m
}

// settled reports whether more rounds would add little.
func settled(rounds []round, q Quantity) bool {
	for arm := range rounds[0] {
		ratios, _ := ratiosOf(rounds, arm, q)
		if len(ratios) < FewestRounds {
			return false
		}
		// A large effect needs less precision.
		if median, below, above := spread(ratios); max(below, above) > max(precise, math.Abs(math.Log(median))/8) {
			return false
		}
	}
	return true
}

// A series is the rounds of one piece of work.
type series struct{ together, inTurn []round }

func (s series) compare(name string, arms []Arm) Comparison {
	c := Comparison{Name: name}
	for i, arm := range arms {
		result := ArmResult{Name: arm.Name}
		for q := range Quantities {
			rounds := s.inTurn
			if q < Wall && len(s.together) > 0 {
				rounds = s.together
			}
			*result.field(q) = metricOf(rounds, i, q)
		}
		c.Arms = append(c.Arms, result)
	}
	return c
}

func (r *Result) conclude() {
	r.Reliable = true
	for _, c := range append([]Comparison{r.Comparison}, r.Sweep...) {
		if control := c.Arms[1].CPU; control.Verdict != NoDifference {
			r.Reliable = false
			r.Warnings = append(r.Warnings, fmt.Sprintf(
				"This run is unreliable: the control is stock's own binary, yet it took %.3f of its CPU time. Check that the work is fixed, and that the arms share no file or lock.", control.Ratio))
			break
		}
	}
	for q := range Quantities {
		switch control := r.Arms[1].Metric(q); {
		case control == nil:
		case q != CPU && control.Verdict != NoDifference:
			r.Warnings = append(r.Warnings, q.String()+" is unreliable: the control strays from stock.")
		case (q == CPU || q == Wall || q == Throughput) && control.High-control.Low > tooWide:
			r.Warnings = append(r.Warnings, q.String()+" is noisy here. More -rounds would narrow its intervals.")
		}
	}

	cpu := r.Arms[2].CPU
	switch r.Conclusion = "In CPU time, presize makes " + NoDifference + "."; cpu.Verdict {
	case Lower:
		r.Conclusion = fmt.Sprintf("presize uses %.0f%% less CPU time than stock Go (%.0f%% to %.0f%%).", 100-100*cpu.Ratio, 100-100*cpu.High, 100-100*cpu.Low)
	case Higher:
		r.Conclusion = fmt.Sprintf("presize uses %.0f%% more CPU time than stock Go (%.0f%% to %.0f%%).", 100*cpu.Ratio-100, 100*cpu.Low-100, 100*cpu.High-100)
	}
}

// recommend picks the leanest of the arms that are about the fastest. In a tie the
// earlier arm wins, so presize's learnt sizes come before any fixed one.
func (r *Result) recommend() {
	gains := slices.DeleteFunc(slices.Clone(r.Arms[2:]), func(a ArmResult) bool { return a.CPU.Verdict != Lower })
	if len(gains) == 0 {
		r.Recommendation = "Keep stock Go: no setting saves a detectable amount of CPU time."
		return
	}
	least := func(q Quantity) {
		best := math.Inf(1)
		for _, a := range gains {
			if a.Metric(q) == nil {
				return
			}
			best = min(best, a.Metric(q).Ratio)
		}
		gains = slices.DeleteFunc(gains, func(a ArmResult) bool { return a.Metric(q).Ratio > best+nearEnough })
	}
	least(CPU)
	least(Memory)
	choice := gains[0]
	setting := "presize's learnt sizes"
	if choice.Name != Presize {
		setting = "-set " + choice.Name
	}
	r.Recommendation = fmt.Sprintf("Use %s: %.2f of stock's CPU time", setting, choice.CPU.Ratio)
	if choice.Memory != nil {
		r.Recommendation += fmt.Sprintf(" and %.2f of its peak memory", choice.Memory.Ratio)
	}
	r.Recommendation += ". No other setting is over 3 points faster, or as fast and over 3 points leaner."
}
