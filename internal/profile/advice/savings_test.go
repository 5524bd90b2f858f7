package advice

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func TestNoMoreIsSavedThanIsSpent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, most int64) int64 { return rapid.Int64Range(0, most).Draw(t, name) }
		sleepers := 1 + draw("sleepers", 1e6)
		m := &model.Memory{
			Sleepers: sleepers, SleepingStacks: sleepers * (2048 + draw("stack", 1<<16)),
			IdleBuffers: draw("buffers", 1<<32), Garbage: draw("garbage", 1<<32),
			Sleeping: []model.SleepLine{{Goroutines: sleepers, Frames: sleepers * draw("depth", 128)}},
		}
		r := &model.Report{CPUNanos: 1e9, Samples: 100 + draw("samples", 1e4), Memory: m}
		r.Allocation = new(model.Allocation)
		r.Basis = model.Basis{WallNanos: draw("wall", 1e12), SmallObjectNanos: draw("small", 1e9)}
		s := Savings(r)
		for saved, spent := range map[*model.Range]int64{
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
		r := &model.Report{CPUNanos: cpuNanos, Basis: model.Basis{WallNanos: 30e9}}
		r.Memory = &model.Memory{
			Sleepers: sleepers, SleepingStacks: sleepers << 13,
			Sleeping: []model.SleepLine{{On: memprofile.Network, Goroutines: sleepers, Frames: 10 * sleepers}},
		}
		if saved := Savings(r).Packing; saved.High == 0 || saved.Low > 0 != wantSure {
			t.Errorf("with %d ns of CPU time in 30 s, packing saves %+v", cpuNanos, saved)
		}
	}
}

func TestWhatCannotBeLearntIsNotCounted(t *testing.T) {
	tenth := model.Cost{Share: 0.1}
	r := &model.Report{Findings: []*model.Finding{
		{Kind: model.Stack, Cost: tenth, Goroutines: &model.Goroutines{Needed: 32 << 10, Count: 100}},
		{Kind: model.Stack, Cost: tenth, Goroutines: &model.Goroutines{Needed: 1 << 20, Count: 100}},
		{Kind: model.Stack, Cost: tenth, Goroutines: &model.Goroutines{Needed: 32 << 10, Count: 1}},
	}}
	if stacks := learnable(r); stacks != 0.1 {
		t.Errorf("%v of stacks can be learnt, want 0.1", stacks)
	}
}

func TestTheDefaultsSaveNothingOfMapsAndSlices(t *testing.T) {
	r := &model.Report{CPUNanos: 1e9, Allocation: new(model.Allocation)}
	without := *Savings(r).CPU
	cost := model.Cost{Share: 0.3, FirstAllocations: 1000}
	r.Maps, r.Slices = cost, cost
	r.Findings = []*model.Finding{{Kind: model.Map, Cost: cost}, {Kind: model.Slice, Cost: cost}}
	if with := *Savings(r).CPU; with != without {
		t.Errorf("they save %+v with that growth, and %+v without", with, without)
	}
}

func TestOnlyWhatIsOffIsPredicted(t *testing.T) {
	const sleepers = 10_000
	for want, basis := range map[string]model.Basis{
		"cpu pack trim buffers": {},
		"pack trim buffers":     {PresizeOn: true},
		"trim buffers":          {PresizeOn: true, PackingOn: true},
		"pack":                  {PresizeOn: true, Settings: &settings.Settings{Trim: true, Buffers: true}},
	} {
		basis.WallNanos = 30e9
		r := &model.Report{CPUNanos: 1e9, Allocation: new(model.Allocation), Basis: basis}
		r.Memory = &model.Memory{Sleepers: sleepers, SleepingStacks: sleepers << 13, IdleBuffers: 1e8, Garbage: 1e8}
		s := Savings(r)
		var got []string
		for i, saved := range []*model.Range{s.CPU, s.Packing, s.Trimming, s.Buffers} {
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
		r := &model.Report{CPUNanos: 3e9, Samples: 300, Basis: model.Basis{WallNanos: 30e9}}
		r.Allocation, r.Memory = new(model.Allocation), &model.Memory{Sleepers: sleepers}
		if s := Savings(r); s.PackingCost > 0 != wantCost || s.CPU.Low < 0 {
			t.Errorf("with %d waiters on a tenth of a CPU, packing costs %v and the defaults save %+v",
				sleepers, s.PackingCost, s.CPU)
		}
	}
}
