package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// An Arm is one build, with its settings.
type Arm struct {
	Name     string
	Binary   string
	Settings string   // for PRESIZE
	Args     []string // before the plan's
}

// A Plan says what to run. Its first arms are Stock, Control and Presize.
//
// In Args and Load, {port}, {addr} and {param} stand for an arm's loopback port,
// its address, and the load parameter. They are in the environment too, as PORT,
// ADDR and PARAM.
type Plan struct {
	Arms []Arm
	Dir  string
	Args []string

	Bench, BenchTime string // for a test binary
	Load             string // for a server: a shell command that does fixed work

	Params    []string // to run with each in turn
	Recommend bool

	CPUs    int
	Rounds  int           // at least FewestRounds, or zero to choose
	Timeout time.Duration // for each run
	Serial  bool          // run nothing at the same time
	CPUOnly bool          // leave out the rounds in turn

	// Progress, if set, is told what is being done and about how long is left.
	Progress func(doing string, left time.Duration)
}

// The time that rounds may go on for, beyond the fewest, in search of precision.
const (
	togetherBudget = 14 * time.Second
	inTurnBudget   = 5 * time.Second
)

// A run is a Plan being carried out.
type run struct {
	Plan
	work, spare cpuSet // spare ones are for the load
	param       string
	steps       []step
	paramsLeft  int
}

// Run carries out a plan. Any failure of any arm is an error, with no figures.
func Run(ctx context.Context, plan Plan) (*Result, error) {
	r := &run{Plan: plan}
	var err error
	if r.work, r.spare, err = chooseCPUs(plan.CPUs); err != nil {
		return nil, err
	}
	result := &Result{Version: Version, Confidence: confidence, CPUs: plan.CPUs, Confined: len(r.work) > 0, CPUMethod: Together}
	if plan.Serial {
		result.CPUMethod = InTurn
	}

	params := plan.Params
	if len(params) == 0 {
		params = []string{""}
	}
	var all series
	for i, param := range params {
		r.param, r.paramsLeft = param, len(params)-1-i
		parts, err := r.measure(ctx)
		if err != nil {
			return nil, err
		}
		whole := parts[len(parts)-1]
		all = series{append(all.together, whole.together...), append(all.inTurn, whole.inTurn...)}
		if len(plan.Params) > 0 {
			result.Sweep = append(result.Sweep, whole.compare(param, plan.Arms))
		} else if len(r.steps) > 1 {
			for i, s := range r.steps {
				result.Benchmarks = append(result.Benchmarks, parts[i].compare(s.name, plan.Arms))
			}
		}
	}
	result.Comparison = all.compare("", plan.Arms)
	for _, c := range append([]Comparison{result.Comparison}, result.Sweep...) {
		if slices.ContainsFunc(c.Arms, func(a ArmResult) bool { return a.CPU == nil }) {
			return nil, errors.New("the program used no CPU time that could be measured")
		}
	}
	result.conclude()
	if plan.Recommend {
		result.recommend()
	}
	return result, nil
}

// measure returns a series for each step, and then one for their sum.
func (r *run) measure(ctx context.Context) ([]series, error) {
	r.report("calibrating", 0)
	if err := r.calibrate(ctx); err != nil {
		return nil, err
	}
	parts := make([]series, len(r.steps)+1)
	var phases []phase
	if !r.Serial {
		phases = append(phases, phase{Together, CPU, togetherBudget, func(s *series) *[]round { return &s.together }})
	}
	if inTurn := func(s *series) *[]round { return &s.inTurn }; r.Serial {
		phases = append(phases, phase{InTurn, CPU, togetherBudget + inTurnBudget, inTurn})
	} else if !r.CPUOnly {
		phases = append(phases, phase{InTurn, Wall, inTurnBudget, inTurn})
	}

	for i, p := range phases {
		began := time.Now()
		for n := 1; ; n++ {
			rounds, err := r.round(ctx, n, p.how == Together)
			if err != nil {
				return nil, err
			}
			for k := range parts {
				*p.rounds(&parts[k]) = append(*p.rounds(&parts[k]), rounds[k])
			}
			each := time.Since(began) / time.Duration(n)
			if n >= r.mostRounds(p, each) || r.Rounds == 0 && settled(*p.rounds(&parts[len(r.steps)]), p.watched) {
				break
			}
			left := r.paramsLeft*r.totalRounds(phases, each) + r.totalRounds(phases[i:], each) - n
			r.report(fmt.Sprintf("round %d, %s", n+1, p.how), time.Duration(left)*each)
		}
	}
	return parts, nil
}

// A phase is rounds of one kind, which go on until one quantity has settled.
type phase struct {
	how     string
	watched Quantity
	budget  time.Duration
	rounds  func(*series) *[]round
}

func (r *run) mostRounds(p phase, each time.Duration) int {
	if r.Rounds != 0 {
		return r.Rounds
	}
	return max(FewestRounds, int(p.budget/max(each, time.Millisecond)))
}

func (r *run) totalRounds(phases []phase, each time.Duration) (n int) {
	for _, p := range phases {
		n += r.mostRounds(p, each)
	}
	return n
}

func (r *run) report(doing string, left time.Duration) {
	if r.param != "" {
		doing = "at " + r.param + ", " + doing
	}
	if r.Progress != nil {
		r.Progress(doing, left)
	}
}

// round returns a round for each step, and then their sum. A different arm goes
// first each time.
func (r *run) round(ctx context.Context, number int, together bool) ([]round, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var rounds []round
	for _, s := range r.steps {
		readings := make(round, len(r.Arms))
		var wg sync.WaitGroup
		var ready barrier
		ready.expect(len(r.Arms), together)
		for n := range r.Arms {
			i := (n + number) % len(r.Arms)
			wg.Go(func() {
				var err error
				if readings[i], err = r.perform(ctx, s, r.Arms[i], &ready); err != nil {
					stop(err)
				}
			})
			if !together {
				wg.Wait()
			}
		}
		if wg.Wait(); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		rounds = append(rounds, readings)
	}
	return append(rounds, sum(rounds)), nil
}

// sum is the readings of steps as those of one piece of work. Steps are calibrated
// to take about as long as each other, so none outweighs the rest.
func sum(steps []round) round {
	total := make(round, len(steps[0]))
	for arm := range total {
		t := &total[arm]
		if len(steps) == 1 {
			*t = steps[0][arm]
			continue
		}
		for _, s := range steps {
			t[CPU] += s[arm][CPU]
			t[Wall] += s[arm][Wall]
			t[Allocations] += s[arm][Allocations]
			t[Memory] = max(t[Memory], s[arm][Memory])
		}
	}
	return total
}

// A barrier holds every server's load back until all are ready.
type barrier struct {
	arms   sync.WaitGroup
	active bool
}

func (b *barrier) expect(arms int, active bool) {
	if b.active = active; active {
		b.arms.Add(arms)
	}
}

func (b *barrier) pass() {
	if b.active {
		b.arms.Done()
		b.arms.Wait()
	}
}
