package tune

import (
	"fmt"
	"math"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/growth"
)

const (
	// A setting must save this much of the defaults' CPU time to be worth having. So a
	// cost with a smaller share is not worth trying a setting for.
	leastGain = 0.02

	// A leaner setting is preferred unless it is slower by more than this.
	nearEnough = 0.015

	// The slices setting, which a program can see.
	learnSlices = "slices=1"
)

// A group has candidates that do one job, so that at most one of them is of use. The
// one that may take the least memory is first.
type group = []string

// candidates returns the settings that could matter to a program. With no report, any could.
func candidates(r *growth.Report) []group {
	if r == nil {
		return []group{heapSizes(0), {largerStacks}, {learnSlices}}
	}
	var groups []group
	if r.Collector != nil && r.Collector.Share >= leastGain {
		groups = append(groups, heapSizes(r.Collector.LiveHeap))
	}
	if r.Stacks.Share >= leastGain {
		groups = append(groups, stackSettings(r))
	}
	if r.Slices.Share >= leastGain {
		groups = append(groups, group{learnSlices})
	}
	return groups
}

// heapSizes leaves out those that add no headroom, since Go already allows as much as is live.
// They run from twice Go's least goal to the most that a report would advise.
func heapSizes(live int64) (sizes group) {
	for mib := int64(8); mib <= 64; mib *= 2 {
		if mib<<20 > live {
			sizes = append(sizes, fmt.Sprintf("heap=%dm", mib))
		}
	}
	return sizes
}

// largerStacks lifts both limits of sizing at once, since a report doesn't say which of them was met.
const largerStacks = "maxstack=2m,budget=256m"

// stackSettings are for stacks that grow although sizing is on. Either sizing has met
// its limits, or the costliest site is too unsteady to learn, and a minimum may serve it.
func stackSettings(r *growth.Report) group {
	const largestMinimum = 64 << 10 // since every goroutine would hold it
	settings := group{largerStacks}
	if needed := r.Costliest(growth.Stack).Goroutines.Needed; 0 < needed && needed <= largestMinimum {
		settings = append(settings, fmt.Sprintf("minstack=%dk", needed>>10))
	}
	return settings
}

// pick joins the choice of each group. It returns "" if no candidate gains.
func pick(screened compare.Comparison, groups []group) string {
	var winners []string
	for _, g := range groups {
		winners = append(winners, pickOne(screened, g))
	}
	return join(winners...)
}

// pickOne returns the first candidate that gains, and is about as fast as any.
func pickOne(screened compare.Comparison, g group) string {
	ratios := make([]float64, len(g))
	best := math.Inf(1)
	for i, name := range g {
		ratios[i] = screened.Arm(name).Against(screened.Presize(), compare.CPU).Ratio
		best = min(best, ratios[i])
	}
	for i, name := range g {
		if ratios[i] <= min(best+nearEnough, 1-leastGain) {
			return name
		}
	}
	return ""
}
