package demand

import (
	"sync/atomic"

	"github.com/presize-dev/presize/pool/internal/arrays"
)

// Start tracks the class that half of the lengths fit, or four in five where they
// lie close together. Its zero value is at Usual.
type Start struct {
	level atomic.Int32 // in steps from the middle of Usual
}

// Usual is the class to start at when nothing is known. 1 KiB is cheap to waste.
const Usual arrays.Class = 10

const (
	// With this many steps to a class, it takes several samples to move a steady estimate to another.
	steps = 32

	// A sample moves the estimate by a stride, but by one step if it is only just below. So
	// among close lengths, the estimate rests where four fit for each one that doesn't.
	stride = 4
)

// Class returns the estimate.
func (s *Start) Class() arrays.Class { return classAt(s.level.Load()) }

func classAt(level int32) arrays.Class {
	return arrays.Class((level + int32(Usual)*steps + steps/2) / steps)
}

// Steady reports whether a length of the estimated class would change nothing.
func (s *Start) Steady() bool { return s.level.Load()%steps == 0 }

// Observe takes the class that a buffer needed. A sample moves the estimate towards it.
// Any other buffer counts only if the start was Oversized for it, so that a fall in sizes
// shows at once.
func (s *Start) Observe(need arrays.Class, sampled bool) {
	need = min(need, arrays.Largest)
	level := s.level.Load()
	class, middle := classAt(level), int32(need-Usual)*steps
	switch {
	case !sampled:
		if Oversized(need.Size(), class.Size()) {
			s.level.Store(level - 1)
		}
	case level == middle:
		// Writing nothing keeps the cache line shared.
	case level < middle:
		s.level.Store(min(level+stride, middle))
	case need < class-1:
		s.level.Store(level - stride)
	default:
		s.level.Store(level - 1)
	}
}
