//go:build linux

package cases

import (
	"runtime"
	"sync"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/usage"
)

// In these cases, stock Go uses the same pages for one thing and then for another.

// runWave has goroutines with some bytes of stacks in all be at their deepest together, and exit.
func runWave(bytes, stackKiB int) {
	arrived, allArrived := make(chan struct{}), make(chan struct{})
	var goroutines sync.WaitGroup
	for range bytes >> 10 / stackKiB {
		goroutines.Go(func() {
			gauge.Descend(stackKiB*7/8, func() {
				arrived <- struct{}{}
				<-allArrived
			})
		})
		<-arrived
	}
	close(allArrived)
	goroutines.Wait()
	gauge.AwaitOthers()
}

// Waves has each wave need stacks of another size. Stacks start no collection.
var Waves = gauge.Define("waves", func() usage.Memory {
	for _, stackKiB := range []int{32, 64, 128, 256, 512} {
		runWave(24*mib, stackKiB)
	}
	return usage.Peak()
})

// Alternate repeats a very deep recursion and then one large buffer.
var Alternate = gauge.Define("alternate", func() usage.Memory {
	for range 2 {
		runWave(16*mib, 16<<10)
		usage.Buffer(32 * mib)
		runtime.GC()
	}
	return usage.Peak()
})

// RefillMap fills a map, clears it and fills it again, which in stock Go takes no more memory. Other
// live data has put the next collection far off, so any garbage would stay.
var RefillMap = gauge.Define("refill-map", func() usage.Memory {
	const entries = 400_000
	other := make([]byte, 64*mib)
	defer runtime.KeepAlive(other)
	runtime.GC()
	m := make(map[int][4]int, entries)
	for range 2 {
		clear(m)
		for i := range entries {
			m[i] = [4]int{}
		}
	}
	return usage.Peak()
})
