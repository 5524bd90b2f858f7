// Package memprofile reads what a Go program says of its memory: heap, allocation and
// goroutine profiles, and the runtime's totals.
//
// Its words:
//
//	sample  An object that the heap profiler picked. It stands for many that it did not.
//	live    Said of an object that outlived the last collection which the profile knows of.
//	waiter  A goroutine that is parked. A profile doesn't say for how long.
package memprofile

import (
	"slices"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/rt/recording"
)

// No real count or size comes near this, and sums of a profile's worth of them can't overflow.
const largestValue = 1 << 50

// valueAt returns where the samples of a profile have a type of value, or -1.
func valueAt(raw *profile.Profile, name string) int {
	return slices.IndexFunc(raw.SampleType, func(t *profile.ValueType) bool { return t.Type == name })
}

// value returns 0 for one that is missing, or is negative as in a difference of two profiles.
func value(s *profile.Sample, at int) int64 {
	if at < 0 {
		return 0
	}
	return min(max(s.Value[at], 0), largestValue)
}

// stackOf returns a sample's call stack, innermost first.
func stackOf(s *profile.Sample) []recording.Frame {
	var stack []recording.Frame
	for _, location := range s.Location {
		for _, line := range location.Line {
			frame := recording.Frame{Function: line.Function.Name, File: line.Function.Filename, Line: line.Line}
			stack = append(stack, frame)
		}
	}
	return stack
}
