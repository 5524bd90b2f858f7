package trim

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
)

// Package sparse calls these hooks, on the stack of a goroutine that writes to a map.

// FewestTables is the least length of the directory of a map that may shrink. It is set once.
//
//go:linkname FewestTables
var FewestTables int

// Init runs once, before the first goroutine.
func Init() {
	// A map gets so many from about 14,000 elements. A smaller one has little to give, and is
	// likelier to be dropped soon, which would waste the work.
	const usual, never = 32, 1<<31 - 1
	switch {
	case !core.Config.Trim || core.WordSize != 8:
		FewestTables = never
	case background.IsHarsh():
		FewestTables = 1
	default:
		FewestTables = usual
	}
}

// measuring counts the calls of testing.AllocsPerRun that are under way. That warms a function up
// with one run, and a map takes two to show that it is reused. So none shrinks meanwhile, and the
// result is that of a warm map.
var measuring atomic.Int32

// CountMeasuring adds to that count.
//
//go:linkname CountMeasuring
func CountMeasuring(delta int32) { measuring.Add(delta) }

// MayShrink reports whether a sparse map may.
//
//go:linkname MayShrink
func MayShrink(h *history) bool {
	return (!h.isReused() || background.IsHarsh()) && measuring.Load() == 0 && hasRoomForGarbage()
}

// hasRoomForGarbage reports whether the heap can be let grow to its goal. A program that makes no
// garbage of its own may count on never getting there.
func hasRoomForGarbage() bool {
	const noGoal = 1 << 60
	goal := gcController.heapGoal()
	if goal >= noGoal {
		// Such a program may still collect at moments of its own choosing.
		return memstats.numforcedgc != 0 && core.CgroupLimit == core.NoLimit
	}
	mapped := gcController.mappedReady.Load()
	return goal+mapped-min(heapRetained(), mapped) <= core.CgroupLimit
}

// givenUp is the bytes of tables that have become garbage by shrinking.
var givenUp atomic.Int64

// Shrank is told that a map has given up some bytes.
//
//go:linkname Shrank
func Shrank(h *history, bytes uintptr) {
	*h = shrunkAt(mapTime())
	givenUp.Add(int64(bytes))
	metrics.Count(metrics.MapBytes, int64(bytes))
}

// Refilled is told that a table which has shrunk has been filled again.
//
//go:linkname Refilled
func Refilled(h *history) { *h = h.afterRefill(mapTime()) }

// mapTime stands still under GOGC=off. So there a map that ever grows again is reused, and its
// garbage can't pile up.
func mapTime() int64 {
	if gcController.gcPercent.Load() < 0 {
		return 0
	}
	return background.PolicyTime(nanotime())
}
