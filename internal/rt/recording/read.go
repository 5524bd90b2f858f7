package recording

import (
	"slices"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// No real count or size comes near this, and sums of them can't overflow.
const largestValue = 1 << 56

// A reader has the blocks that it has read, by their offsets.
type reader struct {
	words     []int64
	strings   map[int64]string
	locations map[int64][]Frame
	origins   map[int64]*Origin
	events    map[int64]int // their indexes
}

// Read returns what a profile needs of a sound recording, given both as bytes and as words.
func Read(data []byte, words []int64) (events []Event, wallNanos int64) {
	return (&reader{words: words}).read(data), words[layout.HeadWallNanos]
}

// blocks yields each block's offset and words. Where a file was cut short, it ends at the zeroes.
func (r *reader) blocks(yield func(int64, []int64) bool) {
	for at := int64(layout.HeadWords); at < int64(len(r.words)); {
		length := r.words[at+layout.BlockShape] >> layout.TypeBits
		if length == 0 || !yield(at*layout.WordSize, r.words[at:at+length]) {
			return
		}
		at += length
	}
}

func typeOf(block []int64) int64 { return block[layout.BlockShape] % (1 << layout.TypeBits) }

func (r *reader) read(data []byte) (events []Event) {
	r.strings, r.locations = map[int64]string{}, map[int64][]Frame{}
	r.origins, r.events = map[int64]*Origin{}, map[int64]int{}
	for at, block := range r.blocks {
		switch typeOf(block) {
		case layout.TypeString:
			r.strings[at] = string(data[at+layout.StringBytes*layout.WordSize:][:block[layout.StringLength]])
		case layout.TypeLocation:
			r.locations[at] = r.location(block)
		case layout.TypeOrigin:
			r.origins[at] = &Origin{Stack: r.stack(block[layout.OriginFrames:])}
			if frames := r.locations[block[layout.OriginFunction]]; len(frames) > 0 {
				r.origins[at].Function = frames[len(frames)-1]
			}
		case layout.TypeEvent:
			r.events[at] = len(events)
			events = append(events, r.event(block))
		case layout.TypeTally:
			if i, isEvent := r.events[block[layout.TallyOf]]; isEvent {
				events[i].addCounts(block[layout.TallyShift:])
			}
		}
	}
	estimateTimes(events)
	return events
}

func (r *reader) location(block []int64) (frames []Frame) {
	for line := range slices.Chunk(block[layout.LocationLines:], layout.WordsPerLine) {
		frames = append(frames, Frame{Function: r.strings[line[0]], File: r.strings[line[1]], Line: line[2]})
	}
	return frames
}

func (r *reader) stack(folded []int64) []Frame {
	locations := make([][]Frame, len(folded))
	for i, word := range folded {
		locations[i] = r.locations[word%layout.Once]
	}
	return slices.Concat(locations...)
}

func (r *reader) event(block []int64) Event {
	e := Event{
		Kind:    layout.Kind(block[layout.EventKind]),
		Origin:  r.origins[block[layout.EventOrigin]],
		Stack:   r.stack(block[layout.EventFrames:]),
		Largest: block[layout.EventLargest],
	}
	e.addCounts(block)
	return e
}

func (e *Event) addCounts(counts []int64) {
	e.Count = min(e.Count+counts[layout.EventCount], largestValue)
	e.Copied = min(e.Copied+counts[layout.EventCopied], largestValue)
	e.Nanos = min(e.Nanos+counts[layout.EventNanos], largestValue)
	e.timed = min(e.timed+counts[layout.EventTimed], largestValue)
}

// estimateTimes scales each event's time up from those that were timed. The rest
// are taken to cost what is usual for their kind and size, so that one slow
// sample at a rare call stack stands only for itself.
func estimateTimes(events []Event) {
	const enough = 16 // timings, for one slow one not to rule their mean
	type class struct {
		kind layout.Kind
		size int64
	}
	type total struct{ nanos, timed float64 }
	usual := map[class]total{}
	for _, e := range events {
		c := class{e.Kind, RoundUp(e.Largest)}
		usual[c] = total{usual[c].nanos + float64(e.Nanos), usual[c].timed + float64(e.timed)}
	}
	for i := range events {
		e := &events[i]
		u := usual[class{e.Kind, RoundUp(e.Largest)}]
		if e.timed >= enough {
			u = total{float64(e.Nanos), float64(e.timed)}
		}
		rest := float64(max(e.Count-e.timed, 0)) * u.nanos / max(u.timed, 1)
		e.Nanos += int64(min(rest, largestValue))
	}
}
