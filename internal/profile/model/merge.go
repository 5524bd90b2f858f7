package model

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// ErrMixed says that a Merger was given both kinds of input, whose figures don't add up.
var ErrMixed = errors.New("recordings and profiles can't be merged: report on each apart")

// A Merger sums up inputs by site. Of their call stacks it keeps only those of one process's
// memory. Its zero value is ready for use.
type Merger struct {
	report   Report
	findings map[site]*Finding
	sleeps   map[Place]Sleep

	ran map[string]bool // the functions in the samples of CPU profiles

	inHeapProfiles, inAllocationProfiles allocationSums
	largest                              snapshot // of those that profiles gave
}

type site struct {
	kind          string
	place, caller Place
}

// These stand in where an event has no call stack, or its goroutine no origin.
var (
	leftOut       = Place{Function: "(call stacks that were left out)"}
	unknownOrigin = Place{Function: "(goroutines of unknown origin, such as threads made by C)"}
)

// PlaceOf returns the line of a frame.
func PlaceOf(frame recording.Frame) Place {
	return Place{symbol.Tidy(frame.Function), frame.File, frame.Line}
}

func (m *Merger) finding(s site) *Finding {
	f := m.findings[s]
	if f == nil {
		f = &Finding{Kind: s.kind, Place: s.place}
		if s.caller != (Place{}) {
			f.Caller = &s.caller
		}
		if s.kind == Stack {
			f.Goroutines = &Goroutines{candidates: map[int64]candidate{}, crossings: map[crossing]int64{}}
		}
		m.findings[s] = f
	}
	return f
}

// originPlace returns the go statement to blame for an origin's goroutines.
func originPlace(origin *recording.Origin) Place {
	if origin == nil {
		return unknownOrigin
	}
	place := PlaceOf(blame.Rules.Site(origin))
	place.Function, _ = symbol.CutGoWrapper(place.Function)
	return place
}

func (m *Merger) stackFinding(origin *recording.Origin) *Finding {
	return m.finding(site{kind: Stack, place: originPlace(origin)})
}

func (m *Merger) containerFinding(kind string, stack []recording.Frame) *Finding {
	if len(stack) == 0 {
		return m.finding(site{kind: kind, place: leftOut})
	}
	s := site{kind: kind, place: PlaceOf(stack[0])}
	i := slices.IndexFunc(stack, func(f recording.Frame) bool { return !symbol.IsStandard(f.Function) })
	if i > 0 {
		s.caller = PlaceOf(stack[i])
	}
	return m.finding(s)
}

// admit counts one more input, which must be a recording only if all the others are.
func (m *Merger) admit(source, program string) error {
	if m.report.Inputs == 0 {
		m.report.Source = source
		m.findings, m.ran = map[site]*Finding{}, map[string]bool{}
	}
	if (m.report.Source == FromRecordings) != (source == FromRecordings) {
		return ErrMixed
	}
	if source == FromProfiles {
		m.report.Source = source
	}
	m.report.Inputs++
	// The path may be of another system than this one.
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	if i, found := slices.BinarySearch(m.report.Programs, name); !found && name != "" {
		m.report.Programs = slices.Insert(m.report.Programs, i, name)
	}
	return nil
}

// AddRecording merges in a recording.
func (m *Merger) AddRecording(r *recording.Recording) error {
	if err := m.admit(FromRecordings, r.Program); err != nil {
		return err
	}
	m.report.CPUNanos += r.CPUNanos
	m.report.Shortened += r.Shortened
	m.report.Dropped += r.Dropped
	basis := &m.report.Basis
	basis.EstimatedCPU = basis.EstimatedCPU || r.EstimatedCPU
	basis.SizingOff = basis.SizingOff || !r.Sizing
	basis.PresizeOn = basis.PresizeOn || !r.Off
	basis.PackingOn = basis.PackingOn || r.Packing
	if r.Collections > 0 {
		m.addCollector(Collector{
			Nanos:       r.CollectorNanos,
			IdleNanos:   r.IdleMarkNanos,
			Collections: r.Collections,
			LiveHeap:    r.LiveHeap,
		})
	}

	if r.HasAllocations {
		m.addRecordedMemory(r)
	}

	for _, origin := range r.Origins {
		f := m.stackFinding(origin)
		for i, count := range origin.Sizes {
			f.count(1024<<i, count)
		}
		f.Goroutines.Sized += origin.Sized
		f.Goroutines.Learnt = max(f.Goroutines.Learnt, origin.Learnt)
	}
	if r.Sizing {
		m.report.Sizing = cmp.Or(m.report.Sizing, new(Sizing))
		m.report.Sizing.add(r)
	}
	for i := range r.Events {
		switch e := &r.Events[i]; {
		case e.Count == 0 && e.Nanos == 0, e.Kind == layout.Allocation:
		case e.Kind == layout.Sleep:
			m.addSleep(e, r.Packing)
		default:
			m.addEvent(e)
		}
	}
	return nil
}

func (s *Sizing) add(r *recording.Recording) {
	for _, origin := range r.Origins {
		for _, count := range origin.Sizes {
			s.Goroutines += count
		}
		s.Sized += origin.Sized
	}
	s.Budget = max(s.Budget, r.Budget)
	s.Held = max(s.Held, r.Held)
	s.PeakHeld = max(s.PeakHeld, r.PeakHeld)
}

func (m *Merger) addCollector(more Collector) {
	c := cmp.Or(m.report.Collector, new(Collector))
	c.Nanos += more.Nanos
	c.IdleNanos += more.IdleNanos
	c.Collections += more.Collections
	c.LiveHeap = max(c.LiveHeap, more.LiveHeap)
	m.report.Collector = c
}

func (m *Merger) addEvent(e *recording.Event) {
	var f *Finding
	switch e.Kind {
	case layout.StackGrowth, layout.StackShrink:
		f = m.stackFinding(e.Origin)
	case layout.SliceGrowth, layout.SliceFirst, layout.SliceSkip:
		f = m.containerFinding(Slice, blame.Rules.Blamed(e))
	default:
		f = m.containerFinding(Map, blame.Rules.Blamed(e))
	}
	switch e.Kind {
	case layout.StackShrink:
		f.add(Cost{Shrinks: e.Count, ShrinkNanos: e.Nanos, ShrinkCopied: e.Copied})
		return
	case layout.SliceFirst, layout.MapFirst:
		f.FirstAllocations += e.Count
		return
	case layout.SliceSkip, layout.MapSkip:
		f.add(Cost{Skipped: e.Count, SkippedCopy: e.Copied})
		f.Learnt = max(f.Learnt, e.Largest)
		return
	}
	f.add(Cost{Nanos: e.Nanos, Growths: e.Count, Copied: e.Copied})
	f.Largest = max(f.Largest, e.Largest)
	if f.Kind == Stack {
		f.Goroutines.consider(e.Stack, e.Largest, e.Count)
	} else {
		f.count(recording.RoundUp(e.Largest), e.Count)
		f.Unit = max(f.Unit, e.Unit)
	}
}

func (c *Cost) add(more Cost) {
	c.Nanos += more.Nanos
	c.Growths += more.Growths
	c.Copied += more.Copied
	c.FirstAllocations += more.FirstAllocations
	c.Shrinks += more.Shrinks
	c.ShrinkNanos += more.ShrinkNanos
	c.ShrinkCopied += more.ShrinkCopied
	c.Skipped += more.Skipped
	c.SkippedCopy += more.SkippedCopy
}

// count adds n to the bucket of a size.
func (f *Finding) count(size, n int64) {
	if n == 0 {
		return
	}
	i, found := slices.BinarySearchFunc(f.Sizes, size, func(b Bucket, size int64) int {
		return cmp.Compare(b.Size, size)
	})
	if !found {
		f.Sizes = slices.Insert(f.Sizes, i, Bucket{Size: size})
	}
	f.Sizes[i].Count += n
}
