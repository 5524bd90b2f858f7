package advice

import (
	"cmp"
	"fmt"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render/bytesize"
	"github.com/presize-dev/presize/internal/rt/core/settings"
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

	// The heap profiler's samples give a live heap of this size to within about an eighth.
	largeHeap = 32 << 20
)

// onCollector advises a higher GOGC if the collector is costly, and garbage is why. bytesReused is the
// share of the allocated bytes that other advice would do away with.
func onCollector(r *model.Report, bytesReused float64) []tip {
	c := r.Collector
	isStarting := r.Source == model.FromRecordings && c != nil && c.Collections < leastCollections
	if c == nil || c.Share < costlyShare || c.Nanos < costlyNanos || isStarting || bytesReused >= 0.5 {
		return nil
	}
	live := cmp.Or(r.Basis.MarkedHeap, c.LiveHeap)
	room := max(live, leastRoom)
	takes := fmt.Sprintf("The collector takes %.1f%%", 100*c.Share)
	switch {
	case isFilling(r, live):
		return nil
	case live >= largeHeap && 0 < r.Basis.HeapGoal && r.Basis.HeapGoal < live+live/4:
		// No input shows why, and a higher GOGC would do nothing under a memory limit.
		return []tip{{fmt.Sprintf("%s, and the heap has little room: it is collected at %s, with %s live. "+
			"Give it more, or keep less.", takes, bytesize.Rough(float64(r.Basis.HeapGoal)),
			bytesize.Rough(float64(live))), c.Share / 2}}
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

// onMarking advises mark for a large heap. A process that leaves a CPU idle has Go mark on that already.
func onMarking(r *model.Report) []tip {
	c, live := r.Collector, r.Basis.MarkedHeap
	if c == nil || c.Share < costlyShare || live < largeHeap || isFilling(r, live) || c.IdleNanos > c.Nanos/10 ||
		r.Basis.KnownSettings().Mark != settings.Defaults().Mark {
		return nil
	}
	return []tip{{"This process keeps its CPUs busy, and has a large heap. Build with presize -set mark=75, so " +
		"that each collection ends sooner and less garbage counts as live. That lowers the peak of memory, and may " +
		"raise a server's latency. presize compare -tune measures both.", c.Share / 4}}
}

// isFilling reports whether the program keeps much of all that it has allocated. Its collections then
// come of a growing heap, and there is little garbage to put off.
func isFilling(r *model.Report, live int64) bool {
	return r.Allocated != nil && r.Allocated.WindowNanos == 0 && r.Allocated.Bytes < 3*live
}
