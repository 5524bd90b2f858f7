package dangling

// partsInSpan is how finely pointers are told apart. It gives the smallest stack a part of its own.
const partsInSpan = 16

// A partSet has a bit for each part of a span.
type partSet uint16

// partsBetween returns the parts from one offset in a span of a size to another, both included.
//
//go:nosplit
func partsBetween(first, last, spanSize uintptr) partSet {
	partSize := spanSize / partsInSpan
	return partSet(2<<(last/partSize) - uint32(1)<<(first/partSize))
}

// marks is what is known of a span of stacks in one cycle, which lasts from the start of a
// collection to that of the next. It is one word, so that markers need no lock.
//
// From the low bits up it has the parts that a pointer was found to, the parts that are
// vacated, the flag held, and the number of the cycle.
type marks uint64

const (
	vacatedShift = partsInSpan

	// held says that the span has been held, and charged to the budget, in this cycle.
	held marks = 1 << (2 * partsInSpan)

	cycleShift = 2*partsInSpan + 1
)

// found returns the parts that a pointer was found to.
//
//go:nosplit
func (m marks) found() partSet { return partSet(m) }

// stranded returns the vacated parts that a pointer was found to.
//
//go:nosplit
func (m marks) stranded() partSet { return partSet(m) & partSet(m>>vacatedShift) }

// in brings marks up to a cycle. A part stays vacated only while every cycle finds a pointer to it.
//
//go:nosplit
func (m marks) in(cycle uint32) marks {
	fresh := marks(cycle) << cycleShift
	switch m >> cycleShift << cycleShift {
	case fresh:
		return m
	case fresh - 1<<cycleShift:
		return fresh | marks(m.stranded())<<vacatedShift
	}
	return fresh
}
