package trim

import "math/bits"

// A history is what a map remembers of shrinking, or 0 if it never has.
//
// The lowest bits say which of two things the rest is. After a shrinking, the rest is the length
// in bits of the map's count of elements, and the second. For a reused map it is the depth of its directory.
type history uint32

const (
	shrunk, reused history = 1, 2

	kindBits, lengthBits = 2, 6
	secondShift          = kindBits + lengthBits
)

func secondAt(now int64) history { return history(now/second) << secondShift }

func shrunkAt(now int64, elements uint64) history {
	return secondAt(now) | history(bits.Len64(elements))<<kindBits | shrunk
}

// isReused reports whether a map whose directory has a depth must not shrink. One that has become
// several times larger than it was when it was reused has had a new peak.
func (h history) isReused(depth uint8) bool {
	return h&reused != 0 && history(depth) <= h>>kindBits+1
}

// afterGrowth returns the history of a map in which a table that has shrunk is growing again.
func (h history) afterGrowth(now int64, depth uint8, elements uint64) history {
	if h&shrunk == 0 {
		return h
	}
	// One table can fill by chance, or with tombstones. The whole map must have more than doubled.
	hasGrown := history(bits.Len64(elements)) >= h>>kindBits&(1<<lengthBits-1)+2
	// A map that has stayed small for long has gained by shrinking, and may do so after its next peak too.
	seconds := (secondAt(now) - h>>secondShift<<secondShift) >> secondShift
	if hasGrown && seconds < longestPeriod/second {
		return history(depth)<<kindBits | reused
	}
	return h
}
