package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/presize-dev/presize/internal/process"
)

// A run is a Setup being carried out.
type run struct {
	Setup
	work, spare cpuSet // the arms' CPUs, and the load's
	param       string // the value being measured
	paramsLeft  int    // after that one
	steps       []step
	perRequest  bool             // the load runs for a fixed time
	orphans     *process.Orphans // or nil
}

func newRun(setup Setup) (*run, error) {
	work, spare, err := chooseCPUs(setup.CPUs)
	if err != nil {
		return nil, err
	}
	r := &run{Setup: setup, work: work, spare: spare}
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

// Run carries out a setup. Any failure of any arm is an error, with no figures.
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
	}
	if len(setup.Params) == 0 {
		err = r.measureOnce(ctx, result)
	} else {
		err = r.measureSweep(ctx, result)
	}
	if err != nil {
		return nil, err
	}
	for _, c := range result.wholes() {
		if slices.ContainsFunc(c.Arms, func(a ArmResult) bool { return a.CPU == nil }) {
			return nil, errors.New("the program used no CPU time that could be measured")
		}
	}
	result.PerRequest = r.perRequest
	result.conclude(setup.Names)
	if setup.Recommend {
		result.recommend()
	}
	return result, nil
}

// wholes returns the comparisons of all steps together: over all parameters, and at each.
func (r *Result) wholes() []Comparison { return append([]Comparison{r.Comparison}, r.Sweep...) }

func (r *run) measureOnce(ctx context.Context, result *Result) error {
	m, err := r.measure(ctx)
	if err != nil {
		return err
	}
	result.Comparison = m.whole.compare("", r.Arms)
	if len(r.steps) > 1 {
		for i, s := range r.steps {
			result.Benchmarks = append(result.Benchmarks, m.steps[i].compare(s.name, r.Arms))
		}
	}
	return nil
}

func (r *run) measureSweep(ctx context.Context, result *Result) error {
	all := series{}
	for i, param := range r.Params {
		r.param, r.paramsLeft = param, len(r.Params)-1-i
		m, err := r.measure(ctx)
		if err != nil {
			return err
		}
		result.Sweep = append(result.Sweep, m.whole.compare(param, r.Arms))
		for method, rounds := range m.whole {
			all[method] = append(all[method], rounds...)
		}
	}
	result.Comparison = all.compare("", r.Arms)
	return nil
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

// measure fixes the work at the current parameter, and runs every phase of it.
func (r *run) measure(ctx context.Context) (*measurement, error) {
	r.report("calibrating", 0)
	if err := r.calibrate(ctx); err != nil {
		return nil, err
	}
	m := &measurement{whole: series{}}
	for range r.steps {
		m.steps = append(m.steps, series{})
	}
	for i, p := range r.phases() {
		began := time.Now()
		for done := 1; ; done++ {
			steps, err := r.round(ctx, done, p.method)
			if err != nil {
				return nil, err
			}
			m.add(p.method, steps)
			each := time.Since(began) / time.Duration(done)
			if p.isOver(m.whole[p.method], each) {
				break
			}
			r.report(fmt.Sprintf("round %d, %s", done+1, p.method), r.timeLeft(i, done, each))
		}
	}
	return m, nil
}

// timeLeft returns the longest that the run can go on, some rounds into one of its phases.
func (r *run) timeLeft(current, done int, each time.Duration) time.Duration {
	left := -done
	for i, p := range r.phases() {
		left += r.paramsLeft * p.mostRounds(each)
		if i >= current {
			left += p.mostRounds(each)
		}
	}
	return time.Duration(left) * each
}

// tidy is called whenever no arm is running, so that what one run leaves behind can't
// take CPU time or a lock from the next.
func (r *run) tidy() {
	if r.orphans != nil {
		r.orphans.End()
	}
}

func (r *run) report(doing string, left time.Duration) {
	if r.param != "" {
		doing = "at " + r.param + ", " + doing
	}
	if r.Progress != nil {
		r.Progress(doing, left)
	}
}
