package recording

import (
	"slices"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

const (
	// One word can stand for many frames, if calls were inlined there. Real recordings stay far
	// below so many for each word and so many more, which bounds the memory that reading takes.
	mostFramesPerWord, spareFrames = 2, 1 << 19

	// The writer follows no call stack for more frames than this.
	mostRepeats = 1 << 30
)

// A checker knows the blocks that it has passed, by their offsets.
type checker struct {
	types      map[int64]int64
	frames     map[int64]int // of each location
	framesLeft int
}

// isSound reports whether a reader can trust the words of a file: each block is whole, refers
// only to earlier ones of the right type, and has counts that can be added up.
func isSound(words []int64, fileSize int) bool {
	// The budget is left out, since it may be as large as the user likes.
	if !areCounts(words[layout.HeadVersion:layout.HeadBudget]...) ||
		!areCounts(words[layout.HeadCharged], words[layout.HeadMostCharged]) {
		return false
	}
	c := checker{map[int64]int64{}, map[int64]int{}, mostFramesPerWord*(fileSize/layout.WordSize) + spareFrames}
	for at := int64(layout.HeadWords); at < int64(len(words)); {
		length := words[at+layout.BlockShape] >> layout.TypeBits
		if length <= 0 || length > int64(len(words))-at {
			return false
		}
		block, offset := words[at:at+length], at*layout.WordSize
		if !c.block(offset, block) {
			return false
		}
		c.types[offset] = typeOf(block)
		at += length
	}
	return true
}

func areCounts(words ...int64) bool {
	return !slices.ContainsFunc(words, func(word int64) bool { return word < 0 || word > largestValue })
}

func (c *checker) isNoneOr(blockType, offset int64) bool {
	return offset == 0 || c.types[offset] == blockType
}

func (c *checker) block(at int64, block []int64) bool {
	switch typeOf(block) {
	case layout.TypeString:
		return len(block) >= layout.StringBytes && areCounts(block[layout.StringLength]) &&
			block[layout.StringLength] <= int64(len(block)-layout.StringBytes)*layout.WordSize
	case layout.TypeLocation:
		return c.location(at, block)
	case layout.TypeOrigin:
		return hasOriginCounts(block) && c.stack(block[layout.OriginFrames:])
	case layout.TypeEvent:
		return len(block) >= layout.EventFrames && areCounts(block[layout.EventCount:layout.EventFrames]...) &&
			block[layout.EventKind] < int64(layout.Kinds) &&
			c.isNoneOr(layout.TypeOrigin, block[layout.EventOrigin]) && c.stack(block[layout.EventFrames:])
	case layout.TypeTally:
		return c.tally(block)
	case layout.TypeCollector:
		return len(block) > layout.CollectorLiveHeap && areCounts(block[layout.CollectorCount:]...)
	}
	return false
}

func (c *checker) location(at int64, block []int64) bool {
	if len(block) <= layout.LocationLines || !areCounts(block[layout.LocationFrameSize:]...) {
		return false
	}
	for line := range slices.Chunk(block[layout.LocationLines:], layout.WordsPerLine) {
		if len(line) < layout.WordsPerLine ||
			!c.isNoneOr(layout.TypeString, line[0]) || !c.isNoneOr(layout.TypeString, line[1]) {
			return false
		}
		c.frames[at]++
	}
	return true
}

func (c *checker) stack(folded []int64) bool {
	for _, word := range folded {
		frames := c.frames[word%layout.Once]
		c.framesLeft -= frames
		if frames == 0 || c.framesLeft < 0 || word/layout.Once > mostRepeats {
			return false
		}
	}
	return true
}

func hasOriginCounts(block []int64) bool {
	isTooLarge := func(count int64) bool { return count < -largestValue || count > largestValue }
	return len(block) >= layout.OriginFrames && areCounts(block[layout.OriginFunction:layout.OriginSizes]...) &&
		!slices.ContainsFunc(block[layout.OriginSizes:layout.OriginFrames], isTooLarge)
}

func (c *checker) tally(block []int64) bool {
	if len(block) < layout.TallyShift {
		return false
	}
	counts := block[layout.TallyShift:]
	switch c.types[block[layout.TallyOf]] {
	case layout.TypeEvent:
		return len(counts) >= layout.EventKind && areCounts(counts[layout.EventCount:layout.EventKind]...)
	case layout.TypeOrigin:
		return hasOriginCounts(counts)
	}
	return false
}
