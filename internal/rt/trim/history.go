package trim

// A history is what a map remembers of shrinking, or 0 if it never has.
//
// Its lowest bits say whether it is reused. If not, the rest is the second in which it last shrank.
type history uint32

const (
	shrunk, reused history = 1, 2

	kindBits = 2
)

func shrunkAt(now int64) history { return history(now/second)<<kindBits | shrunk }

func (h history) isReused() bool { return h == reused }

// afterRefill returns the history of a map in which a table that has shrunk has been filled again.
func (h history) afterRefill(now int64) history {
	// A map that has stayed small for long has gained by shrinking, and may do so after its next peak too.
	const longSeconds = 120
	if h&shrunk != 0 && (shrunkAt(now)-h)>>kindBits < longSeconds {
		return reused
	}
	return h
}
