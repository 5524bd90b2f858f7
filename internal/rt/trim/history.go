package trim

// A history is what a map remembers of shrinking, or 0 if it never has.
//
// The lowest bits say what the rest is: the second in which it last shrank or, for a reused map,
// the depth of its directory.
type history uint32

const (
	shrunk, reused history = 1, 2

	kindBits = 2
)

func shrunkAt(now int64) history { return history(now/second)<<kindBits | shrunk }

// isReused reports whether a map whose directory has a depth must not shrink. One that has become
// several times larger than it was when it was reused has had a new peak.
func (h history) isReused(depth uint8) bool {
	return h&reused != 0 && history(depth) <= h>>kindBits+1
}

// afterRefill returns the history of a map in which a table that has shrunk has been filled again.
func (h history) afterRefill(now int64, depth uint8) history {
	// A map that has stayed small for long has gained by shrinking, and may do so after its next peak too.
	if h&shrunk != 0 && (shrunkAt(now)-h)>>kindBits < longestPeriod/second {
		return history(depth)<<kindBits | reused
	}
	return h
}
