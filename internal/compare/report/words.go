package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
)

// partialNotice returns "" for a comparison that ran to its end.
func partialNotice(r *compare.Result) string {
	if r.Partial == nil {
		return ""
	}
	text := "Partial result: " + r.Partial.Cause + ". Only the rounds that finished are here."
	if len(r.Sweep) > 0 {
		text += " The parameter got as far as " + r.Sweep[len(r.Sweep)-1].Name + "."
	}
	return text
}

// remarks returns what is said right after the conclusion.
func remarks(r *compare.Result) []string {
	all := slices.Concat(r.EnvConclusions, []string{r.Recommendation}, r.Warnings)
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

func method(r *compare.Result) string {
	cpus := render.Counted(int64(r.CPUs), "CPU")
	if !r.Confined {
		cpus = fmt.Sprintf("any CPUs, with GOMAXPROCS=%d", r.CPUs)
	}
	stock := r.Stock()
	rounds := render.Counted(int64(len(stock.Samples(compare.CPU))), "round")
	text := fmt.Sprintf("Everything was measured with the arms in turn, interleaved, on %s, in %s.", cpus, rounds)
	if r.CPUMethod == compare.Together {
		text = fmt.Sprintf("CPU time and memory were measured with the arms running together on %s, in %s.",
			cpus, rounds)
		if timed := cmp.Or(len(stock.Samples(compare.Wall)), len(stock.Samples(compare.Throughput))); timed > 0 {
			text += fmt.Sprintf(" Wall time, throughput and latency were measured in turn, interleaved, in %d.", timed)
		}
	}
	if len(r.Inherited) > 0 {
		text += fmt.Sprintf(" Every arm had %v from your environment, except where its name says otherwise.",
			r.Inherited)
	}
	if !r.Rated() {
		return text
	}
	return text + fmt.Sprintf(" Stock's figures are medians of the rounds. The others are median ratios "+
		"to stock, with %.0f%% intervals that allow for the luck of code layout.", 100*r.Confidence)
}

func tried(t *compare.Tuning) string {
	if len(t.Tried) == 0 {
		return cmp.Or(t.Untried, "A recorded run showed no cost that another setting could lower.")
	}
	return strings.TrimSpace("Tried in earlier rounds: " + strings.Join(t.Tried, "; ") + ". " + t.Untried)
}
