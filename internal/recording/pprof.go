package recording

import (
	"slices"
	"strconv"
	"time"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/recording/layout"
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

// A ProfileBuilder merges recordings into a pprof profile.
type ProfileBuilder struct {
	Rules Rules

	profile   *profile.Profile
	functions map[[2]string]*profile.Function
	locations map[place]*profile.Location
	samples   map[string]*profile.Sample
}

type place struct {
	function, file string
	line           int64
}

// Profile returns what has been added.
func (b *ProfileBuilder) Profile() *profile.Profile {
	if b.profile != nil {
		return b.profile
	}
	b.profile = &profile.Profile{
		TimeNanos:  time.Now().UnixNano(),
		PeriodType: &profile.ValueType{Type: "growths", Unit: "count"},
		Period:     1,
		// With this, pprof doesn't look for a binary to find the names in.
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	for _, t := range sampleTypes {
		b.profile.SampleType = append(b.profile.SampleType, &profile.ValueType{Type: t[0], Unit: t[1]})
	}
	b.functions = map[[2]string]*profile.Function{}
	b.locations = map[place]*profile.Location{}
	b.samples = map[string]*profile.Sample{}
	return b.profile
}

// AddEvents merges in the events of some time. The growth of a stack has its site as its
// outermost frame.
func (b *ProfileBuilder) AddEvents(events []Event, wallNanos int64) {
	b.Profile().DurationNanos += wallNanos
	for i := range events {
		e := &events[i]
		if e.Count == 0 && e.Nanos == 0 || e.Kind >= layout.SliceSkip {
			continue
		}
		isGoexit := func(f Frame) bool { return f.Function == "runtime.goexit" }
		stack := slices.DeleteFunc(slices.Clone(b.Rules.Blamed(e)), isGoexit)
		if len(stack) == 0 {
			stack = []Frame{{Function: "(call stack left out)"}}
		}
		if e.Origin != nil {
			stack = append(stack, b.Rules.Site(e.Origin))
		}
		values := b.sample(stack).Value
		values[e.Kind] += e.Count
		if i := slices.Index(growthKinds, e.Kind); i >= 0 {
			values[firstCopiedType+i] += e.Copied
			values[len(values)-1] += e.Nanos
		}
	}
}

func (b *ProfileBuilder) sample(stack []Frame) *profile.Sample {
	locations := make([]*profile.Location, len(stack))
	var key []byte
	for i, frame := range stack {
		locations[i] = b.location(frame)
		key = append(strconv.AppendUint(key, locations[i].ID, 36), ' ')
	}
	s := b.samples[string(key)]
	if s == nil {
		s = &profile.Sample{Location: locations, Value: make([]int64, len(sampleTypes))}
		b.samples[string(key)] = s
		b.profile.Sample = append(b.profile.Sample, s)
	}
	return s
}

func (b *ProfileBuilder) location(frame Frame) *profile.Location {
	at := place{frame.Function, frame.File, frame.Line}
	if l := b.locations[at]; l != nil {
		return l
	}
	name := [2]string{frame.Function, frame.File}
	f := b.functions[name]
	if f == nil {
		f = &profile.Function{
			ID: uint64(len(b.functions) + 1), Name: frame.Function, SystemName: frame.Function, Filename: frame.File,
		}
		b.functions[name] = f
		b.profile.Function = append(b.profile.Function, f)
	}
	l := &profile.Location{
		ID:      uint64(len(b.locations) + 1),
		Mapping: b.profile.Mapping[0],
		Line:    []profile.Line{{Function: f, Line: frame.Line}},
	}
	b.locations[at] = l
	b.profile.Location = append(b.profile.Location, l)
	return l
}
