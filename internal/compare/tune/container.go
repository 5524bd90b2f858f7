package tune

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// This file is the policy for a container of a given size.

// highestPeak returns an option's memory in its worst round, since one is enough to have it killed.
func (t trial) highestPeak(o option) float64 { return slices.Max(t.arm(o).Memory.Samples) }

// cheapestIn returns the best of one build's options that fit a size, if any does.
func (t trial) cheapestIn(size int64, isStock bool) (best option, fits bool) {
	fitting := keep(t.options, func(o option) bool { return o.isStock == isStock && t.highestPeak(o) <= float64(size) })
	if len(fitting) == 0 {
		return option{}, false
	}
	return t.bestEnv(fitting), true
}

func (t trial) leanest() option {
	return slices.MinFunc(t.options, func(a, b option) int { return cmp.Compare(t.highestPeak(a), t.highestPeak(b)) })
}

// leadersIn returns the options that the advice for a size may name.
func (t trial) leadersIn(size int64) []option {
	// This also stands by, in case the others turn out not to fit.
	leaders := []option{t.leanest()}
	for _, isStock := range []bool{true, false} {
		if best, fits := t.cheapestIn(size, isStock); fits {
			leaders = append(leaders, best)
		}
	}
	return leaders
}

// forContainer returns the cheapest option that fits a size, and the advice on it.
func (a adviser) forContainer(size int64) (option, compare.Choice) {
	opening := "In a container of " + bytesize.Format(size)
	stock, stockFits := a.cheapestIn(size, true)
	sized, sizedFits := a.cheapestIn(size, false)
	switch {
	case !stockFits && !sizedFits:
		least := a.leanest()
		return plainPresize, compare.Choice{Advice: fmt.Sprintf("%s, nothing that was tried fits. The least that "+
			"would is %s, with %s, which takes %s.", opening, bytesize.Format(int64(a.highestPeak(least))),
			least.name(), a.cost(least))}
	case !stockFits:
		return sized, a.explain(choice{best: sized, stockIsTooLarge: true}, opening)
	case sizedFits && a.faster(sized, stock):
		return sized, a.explain(choice{best: sized, bestStock: stock}, opening)
	}
	inDoubt := sizedFits && a.ratio(sized, stock, compare.CPU).Outcome == compare.Inconclusive
	return stock, a.explain(choice{best: stock, bestStock: stock, inDoubt: inDoubt}, opening)
}
