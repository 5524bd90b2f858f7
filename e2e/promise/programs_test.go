//go:build linux

package promise

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/plan"
)

const (
	// usualPrograms is enough for every action, and every mix of a plan's traits.
	usualPrograms = 6
	// programsAtOnce lets some run while others sleep, and keeps the memory of all under a GiB.
	programsAtOnce = 4
)

var programs = flag.Int("programs", usualPrograms, "how many programs to generate for each release, from -seed on")

// These are one test so that even on two CPUs the cases, which mostly sleep, begin at once beside it.
func TestPrograms(t *testing.T) {
	t.Parallel()
	t.Run("agree with stock Go", testProgramsAgree)
	t.Run("find the moves of packing", testProgramsFindPacking)
}

func testProgramsAgree(t *testing.T) {
	var group errgroup.Group
	group.SetLimit(programsAtOnce)
	var compared, savedNothing atomic.Int64
	for _, toolchain := range toolchains() {
		p := buildPair(t, toolchain)
		for i := range *programs {
			seed := int(*gauge.Seed) + i
			group.Go(func() error {
				t.Run(fmt.Sprintf("%s/seed %d", toolchain, seed), func(t *testing.T) {
					if testProgram(t, p, seed) <= 0 {
						savedNothing.Add(1)
					}
					compared.Add(1)
				})
				return nil
			})
		}
	}
	_ = group.Wait()
	if t.Failed() {
		t.Log("To run one again:\n\tgo test ./e2e/promise -run Programs/agree -programs 1 -seed SEED -v")
	} else if savedNothing.Load() > 1+compared.Load()/4 {
		// Nearly every program has waiters on leases, unless the pool is not used, or loses its stacks.
		t.Errorf("presize saved no moves in %d programs of %d", savedNothing.Load(), compared.Load())
	}
}

// testProgram returns how many fewer moves there were than in stock Go.
func testProgram(t *testing.T, p pair, seed int) (savedMoves int) {
	program := plan.New(seed)
	if testing.Short() && program.Has(plan.Sleep) {
		t.Skip("it sleeps")
	}
	plain, err := comparePlainly(p, program)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d moves against %d, of which %d steps in %d are compared, and a peak of %s against %s",
		countMoves(plain.sized), countMoves(plain.stock), plain.repeatableSteps(), len(program.Steps),
		inMiB(plain.sized.Peak.Resident), inMiB(plain.stock.Peak.Resident))
	if err := plain.check(cmp.Or(program.BudgetMiB*mib, defaultBudget)); err != nil {
		t.Error(err)
	}

	// Now that stock Go's moves and needs are known, the program can count on them.
	l := dataLimit(plain.stock.Peak)
	if seed%4 >= 2 {
		l = addressLimit(plain.stock.Peak)
	}
	if err := checkUnderLimit(p, l, plain); err != nil {
		t.Errorf("with small and hidden pointers, under ulimit %v: %v", l, err)
	}
	return countMoves(plain.stock) - countMoves(plain.sized)
}

// comparePlainly runs a program with no limit, and with no pointer that a move would make fatal.
func comparePlainly(p pair, program plan.Plan) (comparison, error) {
	if program.BudgetMiB != 0 {
		p = p.with(fmt.Sprintf("PRESIZE=budget=%dMiB", program.BudgetMiB))
	}
	return compare(p, plan.Input{Plan: program})
}

// checkUnderLimit gives a budget, since under a limit there is no pool by default.
func checkUnderLimit(p pair, l limit, plain comparison) error {
	budget := min(l.bytes/20, defaultBudget)
	p = p.under(l.String()).with(fmt.Sprint("PRESIZE=budget=", budget))
	c, err := compare(p, plan.Input{Plan: plain.Plan, Unmoved: plain.unmoved()})
	if err != nil {
		return err
	}
	if used := l.used(c.sized.Peak); used > l.bytes {
		return fmt.Errorf("%w: %s against %s", errMemory, inMiB(used), inMiB(l.used(c.stock.Peak)))
	}
	for i := range plain.repeatableSteps() {
		if !reflect.DeepEqual(c.stock.Steps[i].Moves, plain.stock.Steps[i].Moves) {
			return fmt.Errorf("the test is wrong, since two runs of stock Go differ in the moves of step %d", i)
		}
	}
	return c.check(budget)
}

func compare(p pair, input plan.Input) (comparison, error) {
	p = p.reading(input).with(fmt.Sprint("GOMAXPROCS=", input.Procs))
	if input.Has(plan.Churn) {
		p = p.with(steadyPacing)
	}
	stock, sized, err := runBoth(p, plan.Run)
	return comparison{input.Plan, stock, sized}, err
}

// Packing moves sleepers on purpose. A busy machine may keep it from doing so in time, so it gets many chances.
func testProgramsFindPacking(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs another build of the runtime")
	}
	p := buildPair(t, e2e.Toolchains[0], "-set", withOptions)
	for seed := 1; seed <= 20; seed++ {
		program := plan.New(seed)
		if !program.Has(plan.Sleep) {
			continue
		}
		c, err := compare(p, plan.Input{Plan: program})
		if err != nil {
			t.Fatal(err)
		}
		if err := c.check(defaultBudget); errors.Is(err, errMoves) {
			t.Logf("seed %d: %v", seed, err)
			return
		}
	}
	t.Error("the programs pass with packing, so they prove nothing")
}

// Stock Go stands in for a runtime that holds on to garbage.
func TestComparisonFindsMoreMemoryAndFewerCollections(t *testing.T) {
	stock := buildPair(t, e2e.Toolchains[0]).stock
	lazy := stock
	lazy.env = []string{"GOGC=off"}
	churn := plan.Plan{Procs: 1, Steps: []plan.Step{{Action: plan.Churn, KiB: 24 << 10}}}
	c, err := compare(pair{stock, lazy}, plan.Input{Plan: churn})
	if err != nil {
		t.Fatal(err)
	}
	if err := c.check(smallBudget); !errors.Is(err, errMemory) || !errors.Is(err, errCollections) {
		t.Errorf("got %v, want both %q and %q", err, errMemory, errCollections)
	}
}

func TestUsualProgramsHaveEveryAction(t *testing.T) {
	missing := map[plan.Action]bool{
		plan.Start: true, plan.Descend: true, plan.Leap: true, plan.End: true,
		plan.Collect: true, plan.Fill: true, plan.Churn: true, plan.Sleep: true,
	}
	for seed := 1; seed <= usualPrograms; seed++ {
		program := plan.New(seed)
		if !reflect.DeepEqual(program, plan.New(seed)) {
			t.Errorf("seed %d gave two programs", seed)
		}
		for _, step := range program.Steps {
			delete(missing, step.Action)
		}
	}
	for action := range missing {
		t.Errorf("no program that runs by default has a step to %s", action)
	}
}
