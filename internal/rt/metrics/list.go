package metrics

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/core"
)

// CountNotPacked is replaced by package survey, if that is built in and presize is not off.
var CountNotPacked = func() uint64 { return 0 }

// HeapRoom is the headroom: by how much the heap goal is above stock Go's.
var HeapRoom atomic.Uint64

// ForEach visits those that are added to runtime/metrics. That is in the order of their
// names, as metrics.All must be. net/http/pprof calls read too, so that must not count on the
// runtime's lock on its metrics.
//
//go:linkname ForEach
func ForEach(visit func(name string, cumulative bool, read func() uint64, description string)) {
	const gauge, counter = false, true
	visit("/presize/budget/limit:bytes", gauge, func() uint64 { return uint64(core.Budget()) },
		"The most memory that presize's pool of large stacks may have.")
	visit("/presize/budget/used:bytes", gauge, func() uint64 { return uint64(core.Charged.Load()) },
		"How much of the budget is in use now.")
	visit("/presize/buffers/released:bytes", counter, BufferBytes.Total,
		"Pages of sleepers' buffers that the setting buffers has given back to the system.")
	visit("/presize/containers/skipped:growths", counter, Skips.Total,
		"Growths of maps and slices that have skipped ahead to a learnt size.")
	visit("/presize/enabled:boolean", gauge, isEnabled,
		"0 if presize is off, otherwise 1. Settings: "+SettingsLine())
	visit("/presize/heap/room:bytes", gauge, HeapRoom.Load,
		"By how much the setting heap has raised the heap goal that GOGC gives.")
	visit("/presize/stacks/avoided:copies", counter, Avoided.Total,
		"Times that a stack has grown in place, where stock Go would have copied it.")
	visit("/presize/stacks/notpacked:goroutines", gauge, CountNotPacked,
		"Goroutines that have waited for about a second or more, and are not packed.")
	visit("/presize/stacks/packed:goroutines", gauge, Packed.Total,
		"Goroutines that are packed now.")
	visit("/presize/stacks/refused:goroutines", counter, Refused.Total,
		"Goroutines that did not start on their learnt size, for want of budget.")
	visit("/presize/stacks/saved:bytes", gauge, Saved.Total,
		"Stack memory that packing is saving now.")
	visit("/presize/stacks/sized:goroutines", counter, Sized.Total,
		"Goroutines that have started on a learnt size.")
	visit("/presize/stacks/unpacked:goroutines", counter, Unpacked.Total,
		"Wakings of packed goroutines.")
	visit("/presize/trim/maps:bytes", counter, MapBytes.Total,
		"Memory that sparse maps have given up.")
	visit("/presize/trim/quiet:events", counter, Trims.Total,
		"Times that the program has gone quiet after a burst, and given back its free memory.")
}

// Register runs as the runtime fills its table of metrics, on the caller's stack.
func Register() {
	ForEach(func(name string, _ bool, read func() uint64, _ string) {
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

func isEnabled() uint64 { return uint64(bool2int(!core.Config.Off)) }
