package model

import (
	"github.com/presize-dev/presize/internal/profile/cpuprofile"
	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// FewSamples is the number of CPU samples below which no share means anything. At this many,
// a share of a fifth may still be off by eight points.
const FewSamples = 100

// AddProfile merges in a CPU profile.
func (m *Merger) AddProfile(p *cpuprofile.Profile) error {
	if err := m.admit(FromProfiles, p.Program); err != nil {
		return err
	}
	m.report.CPUNanos += p.Nanos
	m.report.Samples += p.Samples
	basis := &m.report.Basis
	basis.PresizeOn = basis.PresizeOn || p.PresizeOn
	basis.SizingOff = basis.SizingOff || !p.PresizeOn
	basis.WallNanos += p.WallNanos
	basis.SmallObjectNanos += p.SmallObjectNanos
	basis.StackWalkNanos += p.StackWalkNanos
	m.addAllocation(Allocation{Nanos: p.AllocationNanos})
	m.addCollector(Collector{Nanos: p.CollectorNanos, IdleNanos: p.IdleMarkNanos})
	for _, function := range p.Functions {
		m.ran[symbol.Tidy(function)] = true
	}
	for e := range p.Events() {
		m.addEvent(e)
	}
	for path := range p.DeepPaths() {
		g := m.stackFinding(path.Origin).Goroutines
		g.consider(path.Stack, 0, 0)
		g.LowerBound = g.LowerBound || path.CutOff
	}
	return nil
}

// AddHeap merges in a heap profile or an allocation profile.
func (m *Merger) AddHeap(h *memprofile.Heap) error {
	if err := m.admit(FromMemoryProfiles, ""); err != nil {
		return err
	}
	if h.IsOfAllocations || h.WindowNanos > 0 {
		m.inAllocationProfiles.addHeap(h)
	} else {
		m.inHeapProfiles.addHeap(h)
	}
	// A window has only the change in what is live.
	if h.WindowNanos == 0 && (m.largest.heap == nil || h.Live() > m.largest.heap.Live()) {
		m.largest.heap = h
	}
	return nil
}

// AddGoroutines merges in a goroutine profile.
func (m *Merger) AddGoroutines(g *memprofile.Goroutines) error {
	if err := m.admit(FromMemoryProfiles, ""); err != nil {
		return err
	}
	if m.largest.goroutines == nil || g.Count > m.largest.goroutines.Count {
		m.largest.goroutines = g
	}
	return nil
}

// AddTotals merges in the runtime's own counts.
func (m *Merger) AddTotals(t *memprofile.Totals) error {
	if err := m.admit(FromMemoryProfiles, ""); err != nil {
		return err
	}
	if old := m.largest.totals; old == nil || t.Heap+t.Stacks > old.Heap+old.Stacks {
		m.largest.totals = t
	}
	return nil
}

// NotePresizeIsOn is for a program that says so itself, with its settings. The profiles of a quiet one
// may show no sign of it.
func (m *Merger) NotePresizeIsOn(s settings.Settings) {
	basis := &m.report.Basis
	basis.PresizeOn, basis.SizingOff = true, false
	basis.Settings, basis.PackingOn = &s, basis.PackingOn || s.Pack
}
