package recording

import (
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A Frame is one call in a call stack. Stacks have the innermost first.
type Frame struct {
	Function, File string
	Line           int64

	// Size is the frame's, as the compiler gives it, and Bytes is what all of its
	// Repeats take up, return addresses included. A call that was inlined has
	// neither.
	Size, Bytes int64
	Repeats     int64
	Inlined     bool
}

// An Origin is a call stack that starts goroutines.
type Origin struct {
	Stack    []Frame
	Function Frame
	Sized    int64 // goroutines that started with a learnt size
	Learnt   int64 // the last such size

	// Sizes counts goroutines by the largest stack that they have had: 1 KiB << i.
	Sizes [layout.StackSizes]int64
}

// An Event is the growths of one kind, at one call stack, to one power of two.
type Event struct {
	Kind    layout.Kind
	Origin  *Origin // for a stack, if known
	Stack   []Frame // empty if there was no space for it
	Unit    int64   // bytes in an element or an entry
	Largest int64   // size reached: bytes, or entries for a map

	Count, Copied int64
	Nanos         int64 // estimated from those that were timed
	timed         int64
}

// WithoutScrapes removes the events that came of answering /debug/pprof/growth, since looking
// at a program is no part of its work.
func WithoutScrapes(events []Event) []Event {
	isOurs := func(frame Frame) bool {
		name, inPprof := strings.CutPrefix(frame.Function, "net/http/pprof.")
		return inPprof && strings.HasPrefix(strings.TrimPrefix(name, "(*"), "presize")
	}
	return slices.DeleteFunc(events, func(e Event) bool { return slices.ContainsFunc(e.Stack, isOurs) })
}

// Subtract leaves in events what has happened since an earlier state of the same recording.
func Subtract(events, earlier []Event) {
	for i, before := range earlier[:min(len(earlier), len(events))] {
		e := &events[i]
		e.Count -= before.Count
		e.Copied -= before.Copied
		e.Nanos = max(e.Nanos-before.Nanos, 0)
		if e.Count == 0 {
			e.Nanos = 0
		}
	}
}

// RoundUp returns the power of two that a size is counted under.
func RoundUp(size int64) int64 {
	power := int64(1)
	for power < min(size, largestValue) {
		power *= 2
	}
	return power
}
