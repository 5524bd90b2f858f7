package scenario

import (
	"flag"
	"maps"
	"math"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/presize-dev/presize/e2e/gauge"
)

// A TrimResult has the memory that the limit counts after a burst and once the program is quiet,
// and what has happened between.
type TrimResult struct{ Busy, Quiet, Trims, Collections, Forced int }

var trimsAwaited = flag.Int("trims", 0, "for a burst: how many to wait for")

func trims() int { return gauge.Metric("/presize/trim/quiet:events") }

// burstOfGarbage makes 64 MiB, and returns the memory that the limit counts at its height.
func burstOfGarbage() (mapped int) {
	blocks := make([][]byte, 1024)
	for i := range blocks {
		blocks[i] = make([]byte, 64<<10)
	}
	mapped = gauge.MappedBytes()
	clear(blocks)
	gauge.AwaitOthers()
	return mapped
}

// beQuiet lets some time pass on the stopped clock, and more until there have been some trims. sysmon looks at
// that clock after each sleep.
func beQuiet(length time.Duration, awaited int) {
	const step = 10 * time.Second
	// Only a failure reaches the time limit.
	deadline := time.Now().Add(time.Minute)
	for ; length > 0 || trims() < awaited && time.Now().Before(deadline); length -= step {
		time.Sleep(10 * time.Millisecond)
		gauge.Advance(step)
	}
}

func quietAfterBurst() (r TrimResult) {
	r.Busy = burstOfGarbage()
	before := gauge.Collections()
	beQuiet(10*time.Minute, *trimsAwaited)
	r.Quiet, r.Trims, r.Collections = gauge.MappedBytes(), trims(), gauge.Collections()-before
	r.Forced = gauge.Metric("/gc/cycles/forced:gc-cycles")
	return r
}

// Burst makes 64 MiB of garbage, and goes quiet.
var Burst = gauge.Define("burst", quietAfterBurst)

var jobPeriod = flag.Duration("period", time.Minute, "for periodic: the pause after each job")

// Periodic counts the trims in the pauses after four such bursts.
var Periodic = gauge.Define("periodic", func() (r struct{ Trims int }) {
	for range 4 {
		burstOfGarbage()
		beQuiet(*jobPeriod, 1)
	}
	r.Trims = trims()
	return r
})

const peakEntries, keptEntries = 200_000, 200

var drainBy = flag.String("by", "delete", "for a map: delete, range, clear, or emptying, which is compiled to a clear")

func fill(m map[int]int) {
	for key := range peakEntries {
		m[key] = key
	}
}

// drain leaves the first keptEntries, or none, and counts the entries that a range visits.
func drain(m map[int]int) (visited int) {
	switch *drainBy {
	case "delete":
		for key := keptEntries; key < peakEntries; key++ {
			delete(m, key)
		}
	case "range":
		for key := range m {
			visited++
			if key >= keptEntries {
				delete(m, key)
			}
		}
	case "clear":
		clear(m)
	case "emptying":
		for key := range m {
			delete(m, key)
		}
	}
	return visited
}

func liveHeap() int {
	gauge.Collect(1)
	return gauge.Metric("/gc/heap/live:bytes")
}

// Drained gives the live bytes of a map when it is full, and when it is drained after each of
// three fillings. The second comes an hour after the first, and the third at once.
var Drained = gauge.Define("drained", func() (r struct {
	Full, Visited, Intact int
	Left                  [3]int
}) {
	empty := liveHeap()
	filled = map[int]int{}
	for round := range r.Left {
		if round == 1 {
			gauge.Advance(time.Hour)
		}
		fill(filled)
		r.Full, r.Visited = liveHeap()-empty, drain(filled)
		r.Left[round] = liveHeap() - empty
	}
	for key, value := range filled {
		if key < keptEntries && value == key && filled[key] == key {
			r.Intact++
		}
	}
	return r
})

// Regrown empties a map key by key, and fills it again. It gives the live bytes of the full map, those that
// the second filling allocates, and the map's seed during each.
var Regrown = gauge.Define("regrown", func() (r struct {
	Full, Allocated       int
	SeedBefore, SeedAfter uintptr
}) {
	// A map is a pointer to its count, which its seed follows.
	seed := func() uintptr { return *(*uintptr)(unsafe.Add(reflect.ValueOf(filled).UnsafePointer(), 8)) }
	allocated := func() int { return gauge.Metric("/gc/heap/allocs:bytes") }
	empty := liveHeap()
	filled = map[int]int{}
	fill(filled)
	r.Full, r.SeedBefore = liveHeap()-empty, seed()
	for key := range peakEntries {
		delete(filled, key)
	}
	gauge.Collect(1)
	before := allocated()
	fill(filled)
	gauge.Collect(1)
	r.Allocated, r.SeedAfter = allocated()-before, seed()
	return r
})

// Refilled gives the bytes that maps shrink by while a test of allocations fills and drains one from cold.
var Refilled = gauge.Define("refilled", func() (r struct{ Shrunk int }) {
	m := map[int]int{}
	testing.AllocsPerRun(2, func() {
		fill(m)
		drain(m)
	})
	r.Shrunk = gauge.Metric("/presize/trim/maps:bytes")
	return r
})

// Hinted gives the same for a map that was made large, and has only ever held a little.
var Hinted = gauge.Define("hinted", func() (r struct{ Shrunk int }) {
	m := make(map[int]int, peakEntries)
	for key := range peakEntries {
		m[key] = key
		delete(m, key-100)
	}
	r.Shrunk = gauge.Metric("/presize/trim/maps:bytes")
	return r
})

// NaNs counts the keys that can't be looked up and that a range visits, while the map shrinks under it.
var NaNs = gauge.Define("nans", func() (r struct{ Visited, Shrunk int }) {
	m := map[float64]bool{}
	for key := range peakEntries {
		m[float64(key)] = true
	}
	for range keptEntries {
		m[math.NaN()] = true
	}
	for key := range m {
		if math.IsNaN(key) {
			r.Visited++
		}
		delete(m, key)
	}
	r.Shrunk = gauge.Metric("/presize/trim/maps:bytes")
	return r
})

// Reloaded empties a map and fills it again during a range. It counts the keys that the range then
// gives twice.
var Reloaded = gauge.Define("reloaded", func() (r struct{ Twice, Shrunk int }) {
	m, seen := map[int]int{}, map[int]bool{}
	fill(m)
	isReloaded := false
	for key := range m {
		if !isReloaded {
			for key := range peakEntries {
				delete(m, key)
			}
			fill(m)
			isReloaded = true
			continue
		}
		if seen[key] {
			r.Twice++
		}
		seen[key] = true
	}
	r.Shrunk = gauge.Metric("/presize/trim/maps:bytes")
	return r
})

// Reflected changes an element after an iterator of package reflect has found it and the map has
// shrunk. It gives the value that the iterator then has.
var Reflected = gauge.Define("reflected", func() (r struct{ Value int }) {
	m := map[int]int{}
	fill(m)
	entry := reflect.ValueOf(m).MapRange()
	entry.Next()
	current := int(entry.Key().Int())
	maps.DeleteFunc(m, func(key, _ int) bool { return key != current })
	m[current] = -1
	r.Value = int(entry.Value().Int())
	return r
})

// DrainedOnce gives the bytes that a map shrinks by, in a program that never asks for a collection.
var DrainedOnce = gauge.Define("drained-once", func() (r struct{ Shrunk int }) {
	m := map[int]int{}
	fill(m)
	drain(m)
	r.Shrunk = gauge.Metric("/presize/trim/maps:bytes")
	return r
})

// Evicting has a cache of 50,000 entries drop whichever tenth a range gives first, which empties whole
// tables. It gives the bytes that the map shrinks by in 200 such rounds, once it is warm.
var Evicting = gauge.Define("evicting", func() (r struct{ Shrunk int }) {
	const size = 50_000
	m, next := map[int]int{}, 0
	for round := range 400 {
		if round == 200 {
			r.Shrunk = -gauge.Metric("/presize/trim/maps:bytes")
		}
		for ; len(m) < size; next++ {
			m[next] = next
		}
		for key := range m {
			delete(m, key)
			if len(m) == size*9/10 {
				break
			}
		}
	}
	r.Shrunk += gauge.Metric("/presize/trim/maps:bytes")
	return r
})
