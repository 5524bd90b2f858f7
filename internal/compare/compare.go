package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/presize-dev/presize/internal/process"
)

// A run is a Setup being carried out.
type run struct {
	Setup
	work, spare cpuSet        // the arms' CPUs, and the load's
	param       string        // the value being measured
	paramsLeft  int           // after that one
	roundTime   time.Duration // of the latest rounds, or zero before the first
	steps       []step
	perRequest  bool             // the load runs for a fixed time
	orphans     *process.Orphans // or nil

	countsRequests bool          // it does, and is not wrk
	pause          time.Duration // for which to stop the server under load, to find that out

	collections *int              // stock's, or nil if they are not counted
	memoryIs    map[string]string // by arm
}

func newRun(setup Setup) (*run, error) {
	work, spare, err := chooseCPUs(setup.CPUs)
	if err != nil {
		return nil, err
	}
	if setup.Warmup != "" && cpuTimeOf(os.Getpid()) == 0 {
		return nil, errors.New("-warmup works only on Linux")
	}
	r := &run{Setup: setup, work: work, spare: spare, memoryIs: map[string]string{}}
	if setup.EndOrphans {
		r.orphans = process.AdoptOrphans()
	}
	return r, nil
}

// RunAlone has one arm do a setup's work at least once, for what it leaves behind, such
// as a recording.
func RunAlone(ctx context.Context, setup Setup, arm Arm) error {
	setup.Arms = []Arm{arm}
	r, err := newRun(setup)
	if err != nil {
		return err
	}
	r.report("running once", 0)
	return r.calibrate(ctx)
}

// Run carries out a setup. Any failure of any arm is an error, and so is the end of ctx.
// If a round had finished by then, the error comes with a result that is marked as partial.
func Run(ctx context.Context, setup Setup) (*Result, error) {
	r, err := newRun(setup)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Version:    Version,
		Confidence: confidence,
		CPUs:       setup.CPUs,
		Confined:   len(r.work) > 0,
		CPUMethod:  r.phases()[0].method,
		Inherited:  InheritedEnv(),
	}
	if len(setup.Params) == 0 {
		err = r.measureOnce(ctx, result)
	} else {
		err = r.measureSweep(ctx, result)
	}
	switch {
	case err != nil && len(result.Stock().Samples(CPU)) == 0:
		return nil, err
	case err != nil:
		result.Partial = PartialFor(ctx, err)
	case setup.Rounds > 0 && setup.Rounds < FewestRounds:
		result.Partial = PartialFor(ctx, errors.New("there were too few rounds for an interval"))
	case slices.ContainsFunc(result.wholes(), func(c Comparison) bool { return !c.Rated() }):
		return nil, errors.New("the program used no CPU time that could be measured")
	case setup.Recommend:
		result.recommend()
	}
	result.PerRequest, result.Collections = r.perRequest, r.collections
	for i := range result.Arms {
		result.Arms[i].MemoryIs = r.memoryIs[result.Arms[i].Name]
	}
	result.conclude(setup.Names)
	return result, err
}

// wholes returns the comparisons of all steps together: over all parameters, and at each.
func (r *Result) wholes() []Comparison { return append([]Comparison{r.Comparison}, r.Sweep...) }

// measureOnce fills in a result with the rounds that finish, even if it fails.
func (r *run) measureOnce(ctx context.Context, result *Result) error {
	m, err := r.measure(ctx)
	result.Comparison = m.whole.compare("", r.Arms)
	if len(m.steps) > 1 {
		for i, rounds := range m.steps {
			result.Benchmarks = append(result.Benchmarks, rounds.compare(r.steps[i].name, r.Arms))
		}
	}
	return err
}

// measureSweep is measureOnce for each value of the parameter.
func (r *run) measureSweep(ctx context.Context, result *Result) (err error) {
	all := series{}
	for i, param := range r.Params {
		r.param, r.paramsLeft = param, len(r.Params)-1-i
		var m *measurement
		m, err = r.measure(ctx)
		if len(m.whole) > 0 {
			result.Sweep = append(result.Sweep, m.whole.compare(param, r.Arms))
		}
		for method, rounds := range m.whole {
			all[method] = append(all[method], rounds...)
		}
		if err != nil {
			break
		}
	}
	result.Comparison = all.compare("", r.Arms)
	return err
}

// A measurement has a series for each step, and one for their sum.
type measurement struct {
	steps []series
	whole series
}

func (m *measurement) add(method string, steps []round) {
	for i, round := range steps {
		m.steps[i][method] = append(m.steps[i][method], round)
	}
	m.whole[method] = append(m.whole[method], sum(steps))
}

// measure fixes the work at the current parameter, and runs every phase of it. With an
// error, it still returns the rounds that have finished.
func (r *run) measure(ctx context.Context) (*measurement, error) {
	m := &measurement{whole: series{}}
	r.report("calibrating", r.timeLeft(0, 0))
	if err := r.calibrate(ctx); err != nil {
		return m, err
	}
	if err := r.traceGoals(ctx); err != nil {
		return m, err
	}
	for range r.steps {
		m.steps = append(m.steps, series{})
	}
	for i, p := range r.phases() {
		began := time.Now()
		for number := 1; ; number++ {
			r.report(fmt.Sprintf("round %d, %s", number, p.method), r.timeLeft(i, number-1))
			steps, err := r.round(ctx, number, p.method)
			if err != nil {
				return m, err
			}
			m.add(p.method, steps)
			r.roundTime = time.Since(began) / time.Duration(number)
			if i == 0 && number == 1 {
				r.warnOfDeadline(ctx)
			}
			if p.isOver(m.whole[p.method], r.Arms, r.roundTime) {
				break
			}
		}
	}
	return m, nil
}

// tidy is called whenever no arm is running, so that what one run leaves behind can't
// take CPU time or a lock from the next.
func (r *run) tidy() {
	if r.orphans != nil {
		r.orphans.End()
	}
}
