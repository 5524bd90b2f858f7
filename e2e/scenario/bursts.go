package scenario

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/presize-dev/presize/e2e/gauge"
)

// BurstsResult has the most stack memory, and the moves after the first burst.
type BurstsResult struct{ Peak, Moves int }

// These have 50,000 idle goroutines arrive between bursts of deep ones. In all but the first,
// both kinds come from one go statement.
var (
	Bursts = gauge.Define("bursts-go", func() BurstsResult {
		return bursts(func(f func()) { go f() }, func(f func()) { go f() })
	})
	BurstsThroughWaitGroup = burstsThrough("bursts-waitgroup", new(sync.WaitGroup).Go)
	BurstsThroughErrgroup  = burstsThrough("bursts-errgroup", new(wrappedGroup).inner)
	BurstsThroughWrappers  = burstsThrough("bursts-wrapped", new(wrappedGroup).outer)
)

func burstsThrough(name string, start func(func())) gauge.Scenario[BurstsResult] {
	return gauge.Define(name, func() BurstsResult { return bursts(start, start) })
}

func bursts(startDeep, startIdle func(func())) (r BurstsResult) {
	c := newCrowd()
	for round := range 50 {
		var moves atomic.Int64
		var wg sync.WaitGroup
		wg.Add(200)
		for range 200 {
			startDeep(func() {
				moves.Add(int64(gauge.Descend(deepKiB, nil)))
				wg.Done()
			})
		}
		r.Peak = max(r.Peak, gauge.StackBytes())
		wg.Wait()
		if round > 0 {
			r.Moves += int(moves.Load())
		}
		c.add(1000, startIdle)
		r.Peak = max(r.Peak, gauge.StackBytes())
	}
	return r
}

// A wrappedGroup is errgroup under three wrappers.
type wrappedGroup struct{ group errgroup.Group }

//go:noinline
func (w *wrappedGroup) inner(f func()) {
	w.group.Go(func() error { f(); return nil })
}

//go:noinline
func (w *wrappedGroup) middle(f func()) { w.inner(f) }

//go:noinline
func (w *wrappedGroup) outer(f func()) { w.middle(f) }
