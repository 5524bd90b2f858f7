package advice

import (
	"fmt"

	"github.com/presize-dev/presize/internal/bytesize"
	"github.com/presize-dev/presize/internal/growth"
)

const (
	// Headroom takes memory, so it is advised only from this share of the CPU time, and only
	// if that is more than a few collections while the program starts.
	costlyShare      = 0.05
	costlyNanos      = 10e6
	leastCollections = 10

	// Go lets a heap grow by as much as is live. Four times that saves three collections in four.
	timesLive = 4

	// The least is four times Go's own least goal. Past the most, collections are so far apart that
	// touching more memory costs about what it saves.
	leastHeap = 16 << 20
	mostHeap  = 64 << 20
)

// onCollector returns advice if the collector is costly, and reports whether that is to add headroom.
func onCollector(r *growth.Report) (text string, headroom bool) {
	c := r.Collector
	if c == nil || c.Share < costlyShare || c.Nanos < costlyNanos {
		return "", false
	}
	const measure = " It trades memory for CPU time: presize compare -tune shows how much of each."
	switch {
	case r.Source == growth.FromProfiles: // which don't show the heap
		return fmt.Sprintf("The collector takes %.1f%%. If under %s is live, add headroom with "+
			"presize -set heap=32m build.", 100*c.Share, bytesize.Format(mostHeap/timesLive)) + measure, true
	case c.Collections < leastCollections:
		return "", false
	case c.LiveHeap > mostHeap/2:
		return fmt.Sprintf("The collector takes %.1f%%, but with %s live the heap is not a small one. "+
			"Allocate less, or raise GOGC.", 100*c.Share, bytesize.Format(c.LiveHeap)), false
	}
	size := int64(leastHeap)
	for size < min(timesLive*c.LiveHeap, mostHeap) {
		size *= 2
	}
	return fmt.Sprintf("The collector takes %.1f%%, with only %s live. Add headroom with "+
		"presize -set heap=%dm build.", 100*c.Share, bytesize.Format(c.LiveHeap), size>>20) + measure, true
}
