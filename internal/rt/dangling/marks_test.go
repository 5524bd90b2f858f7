package dangling

import (
	"math/rand/v2"
	"testing"
)

func TestPartsBetweenHasJustThePartsThatARangeTouches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		spanSize := uintptr(32<<10) << random.IntN(12)
		first := uintptr(random.IntN(int(spanSize)))
		last := first + uintptr(random.IntN(int(spanSize-first)))
		var want partSet
		for part, partSize := uintptr(0), spanSize/partsInSpan; part < partsInSpan; part++ {
			if part*partSize <= last && first < (part+1)*partSize {
				want |= 1 << part
			}
		}
		if got := partsBetween(first, last, spanSize); got != want {
			t.Fatalf("from %d to %d of %d: %016b, want %016b", first, last, spanSize, got, want)
		}
	}
}

func TestAPartStaysVacatedOnlyWhileEveryCycleFindsAPointerToIt(t *testing.T) {
	const pointedAt, forgotten, all = 0b01, 0b10, 0b11
	// The number of the cycle does not fit whole, and may wrap.
	for _, cycle := range []uint32{1, 1<<31 - 1, 1<<32 - 1} {
		m := marks(0).in(cycle) | all<<vacatedShift | pointedAt | held
		if m.in(cycle) != m {
			t.Errorf("cycle %d: the marks changed within it", cycle)
		}
		next := m.in(cycle + 1)
		if next.found() != 0 || next&held != 0 {
			t.Errorf("cycle %d: the next one starts with %b", cycle, next)
		}
		if got := (next | pointedAt | forgotten).stranded(); got != pointedAt {
			t.Errorf("cycle %d: the next one strands %b", cycle, got)
		}
		if got := (m.in(cycle+2) | all).stranded(); got != 0 {
			t.Errorf("cycle %d: after one that found nothing, %b is stranded", cycle, got)
		}
	}
}
