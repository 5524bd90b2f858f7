package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/compare"
)

// A cost is CPU time and peak memory, as factors.
type cost struct{ cpu, memory float64 }

// costs are by "presize", a setting or a variable. An arm costs the product of those that it has.
type costs map[string]cost

func (c costs) of(arm compare.Arm) cost {
	total := cost{1, 1}
	for _, part := range slices.Concat([]string{arm.Binary}, strings.Split(arm.Settings, ","), arm.Env) {
		if factor, ok := c[part]; ok {
			total = cost{total.cpu * factor.cpu, total.memory * factor.memory}
		}
	}
	return total
}

// A machine makes up comparisons of a program.
type machine struct {
	costs     costs
	random    *rand.Rand
	noise     float64
	peak      float64 // stock's, in bytes, or zero if memory can't be measured
	inherited compare.Env

	collections *int
	latency     map[string]float64 // by an arm's settings
}

func newMachine(c costs) machine {
	return machine{costs: c, random: rand.New(rand.NewPCG(1, 0)), peak: 100 << 20}
}

func firstArms() compare.Setup {
	return compare.Setup{Arms: []compare.Arm{
		{Name: compare.Stock, Binary: compare.Stock},
		{Name: compare.Control, Binary: compare.Stock},
		{Name: compare.Presize, Binary: compare.Presize},
	}}
}

func (m machine) samples(value float64) *compare.Metric {
	if value == 0 {
		return nil
	}
	metric := new(compare.Metric)
	for range compare.FewestRounds {
		metric.Samples = append(metric.Samples, value*math.Exp(m.noise*m.random.NormFloat64()))
	}
	return metric
}

func (m machine) run(_ context.Context, setup compare.Setup) (*compare.Result, error) {
	r := &compare.Result{Reliable: true, Inherited: m.inherited, Collections: m.collections}
	for _, arm := range setup.Arms {
		c := m.costs.of(arm)
		r.Arms = append(r.Arms, compare.ArmResult{
			Name: arm.Name, Build: arm.Binary, Env: arm.Env,
			CPU: m.samples(c.cpu), Memory: m.samples(c.memory * m.peak), Latency: m.samples(m.latency[arm.Settings]),
		})
	}
	for i := range r.Arms {
		arm := &r.Arms[i]
		arm.CPU, arm.Memory = arm.Against(r.Stock(), compare.CPU), arm.Against(r.Stock(), compare.Memory)
		arm.Latency = arm.Against(r.Stock(), compare.Latency)
	}
	return r, nil
}

// tune tries everything, as for a program that can't be recorded.
func (m machine) tune(t *testing.T, user Options) *compare.Result {
	t.Helper()
	user.Extras = compare.Presize
	r, err := search(t.Context(), firstArms(), candidatesFor(nil, m.inherited, user.Envs), user, m.run)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
