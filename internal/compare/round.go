package compare

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A reading is one arm's run of one step. Zero is for what was not measured.
type reading [Quantities + 1]float64

// underLoad is where a reading has a server's CPU time while its load ran. That is in no result.
const underLoad = Quantities

// A round has a reading for each arm.
type round []reading

// round returns a round of each step. Its number changes which arm goes first.
func (r *run) round(ctx context.Context, number int, method string) ([]round, error) {
	var rounds []round
	for _, s := range r.steps {
		var readings round
		var err error
		switch {
		case method == InTurn:
			readings, err = r.inTurn(ctx, s, number)
		case r.Load != "":
			readings, err = r.inPairs(ctx, s, number)
		default:
			readings, err = r.atOnce(ctx, s, number, r.Arms...)
		}
		if err != nil {
			return nil, err
		}
		r.raiseToGoals(s, readings)
		rounds = append(rounds, readings)
	}
	return rounds, nil
}

func (r *run) inTurn(ctx context.Context, s step, number int) (round, error) {
	readings := make(round, len(r.Arms))
	for n := range r.Arms {
		i := (n + number) % len(r.Arms)
		alone, err := r.atOnce(ctx, s, number, r.Arms[i])
		if err != nil {
			return nil, err
		}
		readings[i] = alone[0]
	}
	return readings, nil
}

// inPairs runs each arm beside a run of stock, and nothing else.
//
// Servers take turns on a CPU every few microseconds, and those that have the same code
// warm its caches and predictors for each other. Beside both stock and the control, a
// third arm can seem 6% slower than it is. In a pair, neither has such a friend.
func (r *run) inPairs(ctx context.Context, s step, number int) (round, error) {
	readings := make(round, len(r.Arms))
	for i := controlArm; i < len(r.Arms); i++ {
		pair, err := r.atOnce(ctx, s, number, *r.Stock(), r.Arms[i])
		if err != nil {
			return nil, err
		}
		stock, other := pair[0], pair[1]
		if i == controlArm {
			readings[stockArm] = stock
		} else if stock[CPU] > 0 {
			// A round has one reading of stock, so this keeps the ratio that the pair had.
			other[CPU] *= readings[stockArm][CPU] / stock[CPU]
		}
		readings[i] = other
	}
	return readings, nil
}

// atOnce runs some arms at the same moment. The first to fail stops the others.
func (r *run) atOnce(ctx context.Context, s step, number int, arms ...Arm) (round, error) {
	group, ctx := errgroup.WithContext(ctx)
	readings, ready := make(round, len(arms)), newBarrier(len(arms))
	for n := range arms {
		i := (n + number) % len(arms)
		group.Go(func() (err error) {
			readings[i], err = r.perform(ctx, s, arms[i], ready)
			return err
		})
	}
	err := group.Wait()
	r.tidy()
	return readings, err
}

// sum takes the rounds of several steps as one piece of work. Steps are calibrated
// to take about as long as each other, so none outweighs the rest.
func sum(steps []round) round {
	if len(steps) == 1 {
		return steps[0]
	}
	totals := make(round, len(steps[0]))
	for _, step := range steps {
		for arm, one := range step {
			total := &totals[arm]
			total[CPU] += one[CPU]
			total[Wall] += one[Wall]
			total[Allocations] += one[Allocations]
			total[Memory] = max(total[Memory], one[Memory])
		}
	}
	return totals
}

// A barrier holds back the load on every server until all are ready. A nil one holds nothing back.
type barrier struct{ arms sync.WaitGroup }

func newBarrier(arms int) *barrier {
	b := new(barrier)
	b.arms.Add(arms)
	return b
}

func (b *barrier) pass() {
	if b != nil {
		b.arms.Done()
		b.arms.Wait()
	}
}
