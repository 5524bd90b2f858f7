package vet

import (
	"cmp"
	"slices"

	"github.com/presize-dev/presize/internal/profile/advice"
	"github.com/presize-dev/presize/internal/profile/model"
)

// allocation is the kind of a hot site that allocates or holds much, and where nothing was seen to grow.
const allocation = "allocation"

// A line that has fewer bytes than this in a heap profile has only a few samples, and may have them by luck.
const leastSampled = 4 << 20

// addHeapLines adds to the hot sites what their lines allocate and hold, and adds the lines that they lack.
func (r *Result) addHeapLines(sites []*hotSite, index sourceIndex, profile *model.Report) []*hotSite {
	add := func(line *model.Line, cost Cost) {
		s, ok := r.locate(index, line.Place)
		if !ok || line.Bytes < leastSampled {
			return
		}
		i := slices.IndexFunc(sites, func(h *hotSite) bool { return h.site == s && h.kind != model.Stack })
		if i < 0 {
			i = len(sites)
			sites = append(sites, &hotSite{site: s, kind: allocation, cure: advice.Remedy(line)})
		}
		sites[i].add(cost)
	}
	for _, line := range cmp.Or(profile.Allocated, new(model.Allocated)).Lines {
		share := float64(line.Nanos) / float64(max(profile.CPUNanos, 1))
		add(&line, Cost{Nanos: line.Nanos, Share: share, Allocated: line.Bytes})
	}
	for _, line := range cmp.Or(profile.Memory, new(model.Memory)).Holding {
		if profile.HoldsMost(line.Place) {
			add(&line, Cost{Held: line.Bytes})
		}
	}
	return sites
}

// weighsOnHeap reports whether a cost has a twentieth of all that is allocated, or holds the most.
func weighsOnHeap(c Cost, profile *model.Report) bool {
	return c.Held > 0 || c.Allocated > 0 && c.Allocated >= profile.Allocated.Bytes/20
}

// heapMessage is that of a site of the kind allocation, or of a map that holds the most.
func (h *hotSite) heapMessage() string {
	if h.Held > 0 {
		return "much of the live heap is made here: if only a part of it is still used, copy that part"
	}
	return "much is allocated here: " + cmp.Or(h.cure, "reuse what this line makes, or make less of it")
}
