package model

import (
	"cmp"
	"slices"
)

// Report totals and ranks what has been added. It has no savings, advice or notes yet, and the
// Merger is of no further use.
func (m *Merger) Report() *Report {
	r := &m.report
	r.Version, r.Findings = Version, []*Finding{}
	for _, f := range m.findings {
		wasSized := f.Goroutines != nil && f.Goroutines.Sized > 0
		if f.Cost == (Cost{}) && !wasSized {
			continue
		}
		r.Total(f.Kind).add(f.Cost)
		if f.Kind == Stack {
			f.sumUpGoroutines()
		}
		r.Findings = append(r.Findings, f)
	}
	slices.SortFunc(r.Findings, costliestFirst)
	if r.Packing != nil {
		r.Packing.rank(m.sleeps)
	}
	r.TooFewSamples = r.Source == FromProfiles && r.Samples < FewSamples
	r.Allocated = m.allocated()
	r.Memory = cmp.Or(r.Memory, m.largest.memory(&r.Basis))
	r.setShares()
	m.shareOutTime()
	return r
}

func (r *Report) setShares() {
	all := r.Stacks.Nanos + r.Slices.Nanos + r.Maps.Nanos
	// A recording's CPU time can lag by a moment, or be missing if it was killed at once.
	whole := float64(max(r.CPUNanos, all, 1))
	r.Share = float64(all) / whole
	for _, total := range []*Cost{&r.Stacks, &r.Slices, &r.Maps} {
		total.Share = float64(total.Nanos) / whole
	}
	for _, f := range r.Findings {
		f.Share = float64(f.Nanos) / whole
	}
	if c := r.Collector; c != nil {
		c.Share = min(float64(c.Nanos)/whole, 1)
	}
	if a := r.Allocation; a != nil {
		if a.Estimated {
			// An estimate can't have more than the timed work leaves.
			left := max(whole-float64(all+cmp.Or(r.Collector, new(Collector)).Nanos), 0)
			a.Nanos = min(a.Nanos, int64(left))
		}
		a.Share = float64(a.Nanos) / whole
	}
}

// costliestFirst breaks every tie, so that the same inputs always give the same report.
func costliestFirst(a, b *Finding) int {
	return cmp.Or(
		cmp.Compare(b.Nanos, a.Nanos),
		cmp.Compare(b.Copied, a.Copied),
		cmp.Compare(b.Growths, a.Growths),
		cmp.Compare(a.Kind, b.Kind),
		comparePlaces(&a.Place, &b.Place),
		comparePlaces(cmp.Or(a.Caller, &Place{}), cmp.Or(b.Caller, &Place{})),
	)
}

func comparePlaces(a, b *Place) int {
	return cmp.Or(cmp.Compare(a.Function, b.Function), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
