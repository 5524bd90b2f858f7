package compare

import (
	"fmt"
	"math"
	"slices"
)

// Settings this close in CPU time or memory are as good as each other.
const nearEnough = 0.03

// recommend picks the leanest of the arms that are about the fastest. In a tie the
// earlier arm wins, so presize's learnt sizes come before any fixed one.
func (r *Result) recommend() {
	// An arm with variables differs in more than its settings.
	swept := slices.DeleteFunc(slices.Clone(r.Arms[presizeArm:]), func(a ArmResult) bool { return len(a.Env) > 0 })
	gains := slices.DeleteFunc(slices.Clone(swept), func(a ArmResult) bool { return a.CPU.Outcome != Lower })
	if len(gains) == 0 && anyInconclusive(swept) {
		r.Recommendation = "No setting has shown a gain, but not all have been ruled out: try more -rounds."
		return
	}
	if len(gains) == 0 {
		r.Recommendation = "Keep stock Go: no setting saves a detectable amount of CPU time."
		return
	}
	choice := nearBest(nearBest(gains, CPU), Memory)[0]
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

func anyInconclusive(arms []ArmResult) bool {
	return slices.ContainsFunc(arms, func(a ArmResult) bool { return a.CPU.Outcome == Inconclusive })
}

// nearBest keeps the arms that are near the lowest in a quantity, or all if it was not measured.
func nearBest(arms []ArmResult, q Quantity) []ArmResult {
	best := math.Inf(1)
	for _, a := range arms {
		if a.Metric(q) == nil {
			return arms
		}
		best = min(best, a.Metric(q).Ratio)
	}
	return slices.DeleteFunc(arms, func(a ArmResult) bool { return a.Metric(q).Ratio > best+nearEnough })
}
