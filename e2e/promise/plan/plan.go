//go:build linux

// Package plan makes a program's plan from a seed, and carries it out. A plan starts waves of
// goroutines, which wait while it collects, allocates and sleeps, and which note each move of their stacks.
//
// Stock Go makes the same moves in every run of a plan, since one thing happens at a time. All the waiters
// are parked when a step begins, and they are woken to look at their stacks when it has ended.
package plan

import (
	"math/rand/v2"
	"slices"
	"time"
)

// An Action is what a step does.
type Action string

// These are all the actions.
const (
	Start   Action = "start"   // Start a wave.
	Descend Action = "descend" // A wave's waiters go deeper by many small frames, and come back.
	Leap    Action = "leap"    // They do so by one large frame, for which Go may double a stack many times at once.
	End     Action = "end"     // They exit.
	Collect Action = "collect" // Run one collection.
	Fill    Action = "fill"    // Use much memory, which may be the pages that stacks have left, and collect it.
	Churn   Action = "churn"   // Make garbage, and let Go decide when to collect.
	Sleep   Action = "sleep"   // Do nothing for SleepTime.
)

// SleepTime is long enough for packing to act, which takes a second or two.
const SleepTime = 2500 * time.Millisecond

// A Plan is a program.
type Plan struct {
	Procs     int
	BudgetMiB int // for PRESIZE, or 0 for the default
	Waves     []Wave
	Steps     []Step
}

// A Wave is goroutines that come from one go statement, and all do the same.
type Wave struct {
	Site int
	// Before the waiters, so many goroutines run one by one, and teach presize the depth of their site.
	Teachers, TeacherKiB int
	// Each waiter first goes to PeakKiB, and then waits at WaitKiB.
	Waiters, PeakKiB, WaitKiB int
}

// A Step is one action, with what that needs.
type Step struct {
	Action Action
	Wave   int `json:",omitempty"`
	KiB    int `json:",omitempty"`
}

// Has reports whether some step has the action.
func (p Plan) Has(action Action) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Action == action })
}

const (
	// With more, their own records could fill Go's smallest heap, and so start a collection.
	mostWaitersInWave = 400
	mostWavesAtOnce   = 3
)

// New returns the plan for a seed. Any six seeds in a row have every mix of the traits that it begins with.
func New(seed int) Plan {
	collects, churns := seed%3 != 0, seed%3 == 2
	sleeps := seed%2 == 1

	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	g.Procs = g.oneOf(1, 2, 4)
	// The default budget is more than these programs use, so only a small one is ever spent.
	g.BudgetMiB = g.oneOf(0, 2, 2, 8)
	const waves = 6
	for i := range waves {
		if len(g.live) == mostWavesAtOnce {
			g.endWave()
		}
		g.startWave()
		if sleeps && i == 1 {
			g.add(Step{Action: Sleep})
		}
		for range g.IntN(5) {
			g.disturb(collects)
		}
		// Moves can't be compared once Go has chosen when to collect, so that comes last.
		if churns && i >= waves-2 {
			g.add(Step{Action: Churn, KiB: 32 << 10})
		}
		for len(g.live) > 0 && g.IntN(3) > 0 {
			g.endWave()
		}
	}
	return g.Plan
}

type generator struct {
	*rand.Rand
	Plan
	live []int // the waves that have started, and not ended
}

func (g *generator) add(s Step) { g.Steps = append(g.Steps, s) }

func (g *generator) oneOf(choices ...int) int { return choices[g.IntN(len(choices))] }

// stackKiB returns a size of stack. The largest is more than presize learns.
func (g *generator) stackKiB() int { return g.oneOf(4, 8, 16, 32, 64, 128, 256, 512) }

// depthIn returns a depth that uses most of a stack. Whether the rest is resident is a matter of luck.
func depthIn(stackKiB int) int { return stackKiB*7/8 - 1 }

func (g *generator) startWave() {
	stackKiB := g.stackKiB()
	w := Wave{
		Site:    g.IntN(len(sites)),
		Waiters: min(g.oneOf(12<<10, 20<<10)/stackKiB, mostWaitersInWave),
		PeakKiB: depthIn(stackKiB),
	}
	// Go never shrinks the stack of the first kind of waiter, and does so once for the second.
	w.WaitKiB = g.oneOf(w.PeakKiB-roomKiB, w.PeakKiB/6, g.IntN(w.PeakKiB-roomKiB+1), 0, 0)
	switch g.IntN(3) {
	case 0:
		w.Teachers, w.TeacherKiB = 100, w.PeakKiB
	case 1:
		// These waiters are given far more than they need.
		w.Teachers, w.TeacherKiB = 100, depthIn(g.oneOf(32, 64, 256))
		w.Waiters, w.PeakKiB, w.WaitKiB = mostWaitersInWave, roomKiB, 0
	}
	g.add(Step{Action: Start, Wave: len(g.Waves)})
	g.live = append(g.live, len(g.Waves))
	g.Waves = append(g.Waves, w)
}

func (g *generator) endWave() {
	i := g.IntN(len(g.live))
	g.add(Step{Action: End, Wave: g.live[i]})
	g.live = slices.Delete(g.live, i, i+1)
}

// disturb adds a step that may move the waiters.
func (g *generator) disturb(collects bool) {
	wave := g.live[g.IntN(len(g.live))]
	switch kind := g.IntN(8); {
	case collects && kind < 4:
		g.add(Step{Action: Collect})
	case collects && kind == 4:
		g.add(Step{Action: Fill, KiB: g.oneOf(8<<10, 24<<10)})
	case kind == 5:
		g.add(Step{Action: Leap, Wave: wave})
	default:
		g.add(Step{Action: Descend, Wave: wave, KiB: 1 + g.IntN(g.Waves[wave].PeakKiB+8)})
	}
}
