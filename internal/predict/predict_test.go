package predict

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/memprofile"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func TestNoMoreIsSavedThanIsSpent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, most int64) int64 { return rapid.Int64Range(0, most).Draw(t, name) }
		sleepers := 1 + draw("sleepers", 1e6)
		m := &growth.Memory{
			Sleepers: sleepers, SleepingStacks: sleepers * (2048 + draw("stack", 1<<16)),
			IdleBuffers: draw("buffers", 1<<32), Garbage: draw("garbage", 1<<32),
			Sleeping: []growth.SleepLine{{Goroutines: sleepers, Frames: sleepers * draw("depth", 128)}},
		}
		r := &growth.Report{CPUNanos: 1e9, Samples: 100 + draw("samples", 1e4), Memory: m}
		r.Allocation = new(growth.Allocation)
		r.Basis = growth.Basis{WallNanos: draw("wall", 1e12), SmallObjectNanos: draw("small", 1e9)}
		s := Savings(r)
		for saved, spent := range map[*growth.Range]int64{
			s.CPU: 1, s.Packing: m.SleepingStacks, s.Buffers: m.IdleBuffers, s.Trimming: m.Garbage,
		} {
			if saved == nil {
				continue
			}
			if saved.Low < 0 || saved.Low > saved.High || saved.High > float64(spent) {
				t.Errorf("%+v is to be saved of %d", saved, spent)
			}
		}
	})
}

func TestWaitersInABusyProcessMaySaveNothing(t *testing.T) {
	const sleepers = 10_000
	for cpuNanos, wantSure := range map[int64]bool{0.3e9: true, 6e9: false} {
		r := &growth.Report{CPUNanos: cpuNanos, Basis: growth.Basis{WallNanos: 30e9}}
		r.Memory = &growth.Memory{
			Sleepers: sleepers, SleepingStacks: sleepers << 13,
			Sleeping: []growth.SleepLine{{On: memprofile.Network, Goroutines: sleepers, Frames: 10 * sleepers}},
		}
		if saved := Savings(r).Packing; saved.High == 0 || saved.Low > 0 != wantSure {
			t.Errorf("with %d ns of CPU time in 30 s, packing saves %+v", cpuNanos, saved)
		}
	}
}

func TestWhatCannotBeLearntIsNotCounted(t *testing.T) {
	tenth := growth.Cost{Share: 0.1}
	r := &growth.Report{Findings: []*growth.Finding{
		{Kind: growth.Stack, Cost: tenth, Goroutines: &growth.Goroutines{Needed: 32 << 10, Count: 100}},
		{Kind: growth.Stack, Cost: tenth, Goroutines: &growth.Goroutines{Needed: 1 << 20, Count: 100}},
		{Kind: growth.Stack, Cost: tenth, Goroutines: &growth.Goroutines{Needed: 32 << 10, Count: 1}},
	}}
	if stacks := learnable(r); stacks != 0.1 {
		t.Errorf("%v of stacks can be learnt, want 0.1", stacks)
	}
}

func TestTheDefaultsSaveNothingOfMapsAndSlices(t *testing.T) {
	r := &growth.Report{CPUNanos: 1e9, Allocation: new(growth.Allocation)}
	without := *Savings(r).CPU
	cost := growth.Cost{Share: 0.3, FirstAllocations: 1000}
	r.Maps, r.Slices = cost, cost
	r.Findings = []*growth.Finding{{Kind: growth.Map, Cost: cost}, {Kind: growth.Slice, Cost: cost}}
	if with := *Savings(r).CPU; with != without {
		t.Errorf("they save %+v with that growth, and %+v without", with, without)
	}
}

func TestOnlyWhatIsOffIsPredicted(t *testing.T) {
	const sleepers = 10_000
	for want, basis := range map[string]growth.Basis{
		"cpu pack trim buffers": {},
		"pack trim buffers":     {PresizeOn: true},
		"trim buffers":          {PresizeOn: true, PackingOn: true},
		"pack":                  {PresizeOn: true, Settings: &settings.Settings{Trim: true, Buffers: true}},
	} {
		basis.WallNanos = 30e9
		r := &growth.Report{CPUNanos: 1e9, Allocation: new(growth.Allocation), Basis: basis}
		r.Memory = &growth.Memory{Sleepers: sleepers, SleepingStacks: sleepers << 13, IdleBuffers: 1e8, Garbage: 1e8}
		s := Savings(r)
		var got []string
		for i, saved := range []*growth.Range{s.CPU, s.Packing, s.Trimming, s.Buffers} {
			if saved != nil {
				got = append(got, []string{"cpu", "pack", "trim", "buffers"}[i])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("with %+v, there are predictions for %q, want %q", basis, got, want)
		}
	}
}

func TestAGatewayMayPayForItsPacking(t *testing.T) {
	for sleepers, wantCost := range map[int64]bool{100: false, 20_000: true} {
		r := &growth.Report{CPUNanos: 3e9, Samples: 300, Basis: growth.Basis{WallNanos: 30e9}}
		r.Allocation, r.Memory = new(growth.Allocation), &growth.Memory{Sleepers: sleepers}
		if s := Savings(r); s.PackingCost > 0 != wantCost || s.CPU.Low < 0 {
			t.Errorf("with %d waiters on a tenth of a CPU, packing costs %v and the defaults save %+v",
				sleepers, s.PackingCost, s.CPU)
		}
	}
}
