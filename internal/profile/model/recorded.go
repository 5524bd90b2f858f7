package model

import (
	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// addRecordedMemory takes from a recording what heap and goroutine profiles would give.
func (m *Merger) addRecordedMemory(r *recording.Recording) {
	heap := memprofile.HeapOf(r)
	m.inHeapProfiles.addHeap(heap)
	m.estimateAllocation(heap)
	if memory, saved := recordedMemory(r, heap); m.report.Memory == nil || memory.Total() > m.report.Memory.Total() {
		m.report.Memory, m.report.Basis.SavedAtOnce = memory, saved
		m.report.Basis.HeapGoal, m.report.Basis.MarkedHeap = r.FullHeap, r.LiveHeap
	}
}

// A recording doesn't time the allocator, so these stand in. They were fitted to the CPU profiles
// of the programs in bench, and may be off by half on another machine.
const (
	nanosPerObject = 40
	nanosPerByte   = 0.05
)

// The allocator is made cheaper only for objects up to this size.
const largestBatched = 512

// estimateAllocation adds the time that a recording's allocations probably took. It adds none for
// a few samples, since one of a tiny object would stand for more than a short run's whole time.
func (m *Merger) estimateAllocation(h *memprofile.Heap) {
	var samples int64
	for _, a := range h.Allocations {
		samples += a.Samples
	}
	if samples < FewHeapSamples {
		m.addAllocation(Allocation{Estimated: true})
		return
	}
	var nanos float64
	for _, a := range h.Allocations {
		perObject := nanosPerObject * float64(a.Objects())
		nanos += perObject + nanosPerByte*float64(a.Bytes)
		if a.Size <= largestBatched {
			m.report.Basis.SmallObjectNanos += int64(perObject)
		}
	}
	m.addAllocation(Allocation{Nanos: int64(nanos), Estimated: true})
}

// recordedMemory returns the heap of a recording as its last collection found it, and its stacks at their
// peak. It also returns the bytes that packing saves of those.
func recordedMemory(r *recording.Recording, heap *memprofile.Heap) (m *Memory, saved int64) {
	var sleepers, stacks, savedInAll float64
	for _, e := range r.Events {
		if e.Kind == layout.Sleep {
			sleepers += float64(e.Count)
			stacks += float64(e.Count) * float64(e.Largest)
			savedInAll += float64(e.Copied)
		}
	}
	// A recording counts every goroutine that ever slept. Only so many fit in the stacks at one time.
	atOnce := min(float64(r.MostStacks)/max(stacks, 1), 1)
	m = &Memory{
		SleepingStacks: min(int64(atOnce*stacks), r.MostStacks),
		Garbage:        max(r.FullHeap-r.LiveHeap, 0),
		Sleepers:       int64(atOnce * sleepers),
	}
	m.OtherStacks = r.MostStacks - m.SleepingStacks
	m.splitHeap(heap, r.LiveHeap, presumedReaders(m.Sleepers))
	return m, int64(atOnce * savedInAll)
}
