//go:build linux

package cases

import (
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/presize-dev/presize/e2e/gauge"
)

// In these cases, one function builds maps of very different sizes.

// kept puts the maps on the heap.
var kept map[int]int

//go:noinline
func buildMap(entries int) {
	m := map[int]int{}
	for i := range entries {
		m[i] = i
	}
	kept = m
}

// Allocations is what a piece of work took from the heap.
type Allocations struct{ Count, Bytes int }

// allocationsOf rounds a mean down as testing.AllocsPerRun does, which drops the odd one that the runtime makes.
func allocationsOf(work func()) Allocations {
	const runs = 8
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range runs {
		work()
	}
	runtime.ReadMemStats(&after)
	return Allocations{int(after.Mallocs-before.Mallocs) / runs, int(after.TotalAlloc-before.TotalAlloc) / runs}
}

// buildSmallAfterLarge returns what a small map takes, at a site that has built a hundred large ones.
func buildSmallAfterLarge(small, large int) (last Allocations) {
	// A site is a line and the calls that led to it, so one call builds them all.
	for _, entries := range append(slices.Repeat([]int{large}, 12), small) {
		last = allocationsOf(func() { buildMap(entries) })
	}
	return last
}

// MapOfTwoTables is built where maps have had many, each of which is an allocation.
var MapOfTwoTables = gauge.Define("map-of-two-tables", func() Allocations { return buildSmallAfterLarge(1000, 10_000) })

// MapToClone is built where maps have had one far larger table. A clone, a range and a clear all walk
// the whole of a map's tables, so their cost shows in the bytes that it was built with.
var MapToClone = gauge.Define("map-to-clone", func() Allocations { return buildSmallAfterLarge(50, 600) })

// MapsAtEveryDepth has a stack grow at each point of a map's growth, and returns the last map's length.
var MapsAtEveryDepth = gauge.Define("maps-at-every-depth", func() int {
	done := make(chan struct{})
	for i := range 20_000 {
		go func() {
			under(i%1500, func() { buildMap(600) })
			done <- struct{}{}
		}()
		<-done
	}
	return len(kept)
})
