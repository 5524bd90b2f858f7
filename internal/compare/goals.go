package compare

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// A run may end before the heap has reached its goal, and then shows less memory than the program will come to
// take. So arms whose goal differs from stock's are run once more, with the collector's trace on. That would
// slow a run that is measured.

const (
	// FewestCollections is how many stock Go must make at its full size for the cost of one to be known.
	FewestCollections = 5

	// An arm that has made this many has been through a whole cycle at its full size.
	steadyCollections = 3

	// leastGoal is Go's, at GOGC=100.
	leastGoal = 4 << 20
)

// A heapTrace is what one run showed of an arm's heap.
type heapTrace struct {
	collections []collection
	peak        float64 // of resident memory

	file      *os.File // the program's standard error, while it runs
	warmBytes int64    // of that, when the warm-up had ended
}

// fullSize returns the collection that found most.
func (t *heapTrace) fullSize() (largest collection) {
	for _, c := range t.collections {
		if c.live+c.roots > largest.live+largest.roots {
			largest = c
		}
	}
	return largest
}

// countAt returns how many collections were made with over half as much live as one.
func (t *heapTrace) countAt(full collection) (count int) {
	for _, c := range t.collections {
		if c.isCounted && c.live+leastGoal > (full.live+leastGoal)/2 {
			count++
		}
	}
	return count
}

// goalAfter returns the heap's goal after a collection, under some variables.
func goalAfter(c collection, env Env) float64 {
	goal := math.Inf(1)
	if percent := float64(env.GCPercent()); percent >= 0 {
		goal = max(c.live+(c.live+c.roots)*percent/100, leastGoal*percent/100)
	}
	if limit, isSet := env.memoryLimit(); isSet {
		goal = min(goal, max(limit, c.live))
	}
	return goal
}

// steadyPeak returns the memory that an arm will come to take, or 0 if its runs show that themselves.
func steadyPeak(stock, arm *heapTrace, stockEnv, env Env) float64 {
	full := stock.fullSize()
	besideHeap := max(stock.peak-goalAfter(full, stockEnv), 0)
	if arm.countAt(full) >= steadyCollections {
		full = arm.fullSize()
		if !floatSetsGoal(full, env) {
			return 0
		}
	}
	return goalAfter(full.under(env), env) + besideHeap
}

// floatSetsGoal reports whether GOGC multiplies much garbage that was made during marking. That grows for some
// cycles, and is less while arms share a CPU, so even a run through whole cycles shows too little memory.
func floatSetsGoal(c collection, env Env) bool {
	_, hasLimit := env.memoryLimit()
	// A program may set a percent or a limit of its own, and its goal is then far from this one.
	followsEnv := c.goal > goalAfter(c, env)*3/4
	return c.floating >= leastGoal && followsEnv && !hasLimit
}

func (r *run) hasOwnGoal(arm Arm) bool {
	_, hasPercent := arm.Env.Lookup("GOGC")
	_, hasLimit := arm.Env.Lookup("GOMEMLIMIT")
	return hasPercent || hasLimit || r.AllSteady
}

// traceGoals fills in each step's steadyPeaks, and counts stock's collections.
func (r *run) traceGoals(ctx context.Context) error {
	if !slices.ContainsFunc(r.Arms, r.hasOwnGoal) {
		return nil
	}
	r.report("tracing the collector", 0)
	inherited, collections := InheritedEnv(), 0
	for i := range r.steps {
		s := &r.steps[i]
		stock, err := r.trace(ctx, *s, *r.Stock())
		if err != nil {
			return err
		}
		collections += stock.countAt(stock.fullSize())
		s.steadyPeaks = make([]float64, len(r.Arms))
		for j, arm := range r.Arms {
			if !r.hasOwnGoal(arm) {
				continue
			}
			own := stock
			if j > controlArm {
				own, err = r.trace(ctx, *s, arm)
				if err != nil {
					return err
				}
			}
			s.steadyPeaks[j] = steadyPeak(stock, own, inherited, arm.Env.Over(inherited))
		}
	}
	if r.collections == nil || collections < *r.collections {
		r.collections = &collections
	}
	return nil
}

// trace leaves it to the rounds to report a program that fails, since they have all of its output.
func (r *run) trace(ctx context.Context, s step, arm Arm) (*heapTrace, error) {
	file, err := os.CreateTemp("", "presize-trace")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	t := &heapTrace{file: file}
	debug, isSet := arm.Env.Lookup("GODEBUG")
	if !isSet {
		debug = os.Getenv("GODEBUG")
	}
	arm.Env = Env{"GODEBUG=" + strings.TrimPrefix(debug+",gctrace=1", ",")}.Over(arm.Env)
	arm.trace, s.repeats = t, 1
	once, _ := r.perform(ctx, s, arm, nil)
	r.tidy()
	t.peak = once[Memory]
	t.collections = slices.Concat(
		readCollections(io.NewSectionReader(file, 0, t.warmBytes), false),
		readCollections(io.NewSectionReader(file, t.warmBytes, math.MaxInt64-t.warmBytes), true),
	)
	return t, context.Cause(ctx)
}

// noteWarm may be given nil.
func (t *heapTrace) noteWarm() {
	if t != nil {
		t.warmBytes, _ = t.file.Seek(0, io.SeekCurrent)
	}
}

// raiseToGoals gives each reading the memory that its arm will come to take, and notes those that it changes.
func (r *run) raiseToGoals(s step, readings round) {
	for i, peak := range s.steadyPeaks {
		switch one := &readings[i]; {
		case one[Memory] == 0 || peak <= one[Memory]:
		case math.IsInf(peak, 1):
			r.memoryIs[r.Arms[i].Name] = Unbounded
		default:
			r.memoryIs[r.Arms[i].Name] = Projected
			one[Memory] = peak
			if one[SteadyMemory] != 0 {
				one[SteadyMemory] = peak
			}
		}
	}
}

// goalWarnings say where the figures of a GOGC are not just what was measured.
func (r *Result) goalWarnings() (warnings []string) {
	if r.HasTooFewCollections() {
		warnings = append(warnings, fmt.Sprintf("The run is too short to price a GOGC. That takes %d collections "+
			"at the heap's full size, and stock Go made %d.", FewestCollections, *r.Collections))
	}
	names := map[string][]string{}
	for _, arm := range r.Arms {
		names[arm.MemoryIs] = append(names[arm.MemoryIs], arm.Name)
	}
	if len(names[Projected]) > 0 {
		warnings = append(warnings, "These ended before their heap had reached its goal, so their memory is what "+
			"that goal will let them take: "+strings.Join(names[Projected], "; ")+".")
	}
	if len(names[Unbounded]) > 0 {
		warnings = append(warnings, "These never collect, so their memory grows for as long as they run: "+
			strings.Join(names[Unbounded], "; ")+".")
	}
	return warnings
}

// HasTooFewCollections reports whether stock Go's were counted, and are too few to say what one costs.
func (r *Result) HasTooFewCollections() bool {
	return r.Collections != nil && *r.Collections < FewestCollections
}
