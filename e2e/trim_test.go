package e2e

import (
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

var trimBehaviours = behaviourSet{
	"a quiet program collects once, and gives its garbage back": func(p pair) {
		r := runSized(p, scenario.Burst.With("-trims 1"))
		p.equal("trims", r.Trims, 1)
		// The last collection of the burst may have been under way.
		p.between("collections", r.Collections, 1, 2)
		p.equal("forced", r.Forced, 0)
		p.between("bytes", r.Quiet, 0, r.Busy/5)
	},
	"one that Go has never collected keeps its finalizers": func(p pair) {
		p.equal("collections", runSized(p, scenario.NeverCollected.With("-trims 1")).Collections, 0)
	},
	"a map shrinks after each peak, until it is reused": func(p pair) {
		for by, visited := range map[string]int{"delete": 0, "range": 200_000} {
			r := runSized(p, scenario.Drained.With("-by "+by))
			p.between(by+": bytes after the first peak", r.Left[0], 0, r.Full/20)
			p.between(by+": bytes after a later one", r.Left[1], 0, r.Full/20)
			p.about(by+": bytes once it is reused", r.Left[2], r.Full)
			p.equal(by+": visited", r.Visited, visited)
			p.equal(by+": intact", r.Intact, 200)
		}
	},
	"a map that is cleared keeps its size": func(p pair) {
		for _, by := range []string{"clear", "emptying"} {
			p.equal(by+": bytes", runSized(p, scenario.DrainedOnce.With("-by "+by)).Shrunk, 0)
		}
	},
	"a map regrows in one step, with a new seed": func(p pair) {
		r := runSized(p, scenario.Regrown)
		p.between("bytes allocated", r.Allocated, r.Full*9/10, r.Full*101/100)
		if r.SeedAfter == r.SeedBefore {
			p.Error("it has kept its seed")
		}
	},
	"a job that comes again is trimmed only once, whatever its period": func(p pair) {
		for _, period := range []string{"60s", "130s", "500s"} {
			p.equal("trims every "+period, runSized(p, scenario.Periodic.With("-period "+period)).Trims, 1)
		}
	},
	"no map shrinks in a test of allocations": func(p pair) {
		p.equal("bytes", runSized(p, scenario.Refilled).Shrunk, 0)
	},
	"a cache that evicts by range stops shrinking": func(p pair) {
		p.equal("bytes", runSized(p, scenario.Evicting).Shrunk, 0)
	},
	"a map that has yet to fill keeps its hint": func(p pair) {
		p.equal("bytes", runSized(p, scenario.Hinted).Shrunk, 0)
	},
	"a range sees a key once, though the map shrinks and is loaded again": func(p pair) {
		r := runSized(p, scenario.Reloaded)
		p.equal("keys seen twice", r.Twice, 0)
		p.between("bytes shrunk", r.Shrunk, mib, 16*mib)
	},
	"an iterator of reflect follows its element": func(p pair) {
		p.equal("value", runSized(p, scenario.Reflected).Value, -1)
	},
	"no map makes garbage that would never be collected": func(p pair) {
		p.equal("bytes", runSized(p, scenario.DrainedOnce, "GOGC=off").Shrunk, 0)
		p.between("with a limit", runSized(p, scenario.DrainedOnce, "GOGC=off", "GOMEMLIMIT=1GiB").Shrunk, mib, 16*mib)
	},
	"a range sees each NaN once while the map shrinks": func(p pair) {
		r := runSized(p, scenario.NaNs)
		p.equal("visited", r.Visited, 200)
		p.between("bytes shrunk", r.Shrunk, mib, 16*mib)
	},
}

func init() {
	for _, setting := range []string{"PRESIZE=trim=0", "PRESIZE=off", "GOGC=off"} {
		trimBehaviours["a quiet program is left alone with "+setting] = func(p pair) {
			p.equal("trims", runSized(p, scenario.Burst, setting).Trims, 0)
		}
	}
	for _, setting := range []string{"PRESIZE=trim=0", "PRESIZE=off"} {
		trimBehaviours["no map shrinks with "+setting] = func(p pair) {
			r := runSized(p, scenario.Drained, setting)
			p.about("bytes", r.Left[0], r.Full)
		}
	}
}

func TestTrim(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(trimBehaviours)
		})
	}
}

func TestNoMapShrinksIfTheHeapsGoalIsPastTheCgroup(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	p := fullest.buildInCgroup(t, scenarios, 160*mib)
	p.between("bytes with room", runSized(p, scenario.DrainedOnce).Shrunk, mib, 16*mib)
	p.equal("bytes with none", runSized(p, scenario.DrainedOnce, "GOGC=10000").Shrunk, 0)
}
