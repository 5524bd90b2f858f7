package advice

import (
	"fmt"
	"slices"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// onHolding names the line that holds most. No profile shows how much of that is used, so only a map, which is
// known to keep its size, gets a cure. Any other line is a fact, and no tip.
func onHolding(r *model.Report) (tips []tip, facts []string) {
	if r.Memory == nil || len(r.Memory.Holding) == 0 {
		return nil, nil
	}
	l := &r.Memory.Holding[0]
	if !r.HoldsMost(l.Place) || l.Owner() != model.Program || isForSleepers(r.Memory, l) {
		return nil, nil
	}
	text := fmt.Sprintf("%s holds %s, or %.0f%% of the live heap.",
		line(l.Place), bytesize.Format(l.Bytes), 100*l.Share)
	isMap := slices.ContainsFunc(r.Findings, func(f *model.Finding) bool {
		return f.Kind == model.Map && f.Place == l.Place
	})
	if !isMap {
		return nil, []string{text}
	}
	text += " A map keeps its size when entries are deleted. If this one has shrunk, copy what is left to a new map."
	if !r.Basis.KnownSettings().Trim {
		text += " Or build with presize -set trim=1, which gives that memory back, at the cost of " +
			"some copying as entries are deleted."
	}
	// Perhaps all of it is needed, so this comes after any advice that is sure to save something.
	return []tip{{text: text}}, nil
}

// isForSleepers reports whether a line holds about one object for each sleeper, as it would of connections.
func isForSleepers(m *model.Memory, l *model.Line) bool {
	return 2*m.IdleBuffers > l.Bytes || m.Sleepers/4 <= l.Objects && l.Objects <= 4*m.Sleepers
}

// onPeak says what bounds a heap that is seen to swing to about twice what is live.
func onPeak(r *model.Report) []tip {
	live, peak := r.Basis.MarkedHeap, r.Basis.HeapGoal
	isStale := r.Basis.Unprofiled > staleShare
	if isStale || live < largeHeap || peak < live*7/4 || peak > live*5/2 || isFilling(r, live) {
		return nil
	}
	return []tip{{text: fmt.Sprintf("The heap peaks at %s, about twice the %s that is live, since Go lets garbage "+
		"pile up that far. If that is more than you have, GOMEMLIMIT bounds it, at the cost of more collections. "+
		"presize compare -tune -memory SIZE finds the cheapest way to fit.",
		bytesize.Rough(float64(peak)), bytesize.Rough(float64(live)))}}
}
