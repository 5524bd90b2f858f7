package cpuprofile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A sample is a call stack, innermost first, and the time that was spent in it.
type sample struct {
	stack []*location
	nanos int64
	depth int // with inlined calls, as the profiler counts
}

func (s *sample) isCutOff() bool { return s.depth >= Depth }

// readSamples adds up the times, and finds each site's deep path. nanosAt says which of
// a sample's values is its time.
func (p *Profile) readSamples(raw *profile.Profile, nanosAt int, locations map[*profile.Location]*location) error {
	p.samples = make([]sample, len(raw.Sample))
	for i, from := range raw.Sample {
		s := &p.samples[i]
		s.nanos, s.stack = max(from.Value[nanosAt], 0), make([]*location, len(from.Location))
		for j, l := range from.Location {
			s.stack[j] = locations[l]
			s.depth += max(len(l.Line), 1)
		}
		if s.depth > greatestDepth {
			return fmt.Errorf("the profile is damaged: a sample has %d frames", s.depth)
		}
		p.count(s, raw.Period)
		if !s.isCutOff() {
			s.witness()
		}
	}
	// The site of a call stack that was cut off is known only once all whole ones have been seen.
	for _, s := range p.samples {
		if from := s.site(); from != nil {
			from.note(&s)
		}
	}
	return nil
}

// outermost returns the outermost location that is not a launcher. The runtime's own
// goroutines have none.
func (s *sample) outermost() *location {
	for _, loc := range slices.Backward(s.stack) {
		if loc.site != nil {
			return loc
		}
	}
	return nil
}

// witness offers a whole call stack as the witness of each function on it.
func (s *sample) witness() {
	start := s.outermost()
	if start == nil {
		return
	}
	for _, loc := range s.stack {
		if s.depth > loc.witness.depth {
			*loc.witness = witness{start.site, s.depth}
		}
	}
}

// site returns that of the sample's goroutine, or nil for one of the runtime's.
func (s *sample) site() *site {
	outermost := s.outermost()
	switch {
	case outermost == nil:
		return nil
	case s.isCutOff():
		return cmp.Or(outermost.witness.site, outermost.site)
	default:
		return outermost.site
	}
}

// ownFrom returns where the frames on the goroutine's own stack begin. Those before
// are on the system stack.
func (s *sample) ownFrom() int {
	for i, loc := range slices.Backward(s.stack) {
		if loc.switchesStack {
			return i + 1
		}
	}
	return 0
}

var kindOfRole = map[role]layout.Kind{
	growsStack: layout.StackGrowth,
	growsSlice: layout.SliceGrowth,
	growsMap:   layout.MapGrowth,
}

// growth returns the kind of growth that a sample is in, and the call stack from its
// cause outwards. The innermost cause counts, so a stack that grows within growslice
// is a stack's growth.
func (s *sample) growth() (kind layout.Kind, stack []*location, grows bool) {
	cause := slices.IndexFunc(s.stack, func(loc *location) bool { return loc.role != noRole })
	if cause < 0 {
		return 0, nil, false
	}
	kind, grows = kindOfRole[s.stack[cause].role]
	return kind, s.stack[max(cause, s.ownFrom()):], grows
}

// note keeps a sample's call stack if it is the site's deepest.
func (from *site) note(s *sample) {
	from.cutOff = from.cutOff || s.isCutOff()
	own := s.stack[s.ownFrom():]
	var bytes int64
	for _, loc := range own {
		bytes += loc.bytes
	}
	if !from.sampled || bytes > from.bytes {
		from.sampled, from.deepest, from.bytes = true, own, bytes
	}
}
