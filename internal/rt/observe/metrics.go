package observe

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// ForEachMetric visits those that are added to runtime/metrics. That is in the order of their
// names, as metrics.All must be. net/http/pprof calls read too, so that must not count on the
// runtime's lock on its metrics.
//
//go:linkname ForEachMetric
func ForEachMetric(visit func(name string, cumulative bool, read func() uint64, description string)) {
	const gauge, counter = false, true
	visit("/presize/budget/limit:bytes", gauge, func() uint64 { return uint64(core.Budget()) },
		"The most memory that stacks may hold beyond what stock Go would.")
	visit("/presize/budget/used:bytes", gauge, func() uint64 { return uint64(core.Charged()) },
		"How much of the budget is charged now.")
	visit("/presize/buffers/released:bytes", counter, BufferBytes.total,
		"Pages of sleepers' buffers that the setting buffers has given back to the system.")
	visit("/presize/containers/skipped:growths", counter, Skips.total,
		"Growths of maps and slices that have skipped ahead to a learnt size.")
	visit("/presize/enabled:boolean", gauge, isEnabled,
		"0 if presize is off, otherwise 1. Settings: "+SettingsLine())
	visit("/presize/heap/room:bytes", gauge, HeapRoom.Load,
		"By how much the setting heap has raised the heap goal that GOGC gives.")
	visit("/presize/stacks/avoided:copies", counter, Doublings.total,
		"Doublings of stacks that learnt sizes have skipped. Each is at most one copy avoided.")
	visit("/presize/stacks/notpacked:goroutines", gauge, notPacked,
		"Goroutines that have waited for about a second or more, and are not packed.")
	visit("/presize/stacks/packed:goroutines", gauge, Packed.total,
		"Goroutines that are packed now.")
	visit("/presize/stacks/refused:goroutines", counter, Refused.total,
		"Goroutines that did not start on their learnt size, for want of budget.")
	visit("/presize/stacks/saved:bytes", gauge, Saved.total,
		"Stack memory that packing is saving now.")
	visit("/presize/stacks/sized:goroutines", counter, Sized.total,
		"Goroutines that have started on a learnt size.")
	visit("/presize/stacks/unpacked:goroutines", counter, Unpacked.total,
		"Wakings of packed goroutines.")
	visit("/presize/trim/maps:bytes", counter, MapBytes.total,
		"Memory that sparse maps have given up.")
	visit("/presize/trim/quiet:events", counter, Trims.Load,
		"Times that the program has gone quiet after a burst, and given back its free memory.")
}

func notPacked() uint64 {
	if CountNotPacked == nil {
		return 0
	}
	return CountNotPacked()
}

// AddMetrics runs as the runtime fills its table of metrics, on the caller's stack.
func AddMetrics() {
	ForEachMetric(func(name string, _ bool, read func() uint64, _ string) {
		metrics[name] = metricData{compute: metricReader(read).compute}
	})
}

// SettingsLine returns the settings in effect, as PRESIZE would take them. It allocates.
//
//go:linkname SettingsLine
func SettingsLine() string {
	s := core.Config
	s.Budget = uint64(core.Budget())
	return s.String()
}

func isEnabled() uint64 {
	if core.Config.Off {
		return 0
	}
	return 1
}

// Counts is a field of every p, and is written only by its owner. A p is never freed or
// cleared, so no count is lost when GOMAXPROCS falls.
type Counts [sums]atomic.Int64

// withoutP is for the few threads that count with no P, such as one that frees a P's caches.
var withoutP Counts

func (c *Counts) add(sum Sum, delta int64) {
	if core.WordSize == 8 {
		// No reader can see half of this write, so it needs no locked instruction.
		*(*int64)(unsafe.Pointer(&c[sum])) += delta
	} else {
		c[sum].Add(delta)
	}
}

// total adds up the Ps' counts. Where one P has just undone what another counted, it can
// see the second step without the first, so it never goes below zero.
func (sum Sum) total() uint64 {
	total := withoutP[sum].Load()
	lock(&allpLock)
	for _, pp := range allp[:cap(allp)] {
		if pp != nil {
			total += pp.presizeCounts[sum].Load()
		}
	}
	unlock(&allpLock)
	return uint64(max(total, 0))
}
