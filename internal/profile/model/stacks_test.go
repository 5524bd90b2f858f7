package model

import (
	"math/bits"
	"testing"

	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

const kib = 1 << 10

// recordSite returns the report on one site, given how many of its goroutines need each
// size. They start on 2 KiB or, but for the first ten, on a learnt size.
func recordSite(t *testing.T, needs map[int64]int64, learnt int64) *Goroutines {
	t.Helper()
	origin := &recording.Origin{Stack: []recording.Frame{{Function: "main.serve"}}, Learnt: learnt}
	r := &recording.Recording{Origins: []*recording.Origin{origin}}
	run := func(start, need, count int64) {
		origin.Sizes[bits.Len64(uint64(max(start, need)/kib))-1] += count
		for size := 2 * start; size <= need; size *= 2 {
			r.Events = append(r.Events, recording.Event{
				Kind: layout.StackGrowth, Origin: origin, Largest: size, Count: count,
			})
		}
	}
	for need, count := range needs {
		if learnt > 0 && count > 10 {
			origin.Sized += count - 10
			run(learnt, need, count-10)
			count = 10
		}
		run(2*kib, need, count)
	}
	return reportOn(t, r).Findings[0].Goroutines
}

func reportOn(t *testing.T, r *recording.Recording) *Report {
	t.Helper()
	var m Merger
	if err := m.AddRecording(r); err != nil {
		t.Fatal(err)
	}
	return m.Report()
}

func TestTheStackNeededIsTheSameWithSizing(t *testing.T) {
	for name, c := range map[string]struct {
		needs        map[int64]int64
		learnt, want int64
	}{
		"one outlier":          {map[int64]int64{16 * kib: 23700, 64 * kib: 1}, 16 * kib, 16 * kib},
		"two sizes, and one":   {map[int64]int64{8 * kib: 9000, 16 * kib: 9000, 64 * kib: 1}, 16 * kib, 16 * kib},
		"one in fifty is deep": {map[int64]int64{8 * kib: 4900, 64 * kib: 100}, 8 * kib, 64 * kib},
		"only a few grow":      {map[int64]int64{2 * kib: 50000, 32 * kib: 5}, 0, 32 * kib},
	} {
		for _, learnt := range []int64{0, c.learnt} {
			if got := recordSite(t, c.needs, learnt).Needed; got != c.want {
				t.Errorf("%s, with %d learnt: needs %d, want %d", name, learnt, got, c.want)
			}
		}
	}
}

func TestTheCrossingCallIsCountedOverAllPaths(t *testing.T) {
	origin := &recording.Origin{Stack: []recording.Frame{{Function: "main.serve"}}}
	origin.Sizes[3] = 100
	grow := func(size, count int64, callee, caller string) recording.Event {
		stack := []recording.Frame{{Function: "main.inlined", Inlined: true}, {Function: callee}, {Function: caller}}
		return recording.Event{Kind: layout.StackGrowth, Origin: origin, Stack: stack, Largest: size, Count: count}
	}
	r := reportOn(t, &recording.Recording{Origins: []*recording.Origin{origin}, Events: []recording.Event{
		grow(4*kib, 100, "main.early", "main.a"),
		grow(8*kib, 40, "main.encode", "main.a"),
		grow(8*kib, 30, "main.decode", "main.a"),
		grow(8*kib, 30, "main.decode", "main.b"),
	}})
	if got, want := r.Findings[0].Goroutines.Crossing, "main.decode"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
