package gauge

import (
	"runtime"
	"runtime/metrics"
)

// Metric returns a metric that is a whole number. It panics if this runtime lacks it.
func Metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// StackBytes returns the runtime's stack memory. Unlike runtime.ReadMemStats, it drains no cache.
func StackBytes() int { return Metric("/memory/classes/heap/stacks:bytes") }

// MappedBytes returns what the memory limit counts.
func MappedBytes() int {
	return Metric("/memory/classes/total:bytes") - Metric("/memory/classes/heap/released:bytes")
}

// Collections returns how many have ended.
func Collections() int { return Metric("/gc/cycles/total:gc-cycles") }

// Collect runs a number of garbage collections.
func Collect(times int) {
	for range times {
		runtime.GC()
	}
}

// AwaitOthers returns once every other goroutine is waiting, or has exited.
func AwaitOthers() {
	// The counts are approximate, and a goroutine can be missed as it goes from a queue to a
	// thread. With one P, the caller is the only one that can be running.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for Metric("/sched/goroutines/runnable:goroutines") > 0 {
		runtime.Gosched()
	}
}
