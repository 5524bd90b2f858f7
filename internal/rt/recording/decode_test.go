package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A sample is a recording with every type of block, and the index of the first word of each.
type sample struct {
	words                                                           []int64
	name, location, origin, event, eventTally, originTally, collect int
}

const sampleName = "main.f"

func newSample() sample {
	s := sample{words: make([]int64, layout.HeadWords)}
	add := func(blockType, length int, values map[int]int64) (start int) {
		start = len(s.words)
		s.words = append(s.words, make([]int64, length)...)
		s.words[start+layout.BlockShape] = int64(length<<layout.TypeBits | blockType)
		for i, value := range values {
			s.words[start+i] = value
		}
		return start
	}
	const lines, shift = layout.LocationLines, layout.TallyShift
	s.name = add(layout.TypeString, layout.StringBytes+1, map[int]int64{layout.StringLength: int64(len(sampleName))})
	s.location = add(layout.TypeLocation, lines+2*layout.WordsPerLine, map[int]int64{
		layout.LocationFrameSize: 32, lines + 2: 10, lines + 3: offset(s.name), lines + 5: 20,
	})
	s.origin = add(layout.TypeOrigin, layout.OriginFrames, map[int]int64{
		layout.OriginFunction: offset(s.location), layout.OriginSized: 1, layout.OriginSizes + 1: 5,
	})
	s.event = add(layout.TypeEvent, layout.EventFrames+1, map[int]int64{
		layout.EventCount: 3, layout.EventLargest: 4096, layout.EventCopied: 30, layout.EventTimed: 1,
		layout.EventNanos: 100, layout.EventOrigin: offset(s.origin),
		layout.EventFrames: offset(s.location) + 2*layout.Once,
	})
	s.eventTally = add(layout.TypeTally, shift+layout.EventKind, map[int]int64{
		layout.TallyOf: offset(s.event), shift + layout.EventCount: 1, shift + layout.EventCopied: 10,
	})
	s.originTally = add(layout.TypeTally, shift+layout.OriginFrames, map[int]int64{
		layout.TallyOf: offset(s.origin), shift + layout.OriginSizes + 1: -2, shift + layout.OriginSizes + 2: -1,
	})
	s.collect = add(layout.TypeCollector, layout.CollectorWords, map[int]int64{layout.CollectorCount: 9})
	s.words[layout.HeadVersion], s.words[layout.HeadUsed] = layout.Version, offset(len(s.words))
	s.words[layout.HeadProgram], s.words[layout.HeadCallBytes] = offset(s.name), 8
	return s
}

func offset(word int) int64 { return int64(word) * layout.WordSize }

func (s sample) bytes(order binary.ByteOrder) []byte {
	data, _ := binary.Append(nil, order, s.words)
	copy(data, layout.Magic)
	copy(data[offset(s.name+layout.StringBytes):], sampleName)
	return data
}

func TestEveryBlockIsReadInEitherByteOrder(t *testing.T) {
	origin := &Origin{Function: Frame{Function: sampleName, Line: 20, Size: 32}, Sized: 1}
	origin.Sizes[1] = 3
	want := &Recording{Program: sampleName, Collections: 9, HasAllocations: true, Origins: []*Origin{origin}}
	want.Events = []Event{{
		Origin: origin, Largest: 4096, Count: 4, Copied: 40, Nanos: 400, timed: 1,
		Stack: []Frame{
			{Line: 10, Repeats: 2, Inlined: true},
			{Function: sampleName, Line: 20, Size: 32, Bytes: 80, Repeats: 2},
		},
	}}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if got, err := Decode(newSample().bytes(order)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read %+v, %v; want %+v", order, got, err, want)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	const tooOften = (mostRepeats + 1) * layout.Once
	s := newSample()
	for name, c := range map[string]struct {
		word  int
		value int64
	}{
		"no version":                    {layout.HeadVersion, 0},
		"half a word":                   {layout.HeadUsed, offset(len(s.words)) - 4},
		"a negative time":               {layout.HeadWallNanos, -1},
		"an empty block":                {s.event, layout.TypeEvent},
		"a block past the end":          {s.collect, 99<<layout.TypeBits | layout.TypeCollector},
		"an unknown block":              {s.collect, layout.CollectorWords<<layout.TypeBits | 99},
		"a long string":                 {s.name + layout.StringLength, 9},
		"a name that is no string":      {s.location + layout.LocationLines, offset(s.origin)},
		"too many goroutines":           {s.origin + layout.OriginSizes, 1 << 60},
		"an unknown kind":               {s.event + layout.EventKind, int64(layout.Kinds)},
		"an origin that is none":        {s.event + layout.EventOrigin, offset(s.name)},
		"a frame that is no location":   {s.event + layout.EventFrames, offset(s.name) + layout.Once},
		"endless recursion":             {s.event + layout.EventFrames, offset(s.location) + tooOften},
		"a tally of a string":           {s.eventTally + layout.TallyOf, offset(s.name)},
		"a tally that is too short":     {s.eventTally + layout.TallyOf, offset(s.origin)},
		"a negative count in the tally": {s.eventTally + layout.TallyShift + layout.EventCount, -1},
	} {
		damaged := newSample()
		damaged.words[c.word] = c.value
		if _, err := Decode(damaged.bytes(binary.LittleEndian)); !errors.Is(err, errDamaged) {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	data := newSample().bytes(binary.LittleEndian)
	for length := 1; length < len(data); length++ {
		if _, err := Decode(data[:length]); !errors.Is(err, errCutOff) {
			t.Fatalf("the first %d bytes give the error %v", length, err)
		}
	}
}

// Someone may cut a running program's file short. The rest of its last page then reads as zeroes.
func TestAProgramCanReadItsFileAfterAnyCut(t *testing.T) {
	for length := layout.HeadWords; length < len(newSample().words); length++ {
		s := newSample()
		clear(s.words[length:])
		want := 0
		if length > s.event {
			want = 1
		}
		if events, _ := Read(s.bytes(binary.NativeEndian), s.words); len(events) != want {
			t.Errorf("the first %d words have %d events, want %d", length, len(events), want)
		}
	}
}

func TestTimeIsEstimatedFromTheTimed(t *testing.T) {
	events := []Event{
		{Largest: 64, Count: 160, timed: 16, Nanos: 160}, // has enough timings of its own
		{Largest: 60, Count: 11, timed: 4, Nanos: 240},   // takes the usual 20 ns for the other seven
		{Largest: 128, Count: 5},                         // no growth of its size was timed
	}
	estimateTimes(events)
	if got, want := [3]int64{events[0].Nanos, events[1].Nanos, events[2].Nanos}, [3]int64{1600, 380, 0}; got != want {
		t.Errorf("the times are %v, want %v", got, want)
	}
}

func TestSubtractLeavesWhatCameLater(t *testing.T) {
	events := []Event{{Count: 5, Copied: 50, Nanos: 9}, {Count: 2, Nanos: 7}, {Count: 1}}
	Subtract(events, []Event{{Count: 3, Copied: 30, Nanos: 10}, {Count: 2, Nanos: 6}})
	if want := []Event{{Count: 2, Copied: 20}, {}, {Count: 1}}; !reflect.DeepEqual(events, want) {
		t.Errorf("it leaves %+v, want %+v", events, want)
	}
}

func TestAProfileSumsEqualCallStacks(t *testing.T) {
	rec, err := Decode(newSample().bytes(binary.LittleEndian))
	if err != nil {
		t.Fatal(err)
	}
	var builder ProfileBuilder
	builder.Add(rec)
	builder.Add(rec)
	samples, want := builder.Profile().Sample, []int64{8, 0, 0, 0, 0, 0, 80, 0, 0, 800}
	if len(samples) != 1 || !slices.Equal(samples[0].Value, want) {
		t.Errorf("the samples are %v, want one of %v", samples, want)
	}
}

func TestAProfileHasRecordingsThatAreWaitingToBeMerged(t *testing.T) {
	growthIn := func(function string) Event { return Event{Count: 1, Stack: []Frame{{Function: function}}} }
	var builder ProfileBuilder
	builder.Add(&Recording{WallNanos: 10, Events: []Event{growthIn("a"), growthIn("b"), growthIn("c")}})
	builder.Add(&Recording{WallNanos: 5, Events: []Event{growthIn("b")}})
	p := builder.Profile()
	var counts []int64
	for _, sample := range p.Sample {
		counts = append(counts, sample.Value[layout.StackGrowth])
	}
	if want := []int64{1, 2, 1}; !slices.Equal(counts, want) || p.DurationNanos != 15 {
		t.Errorf("the counts are %v in %d ns, want %v in 15", counts, p.DurationNanos, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(newSample().bytes(binary.LittleEndian))
	f.Add(newSample().bytes(binary.BigEndian))
	f.Fuzz(func(t *testing.T, data []byte) {
		unread := bytes.Clone(data)
		rec, err := Decode(data)
		if !bytes.Equal(data, unread) {
			t.Error("reading has changed the input")
		}
		if err != nil {
			return
		}
		for _, e := range rec.Events {
			hasNegativeFrame := slices.ContainsFunc(e.Stack, func(frame Frame) bool { return frame.Bytes < 0 })
			if min(e.Count, e.Copied, e.Nanos) < 0 || e.Kind >= layout.Kinds || hasNegativeFrame {
				t.Errorf("an event is %+v", e)
			}
		}
		var builder ProfileBuilder
		builder.Add(rec)
		if err := errors.Join(builder.Profile().CheckValid(), builder.Profile().Write(io.Discard)); err != nil {
			t.Error(err)
		}
	})
}
