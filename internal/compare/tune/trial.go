package tune

import (
	"slices"

	"github.com/presize-dev/presize/internal/compare"
)

const (
	// An option must save this much CPU time to be worth having. So a cost with a
	// smaller share is not worth trying a setting for.
	leastGain = 0.02

	// A leaner option is preferred unless it is slower by more than this.
	nearEnough = 0.015

	// Peaks that are within this share of each other, or within this many bytes, count as
	// the same memory. Two builds can be that far apart just by how much of each binary
	// is resident.
	sameMemoryShare = 0.10
	sameMemoryBytes = 1 << 20

	// An option costs no more than another if its median is within this of the other's.
	// Two arms with the very same cost are seldom closer.
	noMoreWithin = 0.01
)

// A trial is a comparison with an arm for each of some options. Its methods weigh one against another.
type trial struct {
	compare.Comparison
	options []option

	// byMedians takes a difference as real, even if chance could explain it. That suits
	// a screening, which only says what deserves fresh rounds.
	byMedians bool
}

func (t trial) arm(o option) *compare.ArmResult { return t.Arm(o.name()) }

// ratio returns nil for a quantity that was not measured.
func (t trial) ratio(a, b option, q compare.Quantity) *compare.Metric {
	return t.arm(a).Against(t.arm(b), q)
}

func (t trial) isLower(m *compare.Metric) bool {
	return m != nil && (t.byMedians || m.Outcome == compare.Lower)
}

// faster reports whether a takes less CPU time than b, by enough to matter.
func (t trial) faster(a, b option) bool {
	cpu := t.ratio(a, b, compare.CPU)
	return t.isLower(cpu) && cpu.Ratio <= 1-leastGain
}

// leaner reports whether a takes less memory than b, by enough to matter.
func (t trial) leaner(a, b option) bool {
	return t.isLower(t.ratio(a, b, compare.Memory)) && !t.fitsIn(b, a)
}

// fitsIn reports whether a takes about as much memory as b, or less. Where memory
// can't be measured, any other GOGC or heap is taken to need more.
func (t trial) fitsIn(a, b option) bool {
	memory := t.ratio(a, b, compare.Memory)
	if memory == nil {
		return a.heap == "" && (len(a.env) == 0 || a.env.Equal(b.env))
	}
	excess := memory.Ratio - 1
	return excess <= sameMemoryShare || excess*t.arm(b).Memory.Median <= sameMemoryBytes
}

func (t trial) costsNoMore(a, b option, q compare.Quantity) bool {
	m := t.ratio(a, b, q)
	return m != nil && m.Ratio <= 1+noMoreWithin
}

// dominates reports whether a is better than b in CPU time or in memory, at no cost in the other.
func (t trial) dominates(a, b option) bool {
	return t.faster(a, b) && t.costsNoMore(a, b, compare.Memory) ||
		t.leaner(a, b) && t.costsNoMore(a, b, compare.CPU)
}

// beats reports whether a is the better of two options that both have the memory that they need.
func (t trial) beats(a, b option) bool { return t.faster(a, b) || t.dominates(a, b) }

// keepsLatency reports whether an option's was measured, and was not shown to be worse than stock's.
func (t trial) keepsLatency(o option) bool {
	latencies := keep([]*compare.Metric{t.arm(o).Latency, t.arm(o).TailLatency}, func(m *compare.Metric) bool {
		return m != nil
	})
	isHigher := func(m *compare.Metric) bool { return m.Outcome == compare.Higher }
	return len(latencies) > 0 && !slices.ContainsFunc(latencies, isHigher)
}
