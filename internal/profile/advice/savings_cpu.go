package advice

import (
	"math"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// These are the fractions of each kind of work that the defaults spare.
var (
	// Batches take away the calls and the atomic writes, but not the cache misses.
	ofSmallObjects = model.Range{Low: 0.35, High: 0.7}

	// A recording's estimate of that work is itself good only to about a half.
	ofEstimatedObjects = model.Range{Low: 0.15, High: 0.9}

	// Nearly all copying goes, but each doubling still calls the runtime, and the budget may run out.
	ofStackGrowth = model.Range{Low: 0.6, High: 1}

	// A recording times only the copy, and its own counting of each growth swells the CPU time.
	ofRecordedStackGrowth = model.Range{Low: 0.9, High: 1.45}

	// Finding a frame's tables is cached, but its words are scanned as before.
	ofStackWalks = model.Range{Low: 0.1, High: 0.5}

	// Marking gains only from prefetching.
	ofCollector = model.Range{Low: 0, High: 0.1}
)

const (
	// The placement of code in a new binary moves the CPU time by up to about this share, either way.
	layoutShare = 0.024

	// A shorter run is mostly the start of the process, and the recording's own costs.
	leastRecordedNanos = 50e6
)

// cpu returns the share of the CPU time that the defaults should save, in whole percents.
func cpu(r *model.Report) *model.Range {
	if r.Allocation == nil || r.TooFewSamples || r.CPUNanos < leastRecordedNanos {
		return nil
	}
	share := func(nanos int64) float64 { return float64(nanos) / float64(r.CPUNanos) }
	objects := of(share(r.Basis.SmallObjectNanos), ofSmallObjects)
	ofStacks := ofStackGrowth
	if r.Source == model.FromRecordings {
		ofStacks = ofRecordedStackGrowth
		objects = of(min(share(r.Basis.SmallObjectNanos), r.Allocation.Share), ofEstimatedObjects)
	}
	parts := []*model.Range{
		objects,
		of(learnable(r), ofStacks),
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
	return &model.Range{Low: inPercents(max(middle-margin, 0)), High: inPercents(middle + margin)}
}

// learnable returns the share of stack growth, without the sites that are known to be beyond learning.
func learnable(r *model.Report) (share float64) {
	for _, f := range r.Findings {
		if f.Kind == model.Stack && !isBeyondLearning(f.Goroutines) {
			share += f.Share
		}
	}
	return share
}

// isBeyondLearning reports whether a site needs too much, or starts too few goroutines to learn from.
func isBeyondLearning(g *model.Goroutines) bool {
	return g.Needed > int64(settings.Defaults().MaxStack) || g.Count == 1
}

func inPercents(share float64) float64 { return float64(min(int(math.Round(100*share)), 100)) / 100 }
