package scenario

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/debug"

	"github.com/presize-dev/presize/e2e/gauge"
)

var inFlight = flag.Int("inflight", 100, "for sharedwrites: how many goroutines are alive at once")

// SharedWrites keeps a number of goroutines in flight that have each used a stack of 32 KiB, and
// replaces them in small batches. It counts the changes to the budget's shared word.
var SharedWrites = gauge.Define("sharedwrites", func() (r struct{ Goroutines, Writes, Moves int }) {
	const batch = 20
	r.Goroutines = 20000
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)

	charged := 0
	look := func() {
		if now := gauge.Metric("/presize/budget/used:bytes"); now != charged {
			charged = now
			r.Writes++
		}
	}
	start := func() (end chan struct{}) {
		end, step := make(chan struct{}), make(chan int)
		go func() {
			step <- 0
			step <- gauge.Descend(22, nil)
			<-end
		}()
		for range 2 {
			r.Moves += <-step
			look()
		}
		return end
	}

	random := rand.New(rand.NewPCG(1, 0))
	ends := make([]chan struct{}, *inFlight)
	for started := -2 * r.Goroutines; started < r.Goroutines; started += batch {
		if started == 0 {
			r.Writes, r.Moves = 0, 0
		}
		replaced := ends[random.IntN(*inFlight/batch)*batch:][:batch]
		for _, end := range replaced {
			if end != nil {
				close(end)
				runtime.Gosched()
				look()
			}
		}
		for i := range replaced {
			replaced[i] = start()
		}
	}
	return r
})
