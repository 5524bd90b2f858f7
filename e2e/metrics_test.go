package e2e

import (
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

var metricsBehaviours = behaviourSet{
	"stock Go has none": func(p pair) { p.equal("metrics", runStock(p, scenario.MetricsWhenBusy).Listed, 0) },
	"they count what sizing does": func(p pair) {
		m := runSized(p, scenario.MetricsWhenBusy)
		p.equal("enabled", m.Enabled, 1)
		p.equal("the budget", m.BudgetLimit, 64*mib)
		p.between("its use", m.BudgetUsed, 32*kib, 4*mib)
		p.between("sized", m.Sized, 900, 1000)
		// Five doublings lead from 2 KiB to 64 KiB.
		p.between("avoided", m.Avoided, 4*900, 5*1000)
		p.between("skipped", m.Skipped, 500, 1000)
		p.equal("refused", m.Refused, 0)
		p.equal("headroom", m.Headroom, 0)
	},
	"under off nothing is counted": func(p pair) {
		m := runSized(p, scenario.MetricsWhenBusy, "PRESIZE=off")
		if m.Listed == 0 || m != (scenario.Metrics{Listed: m.Listed, BudgetLimit: m.BudgetLimit}) {
			p.Errorf("the metrics are %+v", m)
		}
	},
	"a budget that is too small shows": func(p pair) {
		m := runSized(p, scenario.MetricsWhenBusy, "PRESIZE=budget=32k")
		p.equal("the budget", m.BudgetLimit, 32*kib)
		p.equal("sized", m.Sized, 0)
		p.between("refused", m.Refused, 900, 1000)
	},
	"the limit follows the memory limit": func(p pair) {
		p.equal("the budget", runSized(p, scenario.MetricsWhenBusy, "GOMEMLIMIT=200MiB").BudgetLimit, 10*mib)
	},
	"headroom shows": func(p pair) {
		p.between("headroom", runSized(p, scenario.MetricsWhenBusy, withHeadroom).Headroom, 1, 32*mib)
	},
	"what packing saves is what the runtime's stacks fall by": func(p pair) {
		m := runSized(p, scenario.MetricsWhenAsleep)
		p.equal("packed", m.Packed, 5000)
		p.between("saved", m.Saved, m.Fall*9/10, m.Fall*11/10)
		p.equal("unpacked", m.Unpacked, 0)
	},
	"and that is all undone when they wake": func(p pair) {
		m := runSized(p, scenario.MetricsWhenWoken)
		p.equal("packed", m.Packed, 0)
		p.equal("saved", m.Saved, 0)
		p.equal("unpacked", m.Unpacked, 5000)
	},
}

func TestMetrics(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(metricsBehaviours)
		})
	}
}
