package e2e

import (
	"testing"

	"github.com/presize-dev/presize/e2e/headroom"
)

const (
	headroomScenarios = "./headroom/runner"
	withHeadroom      = "PRESIZE=heap=32m"

	// With a second P, a mark worker that loses its CPU lets any amount count as live, in
	// stock Go too. So a test of the goal runs on one.
	oneP = "GOMAXPROCS=1"
)

// On the stopped clock a collection costs 1 ms, so collecting takes 1.5% of the time with
// 66 MiB of headroom at 1,000 MiB a second, and with 17 MiB at 250.
var headroomBehaviours = behaviourSet{
	"a busy program takes all of it": func(p pair) {
		stock, sized := runBoth(p, headroom.Busy, withHeadroom, oneP)
		p.about("collections in 1,000 MiB", sized.Collections, 1000/32)
		// What is allocated during a collection counts as live, in stock Go too.
		p.between("the highest goal", sized.MostGoal, 32*mib, max(stock.MostGoal, 32*mib)+32*mib)
		p.between("the median goal", sized.MedianGoal, 32*mib, stock.MedianGoal+32*mib)
	},
	"a slower one takes what pays": func(p pair) {
		r := runSized(p, headroom.Busy.With("-rate 250"), withHeadroom, oneP)
		// A rise of under a quarter is ignored, so the headroom stops between 13 and 17 MiB.
		p.about("collections in 1,000 MiB", r.Collections, 1000/15)
	},
	"there is none if it doesn't pay, or isn't asked for": func(p pair) {
		want := runStock(p, headroom.Busy, oneP).Collections
		slow := runSized(p, headroom.Busy.With("-rate 10"), withHeadroom, oneP)
		p.about("collections at 10 MiB a second", slow.Collections, want)
		for _, settings := range []string{"PRESIZE=", "PRESIZE=heap=32m,off"} {
			p.about("collections with "+settings, runSized(p, headroom.Busy, settings, oneP).Collections, want)
		}
	},
	"a large heap is paced as in stock Go": func(p pair) {
		stock, sized := runBoth(p, headroom.Large, withHeadroom, oneP, "GOGC=10")
		p.about("collections", sized.Collections, stock.Collections)
	},
	"the memory limit and GOGC=off keep their meaning": func(p pair) {
		r := runSized(p, headroom.Setters, withHeadroom, oneP)
		p.between("the goal with no limit", r.Goal, 32*mib, 64*mib)
		p.between("the goal under a limit", r.GoalUnderLimit, 1, 20*mib)
		p.equal("collections with GOGC=off", r.CollectionsWhenOff, 0)
	},
	"a program that goes quiet gives it back": func(p pair) {
		r := runSized(p, headroom.Quiet, withHeadroom, oneP)
		p.about("the goal when busy", r.BusyGoal, 32*mib)
		p.between("the goal one collection later", r.QuietGoal, 1, 5*mib)
	},
	"garbage with finalizers or cleanups stays within SIZE": func(p pair) {
		// The runtime keeps spans and mark bits for each page of the heap, with or without records.
		const size, bookkeeping = 64 * mib, 2 * mib
		for _, c := range []struct{ flags, gogc string }{
			{"-record finalizer -size 512", "100"},
			{"-record finalizer -size 262144", "100"},
			{"-record cleanup -size 512", "100"},
			{"-record cleanup -size 262144", "100"},
			{"-record weak -size 512", "100"},
			// With a higher GOGC, a chain of finalizers makes stock Go's heap grow without end.
			{"-record chain -size 262144", "25"},
		} {
			stock, sized := runBoth(p, headroom.Records.With(c.flags), "PRESIZE=heap=64m", oneP, "GOGC="+c.gogc)
			p.between("peak bytes with "+c.flags, sized.PeakBytes, size/2, stock.PeakBytes+size+bookkeeping)
		}
	},
	"cleanups that are stopped cost none of it": func(p pair) {
		r := runSized(p, headroom.Records.With("-record cancelled"), withHeadroom, oneP)
		p.about("the median goal", r.MedianGoal, 32*mib)
	},
}

func TestHeadroom(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchainsIfWhole() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, headroomScenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(headroomBehaviours)
		})
	}
}

func TestHeadroomInACgroup(t *testing.T) {
	const limit, settings = 192 * mib, "PRESIZE=heap=1g"
	fullest.buildInCgroup(t, headroomScenarios, limit).check(behaviourSet{
		"it is a quarter of the limit at most": func(p pair) {
			p.about("the median goal", runSized(p, headroom.Busy, settings, oneP).MedianGoal, limit/4)
		},
		"what packing has saved comes out of it": func(p pair) {
			unpacked := runSized(p, headroom.Sleepers, settings+",pack=0", oneP)
			packed := runSized(p, headroom.Sleepers, settings, oneP)
			saved := unpacked.StackBytes - packed.StackBytes
			p.between("bytes saved", saved, 10*mib, 20*mib)
			p.equal("headroom with none packed", unpacked.Headroom, limit/4)
			p.about("headroom given up", unpacked.Headroom-packed.Headroom, saved)
		},
	})
}
