package scenario

import (
	"runtime"
	"runtime/debug"

	"github.com/presize-dev/presize/e2e/gauge"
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

// Thrashing keeps more than its memory limit, and makes garbage until Go's limiter has been on for some collections.
var Thrashing = gauge.Define("thrashing", func() struct{} {
	const lastLimited, cyclesDone = "/gc/limiter/last-enabled:gc-cycle", "/gc/cycles/total:gc-cycles"
	var kept *link
	for range 200_000 {
		kept = &link{next: kept}
	}
	debug.SetMemoryLimit(1 << 20)
	for gauge.Metric(lastLimited) == 0 {
		lastLink = new(link)
	}
	for end := gauge.Metric(cyclesDone) + 2; gauge.Metric(cyclesDone) < end; {
		lastLink = new(link)
	}
	runtime.KeepAlive(kept)
	return struct{}{}
})
