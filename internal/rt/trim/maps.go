package trim

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/containers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// Package sparse calls these hooks, on the stack of a goroutine that writes to a map.

// FewestTables is the least length of the directory of a map that may shrink. It is set once.
//
//go:linkname FewestTables
var FewestTables int

// Init runs once, before the first goroutine.
func Init() {
	// A map gets so many from about 3,600 elements. A smaller one has too little to give.
	const usual, never = 8, 1<<31 - 1
	switch {
	case !core.Config.Trim || core.WordSize != 8:
		FewestTables = never
	case core.IsHarsh:
		FewestTables = 1
	default:
		FewestTables = usual
	}
}

// A map remembers the second in which it last shrank, or 0 if it has not, or that it is reused.
const reused = ^uint32(0)

func currentSecond() uint32 { return uint32(core.PolicyTime(nanotime())/second) + 1 }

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
func MayShrink(shrunkAt *uint32, directory unsafe.Pointer) bool {
	// The ledger takes it that all the tables of a map in it are of one size.
	return *shrunkAt != reused && measuring.Load() == 0 && !containers.IsMapInLedger(directory)
}

// givenUp is the bytes of tables that have become garbage by shrinking.
var givenUp atomic.Int64

// Shrank is told that a map has given up some bytes.
//
//go:linkname Shrank
func Shrank(shrunkAt *uint32, bytes uintptr) {
	*shrunkAt = currentSecond()
	givenUp.Add(int64(bytes))
	observe.Count(observe.MapBytes, int64(bytes))
}

// Regrows is told that a table is growing. A map that stayed small for long has gained by shrinking,
// and may do so after its next peak too.
//
//go:linkname Regrows
func Regrows(shrunkAt *uint32) {
	switch {
	case *shrunkAt == 0 || *shrunkAt == reused:
	case currentSecond()-*shrunkAt < longestPeriod/second && !core.IsHarsh:
		*shrunkAt = reused
	default:
		*shrunkAt = 0
	}
}
