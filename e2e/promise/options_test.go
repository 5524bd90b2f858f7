//go:build linux

package promise

import (
	"sync"
	"testing"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/cases"
)

const withOptions = "pack=1,trim=1,maps=1"

// optionalCases wait for packing to act, and all run at once.
var optionalCases = map[string]func(*testing.T, pair){
	"a small pointer survives packing": func(t *testing.T, p pair) {
		// A busy machine may keep a survey from coming in time, so it gets several chances.
		for range 5 {
			if _, moves := mustRunBoth(t, p, pausing(t, cases.SmallPointer, pauseForPacking)); moves > 0 {
				return
			}
		}
		t.Error("nothing was packed, so this proves nothing")
	},
	"a burst of messages moves each worker once": func(t *testing.T, p pair) {
		if _, moves := mustRunBoth(t, p, pausing(t, cases.WakeBurst, pauseOfPing)); moves > cases.Workers {
			t.Errorf("%d workers were found moved %d times", cases.Workers, moves)
		}
	},
	"bursts of requests reuse their pages": sleepingCases["bursts of requests reuse their pages"],
}

// These hold as they do by default.
var casesThatStillHold = []string{
	"a small pointer survives on a large stack",
	"waves of stacks fit under ulimit",
	"a buffer takes the pages that a stack has left",
	"a map is refilled in place",
}

func TestCasesKeepTheirBoundsWithTheOptionalFeatures(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs another build of the runtime")
	}
	t.Parallel()
	var sleepers sync.WaitGroup
	defer sleepers.Wait()
	p := buildPair(t, e2e.Toolchains[0], "-set", withOptions)
	for name, test := range optionalCases {
		sleepers.Go(func() { t.Run(name, func(t *testing.T) { test(t, p) }) })
	}
	for _, name := range casesThatStillHold {
		t.Run(name, func(t *testing.T) { busyCases[name](t, p) })
	}
	t.Run("a map that skips allocates no more often", func(t *testing.T) {
		for _, scenario := range []gauge.Scenario[cases.Allocations]{cases.MapOfTwoTables, cases.MapToClone} {
			if stock, sized := mustRunBoth(t, p, scenario); sized.Count > stock.Count || sized.Bytes == stock.Bytes {
				t.Errorf("got %+v, and in stock Go %+v", sized, stock)
			}
		}
	})
}
