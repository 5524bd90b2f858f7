package scenario

import (
	"runtime"

	"github.com/presize-dev/presize/internal/e2e/gauge"
)

// Collections only has some made.
var Collections = gauge.Define("collections", func() struct{} {
	gauge.Collect(3)
	return struct{}{}
})

type link struct {
	next *link
	_    [3]int
}

var lastLink *link //nolint:unused // it is only written, so that what is put there is on the heap

// FloatingGarbage keeps 64 MiB that is slow to mark, and makes garbage beside it. It gives how much of that
// a collection finds live, on average.
var FloatingGarbage = gauge.Define("floating", func() (r struct{ Bytes int }) {
	const cycles, liveHeap, cyclesDone = 6, "/gc/heap/live:bytes", "/gc/cycles/total:gc-cycles"
	var kept *link
	for range 2 << 20 {
		kept = &link{next: kept}
	}
	gauge.Collect(1)
	live := gauge.Metric(liveHeap)
	for range cycles {
		for done := gauge.Metric(cyclesDone); gauge.Metric(cyclesDone) == done; runtime.Gosched() {
			for range 10_000 {
				lastLink = new(link)
			}
		}
		r.Bytes += (gauge.Metric(liveHeap) - live) / cycles
	}
	runtime.KeepAlive(kept)
	return r
})
