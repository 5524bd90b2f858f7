package predict

import (
	"math"

	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// These are the fractions of each kind of work that the defaults spare.
var (
	// Batches take away the calls and the atomic writes, but not the cache misses.
	ofSmallObjects = growth.Range{Low: 0.35, High: 0.7}

	// A recording's estimate of that work is itself good only to about a half.
	ofEstimatedObjects = growth.Range{Low: 0.15, High: 0.9}

	// Nearly all copying goes, but a large stack is dearer to hand out, and the budget may run out.
	ofStackGrowth = growth.Range{Low: 0.6, High: 1}

	// A recording times only the copy, and its own counting of each growth swells the CPU time.
	ofRecordedStackGrowth = growth.Range{Low: 0.9, High: 1.45}

	// A size is learnt only for maps that are made again and again, at a steady size.
	ofMapGrowth = growth.Range{Low: 0, High: 0.6}

	// Finding a frame's tables is cached, but its words are scanned as before.
	ofStackWalks = growth.Range{Low: 0.1, High: 0.5}

	// Marking gains only from prefetching.
	ofCollector = growth.Range{Low: 0, High: 0.1}
)

const (
	// The placement of code in a new binary moves the CPU time by up to about this share, either way.
	layoutShare = 0.024

	// A shorter run is mostly the start of the process, and the recording's own costs.
	leastRecordedNanos = 50e6
)

// cpu returns the share of the CPU time that the defaults should save, in whole percents.
func cpu(r *growth.Report) *growth.Range {
	if r.Allocation == nil || r.TooFewSamples || r.CPUNanos < leastRecordedNanos {
		return nil
	}
	share := func(nanos int64) float64 { return float64(nanos) / float64(r.CPUNanos) }
	objects := of(share(r.Basis.SmallObjectNanos), ofSmallObjects)
	ofStacks := ofStackGrowth
	if r.Source == growth.FromRecordings {
		ofStacks = ofRecordedStackGrowth
		objects = of(min(share(r.Basis.SmallObjectNanos), r.Allocation.Share), ofEstimatedObjects)
	}
	parts := []*growth.Range{
		objects,
		of(learnable(r, growth.Stack), ofStacks),
		of(learnable(r, growth.Map), ofMapGrowth),
		of(share(r.Basis.StackWalkNanos), ofStackWalks),
		{Low: -layoutShare, High: layoutShare},
	}
	if r.Collector != nil {
		parts = append(parts, of(r.Collector.Share, ofCollector))
	}
	// The parts err apart from each other, so their margins add up as standard errors do.
	var middle, margin float64
	for _, part := range parts {
		middle += part.Middle()
		margin = math.Hypot(margin, part.High-part.Middle())
	}
	if r.Samples > 0 {
		// These are two standard errors of a small share of so many samples.
		margin = math.Hypot(margin, 2*math.Sqrt(middle/float64(r.Samples)))
	}
	return &growth.Range{Low: inPercents(max(middle-margin, 0) - packingCost(r)), High: inPercents(middle + margin)}
}

// packingCost returns the most that packing and waking should add to the CPU time. It
// matters only in a process that has many waiters, and does little but wake them.
func packingCost(r *growth.Report) float64 {
	// These are the most that idle servers have been measured to pay, in CPUs for each waiter and as a share.
	const mostEach, mostShare = 2e-6, 0.5
	if r.Memory == nil || cpus(r) == 0 {
		return 0
	}
	return min(mostEach*float64(r.Memory.Sleepers)/cpus(r), mostShare)
}

// learnable returns the share of a kind of growth, without the sites that are known to be beyond learning.
func learnable(r *growth.Report, kind string) (share float64) {
	for _, f := range r.Findings {
		if f.Kind == kind && !isBeyondLearning(r, f) {
			share += f.Share
		}
	}
	return share
}

// isBeyondLearning reports whether a site needs too much, or makes too few of its things to learn from.
func isBeyondLearning(r *growth.Report, f *growth.Finding) bool {
	if g := f.Goroutines; g != nil {
		return g.Needed > int64(settings.Defaults().MaxStack) || g.Count == 1
	}
	return f.FirstAllocations == 1 || r.HoldsMost(f.Place)
}

func inPercents(share float64) float64 { return float64(min(int(math.Round(100*share)), 100)) / 100 }
