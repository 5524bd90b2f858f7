package e2e

import (
	"runtime"
	"testing"

	"github.com/presize-dev/presize/internal/e2e/scenario"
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
	"those that are pinged share a few stacks, until they are busy": func(p pair) {
		if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
			p.Skip("needs frame pointers")
		}
		r := runSized(p, scenario.Pinged, "GOMAXPROCS=1")
		p.between("the rise in bytes of stacks", r.Rise, -mib, mib)
		p.equal("packed", r.Packed, 5000)
		// That is the long sleep, and the seven that it earns.
		p.equal("wakings from a slot", r.Unpacked, 8*5000)
		p.equal("packed when busy", r.PackedWhenBusy, 0)
	},
	"a wait at another place is not packed at once": func(p pair) {
		r := runSized(p, scenario.Elsewhere)
		p.equal("packed at first", r.Before, 100)
		p.equal("packed in the next wait", r.After, 0)
	},
	"packing takes no more spans where none can be freed": func(p pair) {
		r := runSized(p, scenario.Pinned, "GOMAXPROCS=1", "PRESIZE=budget=0")
		p.between("bytes asleep", r.Asleep, 0, r.Awake+64*kib)
	},
	"sparse stacks are tidied": func(p pair) {
		p.between("bytes each", runSized(p, scenario.MostLeave, "GOMAXPROCS=1").BytesEach, 0, kib)
	},
	"a metric counts those that are not packed": func(p pair) {
		r := runSized(p, scenario.NotPacked)
		p.equal("at first", r.Fresh, 0)
		p.equal("before a survey", r.Overdue, 110)
		p.equal("after it", r.Surveyed, 10)
		p.equal("with pack=0", runSized(p, scenario.NotPacked, "PRESIZE=pack=0").Surveyed, 110)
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
	if r.OfFew != 0 || r.OfMany < 10005 || r.Collections != 0 {
		t.Errorf("got %+v, want none of a few packed, all of many, and no collection", r)
	}
}
