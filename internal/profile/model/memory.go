package model

import (
	"cmp"
	"slices"

	"github.com/presize-dev/presize/internal/profile/memprofile"
)

// Memory is where the stacks and the heap of one process are. No byte is in two of its parts.
// Of several processes, or several looks at one, it is the largest.
type Memory struct {
	SleepingStacks int64 `json:"sleeping_stacks"`
	OtherStacks    int64 `json:"other_stacks"`
	IdleBuffers    int64 `json:"idle_buffers"` // those that a sleeper is waiting to read into
	OtherLiveHeap  int64 `json:"other_live_heap"`
	Garbage        int64 `json:"garbage"` // with the free memory that the system has not been given

	// Partial says that the runtime's totals were not given, so the parts are only what the profiles show.
	Partial bool `json:"partial,omitempty"`

	Sleepers int64 `json:"sleepers"`

	// KnownBuffers counts the idle buffers that are the standard library's. Any others are a guess.
	KnownBuffers int64 `json:"known_buffers,omitempty"`

	Holding  []Line      `json:"holding,omitempty"`  // the largest first
	Sleeping []SleepLine `json:"sleeping,omitempty"` // the commonest first
}

// Total returns the sum of the parts.
func (m *Memory) Total() int64 { return m.SleepingStacks + m.OtherStacks + m.LiveHeap() + m.Garbage }

// LiveHeap returns all of the live heap.
func (m *Memory) LiveHeap() int64 { return m.IdleBuffers + m.OtherLiveHeap }

// HoldsMost reports whether a line holds more than any other, and enough to stand out.
func (r *Report) HoldsMost(place Place) bool {
	const leastBytes, leastShare = 16 << 20, 0.4
	if r.Memory == nil || len(r.Memory.Holding) == 0 {
		return false
	}
	first := &r.Memory.Holding[0]
	return first.Place == place && first.Bytes >= leastBytes && first.Share >= leastShare
}

// A SleepLine is the goroutines that wait at one line, for one kind of thing.
type SleepLine struct {
	Place
	On         string `json:"on"`
	Goroutines int64  `json:"goroutines"`
	Frames     int64  `json:"frames"` // on the call stacks of all of them together
}

// usualStack stands in where no input has the size of the stacks. A goroutine that has
// used the network seldom has less.
const usualStack = 4 << 10

// A snapshot is what is known of the memory of one process. Any part may be nil.
type snapshot struct {
	heap       *memprofile.Heap
	goroutines *memprofile.Goroutines
	totals     *memprofile.Totals
}

// memory sums a snapshot up, and tells basis how far to trust it.
func (s snapshot) memory(basis *Basis) *Memory {
	if s == (snapshot{}) {
		return nil
	}
	basis.HasHeap, basis.HasGoroutines = s.heap != nil, s.goroutines != nil
	heap, goroutines := cmp.Or(s.heap, new(memprofile.Heap)), cmp.Or(s.goroutines, new(memprofile.Goroutines))
	live, stacks := heap.Live(), usualStack*goroutines.Count
	basis.MarkedHeap = live
	m := &Memory{Partial: s.totals == nil}
	if t := s.totals; t != nil {
		basis.HeapGoal, basis.Unprofiled = t.Goal, max(1-fraction(heap.AllBytes, t.Allocated), 0)
		live, stacks = liveNow(heap, t), t.Stacks
		m.Garbage = t.Heap - live
	}
	m.Sleeping, m.Sleepers = sleepLines(goroutines.Waiters)
	m.SleepingStacks = int64(float64(stacks) * fraction(m.Sleepers, goroutines.Count))
	m.OtherStacks = stacks - m.SleepingStacks
	m.splitHeap(heap, live, readersAmong(goroutines.Waiters))
	return m
}

// liveNow estimates the live heap. A heap profile is a collection or two behind, which is minutes
// in a quiet process. What has been allocated since is taken to last as the rest has.
func liveNow(heap *memprofile.Heap, totals *memprofile.Totals) int64 {
	if heap.AllBytes == 0 {
		return totals.Objects
	}
	scale := max(fraction(totals.Allocated, heap.AllBytes), 1)
	return int64(min(scale*float64(heap.Live()), float64(totals.Objects)))
}

// splitHeap shares the live heap out among lines, and between its two parts, as the samples do.
func (m *Memory) splitHeap(heap *memprofile.Heap, live int64, r readers) {
	scale := fraction(live, heap.Live())
	held := slices.Clone(heap.Allocations)
	sums := lineSums{}
	for i := range held {
		held[i].Live = int64(scale * float64(held[i].Live))
		sums.add(&held[i], held[i].Live)
	}
	m.Holding, _ = sums.rank()
	m.IdleBuffers, m.KnownBuffers = r.idleBuffers(held)
	m.IdleBuffers = min(m.IdleBuffers, live)
	m.OtherLiveHeap = live - m.IdleBuffers
}

func sleepLines(waiters []memprofile.Waiters) (lines []SleepLine, sleepers int64) {
	indexes := map[SleepLine]int{}
	for _, w := range waiters {
		at := nearest(w.Stack)
		if at < 0 {
			at = len(w.Stack) - 1 // the function that the goroutine runs says the most
		}
		line := SleepLine{Place: PlaceOf(w.Stack[at]), On: w.On}
		i, seen := indexes[line]
		if !seen {
			i = len(lines)
			indexes[line], lines = i, append(lines, line)
		}
		lines[i].Goroutines += w.Count
		lines[i].Frames += w.Count * int64(len(w.Stack))
		sleepers += w.Count
	}
	slices.SortFunc(lines, func(a, b SleepLine) int {
		return cmp.Or(
			cmp.Compare(b.Goroutines, a.Goroutines), comparePlaces(&a.Place, &b.Place), cmp.Compare(a.On, b.On))
	})
	return lines, sleepers
}
