package containers

import (
	"flag"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	standInForTheRuntime()
	m.Run()
}

func repeated(need uintptr, n int) []uintptr { return slices.Repeat([]uintptr{need}, n) }

func TestAPlansSize(t *testing.T) {
	const stock, unit = 64, 24
	for name, c := range map[string]struct {
		reach uintptr
		needs []uintptr
		want  uintptr
	}{
		"one probe is not enough":       {sliceReach, []uintptr{3000}, 0},
		"steady":                        {sliceReach, []uintptr{3000, 3000}, 3000},
		"close together":                {sliceReach, []uintptr{3000, 5000, 4000, 4500}, 5000},
		"far apart":                     {sliceReach, []uintptr{100, 5000, 4000, 4500}, 100},
		"a few that had not finished":   {sliceReach, append(repeated(3000, 14), 64, 64), 3000},
		"a rare double is not worth it": {mapReach, append(repeated(512, 15), 1024), 512},
		"a common one is":               {mapReach, append(repeated(512, 8), repeated(1024, 8)...), 1024},
		"out of reach":                  {mapReach, []uintptr{1025, 1025}, 0},
	} {
		if size := decide(c.needs, unit, stock*c.reach, probeInterval).size; size != c.want {
			t.Errorf("%s: the size is %d, want %d", name, size, c.want)
		}
	}
}

func TestNoPlanGoesBeyondItsReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reach := rapid.SampledFrom([]uintptr{sliceReach, mapReach}).Draw(t, "reach")
		unit := rapid.UintptrRange(1, 5000).Draw(t, "unit")
		stock := rapid.UintptrRange(1, largestSkip/2/unit).Draw(t, "stock")
		needs := rapid.SliceOfN(rapid.UintptrRange(stock, stock*reach+1), 0, historyLen).Draw(t, "needs")
		lastInterval := uint32(1) << rapid.IntRange(0, 8).Draw(t, "log of the last interval")
		d := decide(needs, unit, stock*reach, lastInterval)
		if d.size > stock*reach || d.size*unit > largestSkip || d.safeSize > d.size {
			t.Fatalf("the size is %d, and the safe one %d", d.size, d.safeSize)
		}
		if d.interval == 0 || d.interval&(d.interval-1) != 0 || d.interval > 2*lastInterval {
			t.Fatalf("one in %d is a probe", d.interval)
		}
	})
}

func TestAFallIsProbedSoon(t *testing.T) {
	for newest, want := range map[uintptr]uint32{100: shortProbeInterval, 2000: probeInterval} {
		needs := append([]uintptr{newest}, repeated(3000, historyLen-1)...)
		if interval := decide(needs, 24, 64*sliceReach, probeInterval).interval; interval != want {
			t.Errorf("after a need of %d, one in %d is a probe, want one in %d", newest, interval, want)
		}
	}
}

var onTheHeap []byte

// The bound needs the first half of this: a charge is never refunded for capacity that is unused.
func TestUsedElementsNeverOverstates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.UintptrRange(1, 300).Draw(t, "unit")
		size := rapid.UintptrRange(1, 500).Draw(t, "size")
		length := rapid.UintptrRange(0, size).Draw(t, "length")
		known := rapid.UintptrRange(0, length).Draw(t, "known")
		every := rapid.UintptrRange(1, 3).Draw(t, "one element in so many is not zero")
		offset := rapid.UintptrRange(0, unit-1).Draw(t, "offset of its one byte")
		onTheHeap = make([]byte, size*unit)
		for i := uintptr(0); i < length; i += every {
			onTheHeap[i*unit+offset] = 1
		}
		used := usedElements(uintptr(unsafe.Pointer(&onTheHeap[0])), known, size, unit)
		runtime.KeepAlive(onTheHeap)
		if used < known || used > length || every == 1 && used != length {
			t.Fatalf("%d elements are taken to be used", used)
		}
	})
}
