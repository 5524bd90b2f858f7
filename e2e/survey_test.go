package e2e

import (
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

var surveyBehaviours = behaviourSet{
	"sleepers are packed, and their memory released, with no collection": func(p pair) {
		stock, sized := runBoth(p, scenario.Surveyed, "PRESIZE=budget=1m")
		p.equal("collections", sized.Collections, 0)
		p.between("bytes each asleep", sized.Asleep, 0, stock.Asleep/4)
		p.between("bytes of stacks once woken", sized.Woken, 0, stock.Woken+2*mib)
	},
	"a sleeper wakes on stock Go's size, and not on its lease": func(p pair) {
		stock, sized := runBoth(p, scenario.LeasesSurveyed, "PRESIZE=budget=8m")
		p.between("bytes of stacks once woken", sized.Woken, 0, stock.Woken+8*mib)
	},
	"the memory limit holds when they all wake": func(p pair) {
		r := runSized(p, scenario.WakeUnderLimit.With("-survey"))
		p.between("bytes after waking", r.Peak, r.Limit/2, r.Limit*103/100)
	},
	"the slots of large stacks don't count twice against it": func(p pair) {
		r := runSized(p, scenario.LargeUnderLimit, "PRESIZE=budget=0")
		p.equal("packed", r.Packed, 3000)
		// Two slots leave an eighth of a shared stack over, which is 3 MiB in all. The slots are 21 MiB.
		p.between("the heap's goal", r.GoalAsleep, r.GoalAwake-4*mib, r.GoalAwake+mib)
	},
	"a burst of messages costs one move out of a slot": func(p pair) {
		p.equal("wakings from a slot", runSized(p, scenario.WokenByBursts).Unpacked, 3*1000)
		p.equal("those of a slow burst", runSized(p, scenario.WokenByBursts.With("-gap 500ms")).Unpacked, 2*3*1000)
	},
	"those that are pinged in turn pass their stacks on": func(p pair) {
		// The 250 that wake in a second take 2 MiB of stacks.
		p.between("bytes faulted in", runSized(p, scenario.Pinged, "GOMAXPROCS=1").Swing, 0, cacheNoise)
	},
	"neither a survey nor a metric looks at those that have long been asleep": func(p pair) {
		for _, settings := range []string{"PRESIZE=pack=1", "PRESIZE=pack=0"} {
			p.between("visits with "+settings, runSized(p, scenario.FewAmongMany, settings).Visits, 100, 120)
		}
	},
	"packing takes no more spans where none can be freed": func(p pair) {
		r := runSized(p, scenario.Pinned, "GOMAXPROCS=1", "PRESIZE=budget=0")
		p.between("bytes asleep", r.Asleep, 0, r.Awake+64*kib)
	},
	"sparse stacks are tidied": func(p pair) {
		p.between("bytes each", runSized(p, scenario.MostLeave, "GOMAXPROCS=1").BytesEach, 0, kib)
	},
	"those that wake among others who then exit are gathered again": func(p pair) {
		stock, sized := runBoth(p, scenario.Scattered, "GOMAXPROCS=1")
		// A span is sparse only once it is half empty.
		p.between("bytes of stacks", sized.Stacks, 0, 2*stock.Stacks)
	},
	"a metric counts those that are not packed": func(p pair) {
		r := runSized(p, scenario.NotPacked)
		p.equal("at first", r.Fresh, 0)
		p.equal("after a survey", r.Surveyed, 10)
		r = runSized(p, scenario.NotPacked, "PRESIZE=pack=0")
		p.equal("with pack=0", r.Surveyed, 110)
		p.equal("once most have woken", r.Woken, 10)
	},
}

func TestSurveys(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(surveyBehaviours)
		})
	}
}

func TestAQuietProgramIsPackedWithoutBeingAsked(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the real clock")
	}
	t.Parallel()
	r := runSized(fullest.buildPair(t, scenarios, nil), scenario.Quiet)
	if r.PlannedForFew || !r.PlannedForMany || r.Packed < 10005 || r.Collections != 0 {
		t.Errorf("got %+v, want no survey for a few, all of many packed, and no collection", r)
	}
}
