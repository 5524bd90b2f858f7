package scenario

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// Metrics has those that presize adds.
type Metrics struct {
	// Listed is how many an exporter finds in the runtime's own list. The rest are zero if none is.
	Listed int

	Enabled, BudgetLimit, BudgetUsed, Skipped, Headroom int
	Sized, Refused, Avoided, Packed, Unpacked, Saved    int
}

func readMetrics() (m Metrics) {
	// No count may be lost with the P that made it.
	runtime.GOMAXPROCS(1)
	for _, description := range metrics.All() {
		if strings.HasPrefix(description.Name, "/presize/") {
			m.Listed++
		}
	}
	if m.Listed == 0 {
		return m
	}
	m.Enabled = gauge.Metric("/presize/enabled:boolean")
	m.BudgetLimit = gauge.Metric("/presize/budget/limit:bytes")
	m.BudgetUsed = gauge.Metric("/presize/budget/used:bytes")
	m.Skipped = gauge.Metric("/presize/containers/skipped:growths")
	m.Headroom = gauge.Metric("/presize/heap/room:bytes")
	m.Sized = gauge.Metric("/presize/stacks/sized:goroutines")
	m.Refused = gauge.Metric("/presize/stacks/refused:goroutines")
	m.Avoided = gauge.Metric("/presize/stacks/avoided:copies")
	m.Packed = gauge.Metric("/presize/stacks/packed:goroutines")
	m.Unpacked = gauge.Metric("/presize/stacks/unpacked:goroutines")
	m.Saved = gauge.Metric("/presize/stacks/saved:bytes")
	return m
}

var filled map[int]int

// MetricsWhenBusy starts 1,000 goroutines at one site, and fills 1,000 maps. The goroutines
// go deep, but for the last, which reads the metrics while its stack is charged to the budget.
var MetricsWhenBusy = gauge.Define("metrics-busy", func() (m Metrics) {
	for range 1000 {
		filled = map[int]int{}
		for key := range 600 {
			filled[key] = key
		}
	}
	s := newSource()
	s.dive(999, deepKiB)
	s.start(func() { m = readMetrics() })
	s.wg.Wait()
	return m
})

// MetricsWhenAsleep has 5,000 goroutines sleep, and also gives what their stack memory falls by.
var MetricsWhenAsleep = gauge.Define("metrics-asleep", func() (r struct {
	Metrics
	Fall int
}) {
	s := newSleepers(5000)
	gauge.Collect(3)
	awake := gauge.StackBytes()
	sleepFor(time.Second)
	gauge.Collect(1)
	r.Fall = awake - gauge.StackBytes()
	r.Metrics = readMetrics()
	runtime.KeepAlive(s)
	return r
})

// MetricsWhenWoken has 5,000 goroutines sleep, and wake.
var MetricsWhenWoken = gauge.Define("metrics-woken", func() Metrics {
	s := newSleepers(5000)
	sleepFor(time.Second)
	s.wakeAll()
	return readMetrics()
})
