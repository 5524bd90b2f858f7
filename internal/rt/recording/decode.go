package recording

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// An Error says what is wrong with a recording.
type Error string

func (e Error) Error() string { return string(e) }

const (
	errCutOff  Error = "the recording is cut off"
	errDamaged Error = "the recording is damaged"
)

// Is reports whether data starts as a recording does.
func Is(data []byte) bool {
	n := min(len(data), len(layout.Magic))
	return n > 0 && bytes.Equal(data[:n], []byte(layout.Magic[:n]))
}

// Decode reads all of a recording, which may be damaged, or still being written.
func Decode(data []byte) (*Recording, error) {
	words, err := usedWords(data)
	if err != nil {
		return nil, err
	}
	if !isSound(words, len(data)) {
		return nil, errDamaged
	}
	r := reader{words: words}
	rec := &Recording{Events: r.read(data)}
	r.readHeader(rec)
	r.readDetails(rec)
	return rec, nil
}

// usedWords returns the header and the whole blocks, in this machine's byte order.
func usedWords(data []byte) ([]int64, error) {
	const headSize = layout.HeadWords * layout.WordSize
	if !Is(data) {
		return nil, Error("not a recording")
	}
	if len(data) < headSize {
		return nil, errCutOff
	}
	var order binary.ByteOrder = binary.LittleEndian
	if data[layout.HeadVersion*layout.WordSize] == 0 {
		order = binary.BigEndian
	}
	word := func(i int) uint64 { return order.Uint64(data[i*layout.WordSize:]) }
	version, used, length := word(layout.HeadVersion), word(layout.HeadUsed), word(layout.HeadLength)
	switch {
	case version > layout.Version:
		return nil, fmt.Errorf("the recording is of version %d, and this presize reads up to %d: update presize",
			version, layout.Version)
	case max(used, length) > largestValue:
		return nil, errDamaged
	case max(used, length) > uint64(len(data)):
		return nil, errCutOff
	case version == 0 || used > layout.MaxSize || used%layout.WordSize != 0:
		return nil, errDamaged
	}
	words := make([]int64, max(used, headSize)/layout.WordSize)
	for i := range words {
		words[i] = int64(word(i))
	}
	return words, nil
}

func (r *reader) readHeader(rec *Recording) {
	head := r.words
	flags := head[layout.HeadFlags]
	rec.Sizing, rec.Packing = flags&layout.FlagSizing != 0, flags&layout.FlagPacking != 0
	rec.Off, rec.HasAllocations = flags&layout.FlagOff != 0, head[layout.HeadVersion] >= 4
	rec.WallNanos, rec.CPUNanos = head[layout.HeadWallNanos], head[layout.HeadCPUNanos]
	rec.EstimatedCPU = flags&layout.FlagEstimatedCPU != 0
	// In a copy of a recording that has only just begun, these may be yet to come.
	rec.Program, rec.GoVersion = r.strings[head[layout.HeadProgram]], r.strings[head[layout.HeadGoVersion]]
	rec.Shortened, rec.Dropped = head[layout.HeadShortened], head[layout.HeadDropped]
	rec.Budget = int64(min(uint64(head[layout.HeadBudget]), largestValue))
	rec.Held, rec.PeakHeld = head[layout.HeadCharged], head[layout.HeadMostCharged]
}

// readDetails adds all that no profile shows.
func (r *reader) readDetails(rec *Recording) {
	for at, block := range r.blocks {
		switch typeOf(block) {
		case layout.TypeEvent:
			e := &rec.Events[r.events[at]]
			e.Unit = block[layout.EventUnit]
			r.sizeFrames(e.Stack, block[layout.EventFrames:])
		case layout.TypeOrigin:
			origin := r.origins[at]
			r.sizeFrames(origin.Stack, block[layout.OriginFrames:])
			if location := block[layout.OriginFunction]; r.locations[location] != nil {
				origin.Function.Size = r.frameSize(location)
			}
			origin.Learnt = block[layout.OriginLearnt]
			origin.addCounts(block)
			rec.Origins = append(rec.Origins, origin)
		case layout.TypeTally:
			if origin := r.origins[block[layout.TallyOf]]; origin != nil {
				origin.addCounts(block[layout.TallyShift:])
			}
		case layout.TypeCollector:
			rec.Collections, rec.LiveHeap = block[layout.CollectorCount], block[layout.CollectorLiveHeap]
			rec.CollectorNanos, rec.IdleMarkNanos = block[layout.CollectorNanos], block[layout.CollectorIdleNanos]
			if len(block) >= layout.CollectorWords {
				rec.FullHeap, rec.MostStacks = block[layout.CollectorFullHeap], block[layout.CollectorStacks]
			}
		}
	}
	for _, origin := range rec.Origins {
		for i, count := range origin.Sizes {
			// A copy can catch a goroutine's leaving a size on one P, and miss its arrival on another.
			origin.Sizes[i] = max(count, 0)
		}
	}
}

// sizeFrames fills in how much of a stack each frame takes. Of a location's frames, all but the
// last were inlined.
func (r *reader) sizeFrames(stack []Frame, folded []int64) {
	callBytes := min(r.words[layout.HeadCallBytes], layout.WordSize)
	for _, word := range folded {
		location := word % layout.Once
		frames := stack[:len(r.locations[location])]
		stack = stack[len(frames):]
		for i := range frames {
			frames[i].Repeats, frames[i].Inlined = word/layout.Once, i < len(frames)-1
		}
		own := &frames[len(frames)-1]
		own.Size = r.frameSize(location)
		own.Bytes = (own.Size + callBytes) * own.Repeats
	}
}

// frameSize is limited, so that a frame's bytes can't overflow however often it repeats.
func (r *reader) frameSize(location int64) int64 {
	const largestFrame = 1 << 31 // the runtime keeps a frame's size in an int32
	return min(r.words[location/layout.WordSize+layout.LocationFrameSize], largestFrame)
}

func (o *Origin) addCounts(counts []int64) {
	o.Sized = min(o.Sized+counts[layout.OriginSized], largestValue)
	for i := range o.Sizes {
		o.Sizes[i] = max(min(o.Sizes[i]+counts[layout.OriginSizes+i], largestValue), -largestValue)
	}
}
