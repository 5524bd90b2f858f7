//go:build linux

package plan

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/usage"
)

// Input is what Run reads from standard input, as JSON.
type Input struct {
	Plan
	// Unmoved says, by step and then by wave, whose stacks are known to stay where they are.
	// Those waiters hold pointers through the step that a move would make fatal.
	Unmoved [][]bool
}

// Result is what a run has seen.
type Result struct {
	Steps []Outcome
	Peak  usage.Memory
}

// An Outcome is what happened in one step.
type Outcome struct {
	// Moves says how often each stack moved, by wave and then by waiter.
	Moves [][]byte
	// Collections is how many ended.
	Collections int
	// If any did, the last found so many goroutines, with so many bytes in use on their stacks.
	Goroutines, StackBytes int
}

// Run carries out a plan.
var Run = gauge.Define("plan", func() Result {
	var r run
	if err := json.NewDecoder(os.Stdin).Decode(&r.Input); err != nil {
		log.Fatal(err)
	}
	r.prepare()
	if r.Has(Collect) || r.Has(Fill) {
		leaveDeadGoroutines()
	}
	for i, step := range r.Steps {
		collections := gauge.Collections()
		r.act(i, step)
		// The waiters look at their stacks, and go on to wait for the next step.
		r.arrivals.Add(r.waiting)
		if step.Action == End {
			r.waiting -= r.Waves[step.Wave].Waiters
		}
		close(r.ended[i])
		r.settle()
		r.note(i, gauge.Collections()-collections)
	}
	return Result{r.outcomes, usage.Peak()}
})

type run struct {
	Input
	outcomes []Outcome
	ended    []chan struct{} // each is closed as its step ends
	waiting  int             // how many waiters there are
	arrivals sync.WaitGroup  // the goroutines that have yet to wait again, or to exit
}

// prepare makes all that the waiters write to, so that they need not allocate.
func (r *run) prepare() {
	r.outcomes = make([]Outcome, len(r.Steps))
	for i := range r.Steps {
		r.ended = append(r.ended, make(chan struct{}))
		for _, wave := range r.Waves {
			r.outcomes[i].Moves = append(r.outcomes[i].Moves, make([]byte, wave.Waiters))
		}
	}
}

// leaveDeadGoroutines makes sure that every waiter reuses one. Only those get the size of stack that the last
// collection chose, and it would be chance which did, since each P keeps up to 64 to itself.
func leaveDeadGoroutines() {
	var goroutines sync.WaitGroup
	allStarted := make(chan struct{})
	for range mostWavesAtOnce*mostWaitersInWave + 64*(runtime.GOMAXPROCS(0)+1) {
		goroutines.Go(func() { <-allStarted })
	}
	close(allStarted)
	goroutines.Wait()
}

// act does the main goroutine's part of a step.
func (r *run) act(i int, step Step) {
	switch step.Action {
	case Start:
		r.start(i, step.Wave)
	case Collect:
		runtime.GC()
	case Fill:
		// Two collections in one step could move a stack and then put it back, unseen.
		percent := debug.SetGCPercent(-1)
		usage.Occupy(step.KiB << 10)
		runtime.GC()
		debug.SetGCPercent(percent)
	case Churn:
		// The first collection's moment would otherwise depend on the garbage that earlier steps have left.
		runtime.GC()
		usage.Churn(step.KiB << 10)
		runtime.GC()
	case Sleep:
		time.Sleep(SleepTime)
	}
}

// To presize a site is a go statement and the calls that led to it, so a wave's teachers and
// its waiters are all started by one line.
var sites = [...]func(*waiter){
	func(w *waiter) { go w.live() },
	func(w *waiter) { go w.live() },
	func(w *waiter) { go w.live() },
}

func (r *run) start(step, wave int) {
	teachers, waiters := r.Waves[wave].Teachers, r.Waves[wave].Waiters
	for i := range teachers + waiters {
		r.arrivals.Add(1)
		sites[r.Waves[wave].Site](&waiter{run: r, firstStep: step, wave: wave, index: i - teachers})
		// Stacks that grew side by side would leave more or fewer small ones behind, by chance.
		r.arrivals.Wait()
	}
	r.waiting += waiters
	r.settle()
}

// settle returns once every waiter is parked. Go puts off shrinking one that is still on its way.
func (r *run) settle() {
	r.arrivals.Wait()
	gauge.AwaitOthers()
}

func (r *run) note(step, collections int) {
	outcome := &r.outcomes[step]
	outcome.Collections = collections
	if collections > 0 {
		outcome.Goroutines = gauge.Metric("/sched/goroutines:goroutines")
		outcome.StackBytes = gauge.Metric("/gc/scan/stack:bytes")
	}
}
