package model

import (
	"maps"

	"github.com/presize-dev/presize/internal/profile/memprofile"
)

// Allocation is the time in the allocator and in sweeping, without what is counted as
// growth or as the collector's.
type Allocation struct {
	Nanos int64   `json:"ns"`
	Share float64 `json:"share"`

	// Estimated says that it was worked out from a recording's counts, and not timed.
	Estimated bool `json:"estimated,omitempty"`
}

// Allocated is what was put on the heap, and by whom.
type Allocated struct {
	Amount
	Samples     int64  `json:"samples"`
	WindowNanos int64  `json:"window_ns,omitempty"` // or 0, if it is since the program began
	Lines       []Line `json:"lines"`               // the largest first
}

// FewHeapSamples is the number below which one lucky sample is a twentieth of all that was seen.
const FewHeapSamples = 20

type allocationSums struct {
	Allocated
	byLine lineSums
}

func (sums *allocationSums) addHeap(h *memprofile.Heap) {
	if sums.byLine == nil {
		sums.byLine = lineSums{}
	}
	sums.WindowNanos += h.WindowNanos
	for i := range h.Allocations {
		a := &h.Allocations[i]
		sums.Samples += a.Samples
		sums.byLine.add(a, a.Bytes)
	}
}

// allocated chooses between the two kinds of profile, since those of one process count the same
// objects. An allocation profile wins, unless it is of a window in which next to nothing happened.
func (m *Merger) allocated() *Allocated {
	sums := &m.inAllocationProfiles
	if sums.Samples < FewHeapSamples && sums.Samples < m.inHeapProfiles.Samples {
		sums = &m.inHeapProfiles
	}
	if sums.WindowNanos > 0 {
		// Go counts an allocation only once a collection has followed it, so a window has some from before.
		maps.DeleteFunc(sums.byLine, func(place Place, _ map[Route]Amount) bool { return m.hasNotRun(place) })
	}
	if len(sums.byLine) == 0 {
		return nil
	}
	sums.Lines, sums.Amount = sums.byLine.rank()
	return &sums.Allocated
}

// hasNotRun reports whether the CPU profiles have samples enough to show that a line took none of their time.
func (m *Merger) hasNotRun(place Place) bool {
	return m.report.Samples >= FewSamples && place != theRuntime && !m.ran[place.Function]
}

func (m *Merger) addAllocation(more Allocation) {
	if m.report.Allocation == nil {
		m.report.Allocation = &Allocation{Estimated: more.Estimated}
	}
	m.report.Allocation.Nanos += more.Nanos
}

// shareOutTime gives each line its part of the time. The collector's work follows the bytes
// that are allocated, and the allocator's follows bytes and objects about equally.
func (m *Merger) shareOutTime() {
	r := &m.report
	if r.Allocated == nil || r.Allocation == nil {
		return
	}
	for i := range r.Allocated.Lines {
		line := &r.Allocated.Lines[i]
		if m.hasNotRun(line.Place) {
			continue
		}
		ofAllocator := (line.Share + fraction(line.Objects, r.Allocated.Objects)) / 2
		line.Nanos = int64(ofAllocator * float64(r.Allocation.Nanos))
		if r.Collector != nil {
			line.Nanos += int64(line.Share * float64(r.Collector.Nanos))
		}
	}
}
