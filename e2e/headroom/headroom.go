// Package headroom has the scenarios that allocate garbage, and tell what the pacer did.
package headroom

import (
	"flag"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

const mib = 1 << 20

var rate = flag.Int("rate", 1000, "how many MiB the program seems to allocate in a second")

var garbage []byte

func goal() int { return gauge.Metric("/gc/heap/goal:bytes") }

func collections() int { return gauge.Metric("/gc/cycles/total:gc-cycles") }

func heldBytes() int {
	return gauge.Metric("/memory/classes/total:bytes") - gauge.Metric("/memory/classes/heap/released:bytes")
}

// A Pacing is what the pacer did while garbage was allocated.
type Pacing struct {
	Collections          int
	MostGoal, MedianGoal int
	PeakBytes            int // of all the memory that the runtime has not given back
}

func plainGarbage() {
	for range 128 {
		garbage = make([]byte, mib/128)
	}
	runtime.KeepAlive(garbage)
}

// churn calls a function that allocates a MiB, and moves the clock each time.
func churn(mibs int, allocate func()) Pacing {
	before, peak := collections(), 0
	goals := make([]int, mibs)
	for i := range goals {
		allocate()
		gauge.Advance(time.Second / time.Duration(*rate))
		goals[i] = goal()
		peak = max(peak, heldBytes())
		// On one P, finalizers and cleanups get their turn only here.
		runtime.Gosched()
	}
	slices.Sort(goals)
	return Pacing{collections() - before, goals[mibs-1], goals[mibs/2], peak}
}

// Busy is quiet for a second, warms up, and then allocates 1,000 MiB with next to nothing live.
var Busy = gauge.Define("busy", func() Pacing {
	runtime.GC()
	gauge.Advance(time.Second)
	runtime.GC()
	churn(200, plainGarbage)
	return churn(1000, plainGarbage)
})

// Large allocates 1,000 MiB with 40 MiB live.
var Large = gauge.Define("large", func() Pacing {
	large := make([]byte, 40*mib)
	runtime.GC()
	defer runtime.KeepAlive(large)
	return churn(1000, plainGarbage)
})

// Setters takes headroom, then sets a memory limit of 20 MiB, and then GOGC=off.
var Setters = gauge.Define("setters", func() (r struct{ Goal, GoalUnderLimit, CollectionsWhenOff int }) {
	r.Goal = churn(200, plainGarbage).MostGoal
	debug.SetMemoryLimit(20 * mib)
	r.GoalUnderLimit = goal()
	debug.SetMemoryLimit(math.MaxInt64)
	debug.SetGCPercent(-1)
	r.CollectionsWhenOff = churn(100, plainGarbage).Collections
	return r
})

// Quiet takes headroom, and then does nothing until the runtime starts a collection.
var Quiet = gauge.Define("quiet", func() (r struct{ BusyGoal, QuietGoal int }) {
	churn(200, plainGarbage)
	// This ends any collection that is under way.
	runtime.GC()
	r.BusyGoal = goal()
	gauge.Advance(time.Minute)
	// The wait ends before Go's own timed collection, which comes after two minutes.
	for before, start := collections(), time.Now(); collections() == before && time.Since(start) < time.Minute; {
		time.Sleep(10 * time.Millisecond)
	}
	r.QuietGoal = goal()
	return r
})

// Sleepers allocates while 10,000 goroutines sleep.
var Sleepers = gauge.Define("sleepers", func() (r struct{ Headroom, StackBytes int }) {
	never := make(chan int)
	for range 10000 {
		go func() { <-never }()
	}
	gauge.AwaitOthers()
	gauge.Collect(3)
	gauge.Advance(time.Second)
	gauge.Collect(2)
	churn(1000, plainGarbage)
	runtime.GC()
	r.Headroom, r.StackBytes = goal()-gauge.Metric("/gc/heap/live:bytes"), gauge.StackBytes()
	runtime.KeepAlive(never)
	return r
})
