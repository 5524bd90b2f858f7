package recording

import (
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// The sample types: a count for each kind of event up to the skips, in their order,
// and then the bytes that the three kinds of growth copied, and their time.
var sampleTypes = [...][2]string{
	{"stack_growths", "count"}, {"stack_shrinks", "count"},
	{"slice_growths", "count"}, {"slice_first_allocations", "count"},
	{"map_growths", "count"}, {"map_first_allocations", "count"},
	{"stack_copied", "bytes"}, {"slice_copied", "bytes"}, {"map_copied", "bytes"},
	{"growth_time", "nanoseconds"},
}

// growthKinds are in the order of their sample types for bytes copied.
var growthKinds = []layout.Kind{layout.StackGrowth, layout.SliceGrowth, layout.MapGrowth}

const firstCopiedType = int(layout.SliceSkip)

// Profile returns the events of some time as a pprof profile.
func Profile(events []Event, wallNanos int64, rules Rules) *profile.Profile {
	p := &profile.Profile{
		TimeNanos:     time.Now().UnixNano(),
		DurationNanos: wallNanos,
		PeriodType:    &profile.ValueType{Type: "growths", Unit: "count"},
		Period:        1,
		// With this, pprof doesn't look for a binary to find the names in.
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	for _, t := range sampleTypes {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: t[0], Unit: t[1]})
	}
	locations := map[Frame]*profile.Location{}
	for _, e := range events {
		if e.Kind >= layout.SliceSkip {
			continue
		}
		sample := &profile.Sample{Value: e.sampleValues()}
		for _, frame := range rules.sampleStack(&e) {
			if locations[frame] == nil {
				locations[frame] = addLocation(p, frame)
			}
			sample.Location = append(sample.Location, locations[frame])
		}
		p.Sample = append(p.Sample, sample)
	}
	// Merging makes one of all that is equal, and drops samples of nothing. It can't fail for one profile.
	p, _ = profile.Merge([]*profile.Profile{p})
	return p
}

func (e *Event) sampleValues() []int64 {
	values := make([]int64, len(sampleTypes))
	values[e.Kind] = e.Count
	if i := slices.Index(growthKinds, e.Kind); i >= 0 {
		values[firstCopiedType+i], values[len(values)-1] = e.Copied, e.Nanos
	}
	return values
}

// sampleStack gives the growth of a stack its site as its outermost frame.
func (r Rules) sampleStack(e *Event) []Frame {
	isGoexit := func(f Frame) bool { return f.Function == "runtime.goexit" }
	stack := slices.DeleteFunc(slices.Clone(r.Blamed(e)), isGoexit)
	if len(stack) == 0 {
		stack = []Frame{{Function: "(call stack left out)"}}
	}
	if e.Origin != nil {
		stack = append(stack, r.Site(e.Origin))
	}
	return stack
}

func addLocation(p *profile.Profile, frame Frame) *profile.Location {
	id := uint64(len(p.Location) + 1)
	function := &profile.Function{ID: id, Name: frame.Function, SystemName: frame.Function, Filename: frame.File}
	line := profile.Line{Function: function, Line: frame.Line}
	location := &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{line}}
	p.Function, p.Location = append(p.Function, function), append(p.Location, location)
	return location
}
