package model

import (
	"errors"
	"testing"

	"github.com/presize-dev/presize/internal/profile/cpuprofile"
	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/rt/recording"
)

func TestALineThatDidNotRunIsNotBlamedForAWindow(t *testing.T) {
	by := func(function string, bytes int64) memprofile.Allocation {
		stack := []recording.Frame{{Function: function, File: "/src/main.go", Line: 1}}
		return memprofile.Allocation{Stack: stack, Size: 64, Samples: 100, Bytes: bytes}
	}
	for window, wantLines := range map[int64]int{30e9: 1, 0: 2} {
		var m Merger
		cpu := &cpuprofile.Profile{Samples: FewSamples, Nanos: 1e9, AllocationNanos: 1e8}
		cpu.Functions = []string{"main.serve"}
		heap := &memprofile.Heap{WindowNanos: window}
		heap.Allocations = append(heap.Allocations, by("main.load", 9<<20), by("main.serve", 1<<20))
		if err := errors.Join(m.AddProfile(cpu), m.AddHeap(heap)); err != nil {
			t.Fatal(err)
		}
		lines := m.Report().Allocated.Lines
		if len(lines) != wantLines {
			t.Errorf("a window of %d ns has the lines %+v", window, lines)
		}
		for _, l := range lines {
			if (l.Nanos > 0) != (l.Function == "main.serve") {
				t.Errorf("%s is given %d ns", l.Function, l.Nanos)
			}
		}
	}
}
