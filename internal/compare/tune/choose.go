package tune

import (
	"cmp"
	"slices"

	"github.com/presize-dev/presize/internal/compare"
)

// This file is the policy. The simpler of two options stands until the other is shown to
// be better: stock before presize, no variables before GOGC, and GOGC before mark or heap.

// A choice is the best of a trial's options.
type choice struct {
	best      option
	bestStock option // in as much memory

	// inDoubt says that the best is stock's only because presize's result is inconclusive.
	inDoubt bool

	stockIsTooLarge bool // for the container, so there is no bestStock
}

// atStocksMemory returns the trial without the options that take more memory than stock.
func (t trial) atStocksMemory() trial {
	t.options = keep(t.options, func(o option) bool { return t.fitsIn(o, plainStock) })
	return t
}

// choices returns the best at stock's memory, and the best with more. The second is nil
// unless more memory saves CPU time.
func (t trial) choices() (lean choice, roomy *choice) {
	within := t.atStocksMemory()
	lean = within.choose()
	lean.bestStock = within.bestStock()
	if c := t.choose(); !t.fitsIn(c.best, plainStock) && t.faster(c.best, lean.best) {
		roomy = &c
	}
	return lean, roomy
}

func (t trial) choose() choice {
	stock := t.bestStock()
	sized, ok := t.bestPresize()
	if !ok {
		return choice{best: stock, bestStock: stock}
	}
	rival := t.bestStockBeside(sized)
	if t.beats(sized, rival) && !t.faster(stock, sized) {
		return choice{best: sized, bestStock: rival}
	}
	cpu := t.ratio(sized, stock, compare.CPU)
	return choice{best: stock, bestStock: stock, inDoubt: cpu != nil && cpu.Outcome == compare.Inconclusive}
}

func (t trial) bestStock() option {
	return t.bestEnv(keep(t.options, func(o option) bool { return o.isStock }))
}

// bestStockBeside returns the best that stock Go can do in the memory that an option takes.
func (t trial) bestStockBeside(sized option) option {
	return t.bestEnv(keep(t.options, func(o option) bool { return o.isStock && (o.isPlain() || t.fitsIn(o, sized)) }))
}

// bestPresize reports false if the trial has no option of presize's to start from.
func (t trial) bestPresize() (best option, ok bool) {
	byGoal := keep(t.options, func(o option) bool { return !o.isStock && o.heap == "" && o.growth == "" })
	if len(byGoal) == 0 {
		return option{}, false
	}
	best = t.bestEnv(byGoal)
	if heaps := keep(t.options, func(o option) bool { return t.heapOutdoes(o, best) }); len(heaps) > 0 {
		best = t.preferred(heaps)
	}
	for _, o := range t.options {
		if o.growth != "" && o.collectsAs(best) && t.faster(o, best) {
			return o, true
		}
	}
	return best, true
}

// bestEnv chooses among options that differ only in their variables and in mark. A plain one comes first, if at all.
func (t trial) bestEnv(options []option) option {
	first := options[0]
	if !first.isPlain() {
		return t.preferred(options)
	}
	if gains := keep(options, func(o option) bool { return t.beats(o, first) }); len(gains) > 0 {
		return t.preferred(gains)
	}
	return first
}

// heapOutdoes reports whether an option is a heap setting that GOGC can't match. It must
// dominate presize's best GOGC, and be faster or leaner than every other on either build.
func (t trial) heapOutdoes(o, bestGOGC option) bool {
	if o.heap == "" || o.growth != "" || !t.dominates(o, bestGOGC) {
		return false
	}
	return !slices.ContainsFunc(t.options, func(other option) bool {
		return other.settings() == "" && !t.faster(o, other) && !t.leaner(o, other)
	})
}

// preferred returns the first of the leanest of the options that are about the fastest.
func (t trial) preferred(options []option) option {
	cpu := func(o option) float64 { return t.arm(o).CPU.Ratio }
	fastest := slices.MinFunc(options, func(a, b option) int { return cmp.Compare(cpu(a), cpu(b)) })
	fast := keep(options, func(o option) bool { return cpu(o) <= cpu(fastest)+nearEnough })
	best := fast[0]
	for _, o := range fast[1:] {
		if t.leaner(o, best) {
			best = o
		}
	}
	return best
}
