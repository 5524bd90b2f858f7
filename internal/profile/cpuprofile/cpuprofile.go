// Package cpuprofile finds growth, allocation and the collector in a CPU profile of any Go
// program, and gives growth in the terms of a recording.
//
// A profile lacks two things that a recording has. It has no go statements, so a
// goroutine's site is the function that it starts in. And Go cuts a call stack off
// at 64 frames, losing its start, so the site of a deep sample has to be inferred.
package cpuprofile

import (
	"iter"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// Depth is the number of frames at which Go's CPU profiler cuts a call stack off.
const Depth = 64

// No profiler keeps a call stack that is deeper than this.
const greatestDepth = 1 << 14

// A Profile is a CPU profile that has been checked and added up.
type Profile struct {
	Program   string // its path, if the profile has that
	PresizeOn bool   // it is not of stock Go
	Nanos     int64  // all of the CPU time
	WallNanos int64
	Samples   int64 // how many times the profiler looked

	Functions []string // all that it saw

	CollectorNanos  int64 // without idle marking
	IdleMarkNanos   int64
	AllocationNanos int64 // without growth, and without the collector

	// These overlap with the above, and with growth.
	SmallObjectNanos int64 // in handing out objects from spans that are at hand
	StackWalkNanos   int64

	samples []sample
	sites   []*site
}

// A DeepPath is the call stack that took the most bytes, of those from one site.
type DeepPath struct {
	Origin *recording.Origin
	Stack  []recording.Frame
	CutOff bool // some of the site's call stacks were, so there may be a deeper one
}

// Is reports whether a profile is one for Read.
func Is(raw *profile.Profile) bool { return timeAt(raw) >= 0 }

// timeAt returns which of a sample's values is its time, or -1.
func timeAt(raw *profile.Profile) int {
	return slices.IndexFunc(raw.SampleType, func(t *profile.ValueType) bool {
		return t.Type == "cpu" && t.Unit == "nanoseconds"
	})
}

// Read takes a valid profile for which Is is true. With a binary, which must match, frames have sizes.
func Read(raw *profile.Profile, binary *frames.Binary) (*Profile, error) {
	p := &Profile{WallNanos: max(raw.DurationNanos, 0)}
	if len(raw.Mapping) > 0 {
		p.Program = raw.Mapping[0].File
	}
	for _, function := range raw.Function {
		p.Functions = append(p.Functions, function.Name)
	}
	if err := p.readSamples(raw, timeAt(raw), p.readLocations(raw.Location, binary)); err != nil {
		return nil, err
	}
	if err := p.checkBinary(raw.Mapping, binary); err != nil {
		return nil, err
	}
	return p, nil
}

// Events yields an event for each sample that is in growth. It has a time and no count.
func (p *Profile) Events() iter.Seq[*recording.Event] {
	return func(yield func(*recording.Event) bool) {
		for _, s := range p.samples {
			kind, stack, grows := s.growth()
			if !grows {
				continue
			}
			e := &recording.Event{Kind: kind, Stack: framesOf(stack), Nanos: s.nanos}
			if kind != layout.StackGrowth {
				// Whatever is inlined into the function that grows a container is not its caller.
				e.Stack = e.Stack[max(slices.IndexFunc(e.Stack, hasRole), 0):]
			}
			if from := s.site(); from != nil && kind == layout.StackGrowth {
				e.Origin = &from.origin
			}
			if !yield(e) {
				return
			}
		}
	}
}

// DeepPaths yields the deep path of each site that has a sample.
func (p *Profile) DeepPaths() iter.Seq[DeepPath] {
	return func(yield func(DeepPath) bool) {
		for _, s := range p.sites {
			if s.sampled && !yield(DeepPath{&s.origin, framesOf(s.deepest), s.cutOff}) {
				return
			}
		}
	}
}

// Lines yields lines of source, with the time in and under each. A line comes once
// for every place in machine code that it has. Recursion counts a sample only once.
func (p *Profile) Lines() iter.Seq2[recording.Frame, int64] {
	countedIn := map[*location]int{}
	nanos := map[*location]int64{}
	for i, s := range p.samples {
		number := i + 1
		for _, loc := range s.stack {
			if countedIn[loc] != number {
				countedIn[loc] = number
				nanos[loc] += s.nanos
			}
		}
	}
	return func(yield func(recording.Frame, int64) bool) {
		for loc, n := range nanos {
			for _, frame := range loc.frames {
				if !yield(frame, n) {
					return
				}
			}
		}
	}
}

func framesOf(stack []*location) []recording.Frame {
	count := 0
	for _, loc := range stack {
		count += len(loc.frames)
	}
	list := make([]recording.Frame, 0, count)
	for _, loc := range stack {
		list = append(list, loc.frames...)
	}
	return list
}
