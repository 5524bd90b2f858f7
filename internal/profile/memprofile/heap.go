package memprofile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// An Allocation is the objects of one size from one call stack, as its samples estimate them.
type Allocation struct {
	Stack   []recording.Frame // without the allocator's own frames
	Size    int64             // of one object
	Samples int64
	Bytes   int64
	Live    int64 // of those bytes
}

// Objects returns how many were allocated.
func (a *Allocation) Objects() int64 { return a.Bytes / max(a.Size, 1) }

// A Heap is a heap profile or an allocation profile. The two differ only in name, unless
// one is of a window of time.
type Heap struct {
	Allocations []Allocation // without those that came of taking profiles

	IsOfAllocations bool  // by its name
	WindowNanos     int64 // or 0, if it covers the program's whole life
	AllBytes        int64 // with those that came of taking profiles
}

// IsHeap reports whether a profile is one for ReadHeap. A profiling service may keep only some of Go's values.
func IsHeap(raw *profile.Profile) bool {
	return valueAt(raw, "alloc_space") >= 0 || valueAt(raw, "inuse_space") >= 0
}

// ReadHeap takes a valid profile for which IsHeap is true.
func ReadHeap(raw *profile.Profile) *Heap {
	h := &Heap{IsOfAllocations: raw.DefaultSampleType == "alloc_space", WindowNanos: max(raw.DurationNanos, 0)}
	objectsAt, bytesAt := valueAt(raw, "alloc_objects"), valueAt(raw, "alloc_space")
	liveAt := valueAt(raw, "inuse_space")
	for _, s := range raw.Sample {
		objects := value(s, objectsAt)
		a := Allocation{Stack: stackOf(s), Bytes: value(s, bytesAt), Live: value(s, liveAt)}
		// Both values were rounded down when they were scaled, so only the label has the exact size.
		a.Size = a.Bytes / max(objects, 1)
		if sizes := s.NumLabel["bytes"]; len(sizes) > 0 && sizes[0] > 0 {
			a.Size = sizes[0]
		}
		a.Samples = int64(math.Ceil(float64(objects)*chance(a.Size, raw.Period) - 0.01))
		h.add(a)
	}
	return h
}

// HeapOf returns the allocations in a recording.
func HeapOf(r *recording.Recording) *Heap {
	h := new(Heap)
	for i := range r.Events {
		e := &r.Events[i]
		if e.Kind != layout.Allocation || e.Count == 0 {
			continue
		}
		size := max(e.Copied/e.Count, 1)
		bytesEach := float64(size) / chance(size, cmp.Or(e.Unit, layout.UsualSamplePeriod))
		scaled := func(samples int64) int64 { return int64(min(float64(samples)*bytesEach, largestValue)) }
		h.add(Allocation{Stack: e.Stack, Size: size, Samples: e.Count, Bytes: scaled(e.Count), Live: scaled(e.Live())})
	}
	return h
}

// chance returns how likely the profiler is to pick an object. It picks bytes at random, at a mean
// distance of period, or picks every object if that is 1.
func chance(size, period int64) float64 {
	if period <= 1 {
		return 1
	}
	return -math.Expm1(-float64(size) / float64(period))
}

func (h *Heap) add(a Allocation) {
	h.AllBytes += a.Bytes
	if a.Bytes+a.Live == 0 || slices.ContainsFunc(a.Stack, isProfiler) {
		return
	}
	if i := slices.IndexFunc(a.Stack, func(f recording.Frame) bool { return !isRuntime(f) }); i >= 0 {
		a.Stack = a.Stack[i:]
	} else {
		a.Stack = nil
	}
	h.Allocations = append(h.Allocations, a)
}

// Live returns the bytes of all that is live.
func (h *Heap) Live() (bytes int64) {
	for _, a := range h.Allocations {
		bytes += a.Live
	}
	return bytes
}

// isProfiler reports whether a frame is of taking a profile. Each takes a compressor of over
// a mebibyte, which would otherwise lead the report on a quiet program.
func isProfiler(frame recording.Frame) bool {
	// Do only labels the program's own work.
	inProfiler := strings.HasPrefix(frame.Function, "runtime/pprof.") && frame.Function != "runtime/pprof.Do"
	return inProfiler || strings.HasPrefix(frame.Function, "net/http/pprof.")
}

func isRuntime(frame recording.Frame) bool {
	return strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")
}
