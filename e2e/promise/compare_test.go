//go:build linux

package promise

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/presize-dev/presize/e2e/promise/plan"
)

// These are the ways to break the promise that a comparison tells apart.
var (
	errMoves       = errors.New("stacks moved where stock Go's did not")
	errMemory      = errors.New("too much memory")
	errCollections = errors.New("another count of collections")
)

// A comparison is the results of one plan, in stock Go and with presize.
type comparison struct {
	plan.Plan
	stock, sized plan.Result
}

func (c comparison) check(budget int) error {
	return errors.Join(c.checkMoves(), c.checkMemory(budget), c.checkCollections())
}

// repeatableSteps returns how many of the first steps have the same moves in every run of stock Go.
func (c comparison) repeatableSteps() int {
	for i, step := range c.Steps {
		if step.Action == plan.Churn {
			return i
		}
		if isNearChange(c.stock.Steps[i]) {
			return i + 1
		}
	}
	return len(c.Steps)
}

// isNearChange reports whether another run might have chosen another size for new stacks. Go rounds the mean
// stack and its guard up to a power of two. The runtime's own goroutines count in the mean, and a collection
// may find a few more or fewer of them, or find them deeper.
func isNearChange(o plan.Outcome) bool {
	const guard, smallestStack, goroutines, bytes = 928, 2 * kib, 2, 2 * kib
	if o.Collections == 0 {
		return false
	}
	class := func(mean int) int { return bits.Len(uint(max(mean+guard, smallestStack) - 1)) }
	low, high := max(o.StackBytes-bytes, 0)/(o.Goroutines+goroutines), (o.StackBytes+bytes)/(o.Goroutines-goroutines)
	return class(low) != class(high)
}

// checkMoves has no margin. In each step, each waiter may move at most as often as it did in stock Go.
func (c comparison) checkMoves() error {
	var first string
	moved := map[[2]int]bool{}
	for i, step := range c.Steps[:c.repeatableSteps()] {
		for wave, stockMoves := range c.stock.Steps[i].Moves {
			for waiter, got := range c.sized.Steps[i].Moves[wave] {
				if want := stockMoves[waiter]; got > want {
					moved[[2]int{wave, waiter}] = true
					first = cmp.Or(first, fmt.Sprintf("%d moves against %d in step %d %+v, by waiter %d of %+v",
						got, want, i, step, waiter, c.Waves[wave]))
				}
			}
		}
	}
	if len(moved) > 0 {
		return fmt.Errorf("%w: those of %d waiters, and first %s", errMoves, len(moved), first)
	}
	return nil
}

// unmoved returns the waves that stock Go left alone in each step, and will in any run.
func (c comparison) unmoved() [][]bool {
	unmoved := make([][]bool, c.repeatableSteps())
	for i := range unmoved {
		for _, moves := range c.stock.Steps[i].Moves {
			unmoved[i] = append(unmoved[i], slices.Max(moves) == 0)
		}
	}
	return unmoved
}

func (c comparison) checkMemory(budget int) error {
	got, stock := c.sized.Peak.Resident, c.stock.Peak.Resident
	if most := mostResident(stock, budget); got > most {
		return fmt.Errorf("%w: a peak of %s against %s, where a budget of %s allows %s",
			errMemory, inMiB(got), inMiB(stock), inMiB(budget), inMiB(most))
	}
	return nil
}

// checkCollections has no margin where the plan asks for each collection, or for none.
//
// Where Go decides, the interval is the live heap and the stacks in use, or Go's smallest heap. What the
// runtime itself keeps on the heap differs by some tens of KiB, which is a hundredth of the shortest
// interval. Over the ten or so intervals of a step, that can move one collection across its end.
func (c comparison) checkCollections() error {
	for i, step := range c.Steps {
		margin := 0
		if step.Action == plan.Churn {
			margin = 1
		}
		got, want := c.sized.Steps[i].Collections, c.stock.Steps[i].Collections
		if got < want-margin || got > want+margin {
			return fmt.Errorf("%w: %d against %d, in step %d %+v", errCollections, got, want, i, step)
		}
	}
	return nil
}

func countMoves(r plan.Result) (count int) {
	for _, outcome := range r.Steps {
		for _, moves := range slices.Concat(outcome.Moves...) {
			count += int(moves)
		}
	}
	return count
}
