package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

// stackGuard is how little of a stack is left when it grows, on 64-bit Unix.
const stackGuard = 928

// A candidate for the deep path is the call stack that most often grew a stack to
// some size. A CPU profile has no sizes or counts, so there it is the deepest.
type candidate struct {
	stack        []recording.Frame
	count, bytes int64
}

// A crossing is a call of some function that grew a stack to some size.
type crossing struct {
	function string
	size     int64
}

// consider offers a call stack that grew a stack to a size, count times.
func (g *Goroutines) consider(stack []recording.Frame, size, count int64) {
	offered := candidate{stack: stack, count: count}
	for _, frame := range stack {
		offered.bytes += frame.Bytes
	}
	// A stack grows in the prologue of a real call, and never in an inlined one.
	if i := slices.IndexFunc(stack, func(f recording.Frame) bool { return !f.Inlined }); i >= 0 && count > 0 {
		g.crossings[crossing{stack[i].Function, size}] += count
	}
	best, ok := g.candidates[size]
	if !ok || offered.count > best.count || offered.count == best.count && offered.bytes > best.bytes {
		g.candidates[size] = offered
	}
}

// sumUpGoroutines works out the stack that a site needs, and the path that needs it.
func (f *Finding) sumUpGoroutines() {
	g := f.Goroutines
	var bytes float64
	for _, bucket := range f.Sizes {
		g.Count += bucket.Count
		bytes += float64(bucket.Size) * float64(bucket.Count)
	}
	if g.Count > 0 {
		g.MemoryEach = int64(bytes / float64(g.Count))
	}
	g.Needed = f.stackNeeded()

	// The deep path is the candidate for the largest size, up to the one needed.
	pathSize := int64(-1)
	for size := range g.candidates {
		if size <= g.Needed {
			pathSize = max(pathSize, size)
		}
	}
	g.setPath(g.candidates[pathSize])
	g.Crossing = g.commonestCrossing()
	g.candidates, g.crossings = nil, nil

	// A CPU profile has no stack sizes, only the frames on the path.
	if g.Needed == 0 && g.PathBytes > 0 {
		g.Needed = recording.RoundUp(g.PathBytes + stackGuard)
	}
}

// stackNeeded returns the largest size that 1% reached, of the goroutines that outgrew
// their first stack. The odd one that ends a collection or runs an initialiser goes
// deeper, and says nothing of its site.
func (f *Finding) stackNeeded() int64 {
	least := f.Goroutines.leastOutgrown()
	var outgrew int64
	for _, bucket := range f.Sizes {
		if bucket.Size >= least {
			outgrew += bucket.Count
		}
	}
	var reached int64
	for _, bucket := range slices.Backward(f.Sizes) {
		reached += bucket.Count
		if float64(reached) >= float64(outgrew)/100 {
			return bucket.Size
		}
	}
	return f.Largest
}

// leastOutgrown returns the smallest stack that some goroutine did not start with in
// stock Go. One that started on a learnt size counts as having grown to it, so that
// sizing doesn't change what a site is said to need.
func (g *Goroutines) leastOutgrown() int64 {
	least := int64(math.MaxInt64)
	for size := range g.candidates {
		least = min(least, size)
	}
	if g.Sized > 0 {
		least = min(least, g.Learnt)
	}
	return least
}

func (g *Goroutines) commonestCrossing() string {
	var function string
	var most int64
	for c, count := range g.crossings {
		// A tie goes to the first name, so that the same inputs give the same report.
		if c.size == g.Needed && (count > most || count == most && c.function < function) {
			function, most = c.function, count
		}
	}
	return symbol.Tidy(function)
}

// setPath turns a call stack around, and folds the calls of each function into one.
func (g *Goroutines) setPath(c candidate) {
	g.PathBytes = c.bytes
	for _, frame := range slices.Backward(c.stack) {
		place := PlaceOf(frame)
		_, wrapper := symbol.CutGoWrapper(frame.Function)
		if g.Runs == "" && !wrapper && !blame.Rules.IsLauncher(frame) {
			g.Runs = place.Function
		}
		if frame.Bytes == 0 || frame.Function == "runtime.goexit" {
			continue
		}
		i := slices.IndexFunc(g.Path, func(f Frame) bool {
			return f.Function == place.Function && f.Size == frame.Size
		})
		if i < 0 {
			i = len(g.Path)
			g.Path = append(g.Path, Frame{Place: place, Size: frame.Size})
		}
		g.Path[i].Repeats += frame.Repeats
		g.Path[i].Bytes += frame.Bytes
	}
}

// LargestFrames returns the n functions that take the most of the deep path.
func (g *Goroutines) LargestFrames(n int) []Frame {
	frames := slices.Clone(g.Path)
	slices.SortStableFunc(frames, func(a, b Frame) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return frames[:min(n, len(frames))]
}
