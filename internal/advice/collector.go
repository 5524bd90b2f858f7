package advice

import (
	"fmt"

	"github.com/presize-dev/presize/internal/bytesize"
	"github.com/presize-dev/presize/internal/growth"
)

const (
	// A higher GOGC takes memory, so it is advised only from this share of the CPU time, and only
	// if that is more than a few collections while the program starts.
	costlyShare      = 0.05
	costlyNanos      = 10e6
	leastCollections = 10

	// By default Go lets a heap grow by as much as is live, or to 4 MiB. GOGC=400 allows four times
	// that, and so saves three collections in four.
	leastRoom  = 4 << 20
	timesRoom  = 4
	shareSaved = 0.75
)

// onCollector advises a higher GOGC if the collector is costly, and garbage is why. bytesReused is the
// share of the allocated bytes that other advice would do away with.
func onCollector(r *growth.Report, bytesReused float64) []tip {
	c := r.Collector
	isStarting := r.Source == growth.FromRecordings && c != nil && c.Collections < leastCollections
	if c == nil || c.Share < costlyShare || c.Nanos < costlyNanos || isStarting || bytesReused >= 0.5 {
		return nil
	}
	live := c.LiveHeap
	if r.Memory != nil {
		live = r.Memory.LiveHeap()
	}
	room := max(live, leastRoom)
	takes := fmt.Sprintf("The collector takes %.1f%%", 100*c.Share)
	switch {
	case isFilling(r, live):
		return nil
	case live > leastRoom && 0 < r.Basis.HeapGoal && r.Basis.HeapGoal < live+live/2:
		return []tip{{takes + ", and the heap has little room: a memory limit or a low GOGC seems to hold it down. " +
			"Raise that, or keep less.", c.Share / 2}}
	case r.Basis.HeapGoal > live+(timesRoom-1)*room:
		return []tip{{takes + ", though the heap has much room already. Allocate less.", c.Share / 2}}
	}
	cost := "about three times the live heap in"
	if live > 0 {
		cost = "about " + bytesize.Rough(float64((timesRoom-1)*room)) + " of"
	}
	// The gain is paid for in memory, so it ranks below one of the same size that is free.
	return []tip{{takes + ". GOGC=400 should save most of that, with or without presize, for " + cost +
		" extra memory. presize compare -env GOGC=400 measures it.", shareSaved * c.Share / 2}}
}

// isFilling reports whether the program keeps much of all that it has allocated. Its collections then
// come of a growing heap, and there is little garbage to put off.
func isFilling(r *growth.Report, live int64) bool {
	return r.Allocated != nil && r.Allocated.WindowNanos == 0 && r.Allocated.Bytes < 3*live
}
