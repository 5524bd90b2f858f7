package tune

import (
	"slices"

	"github.com/presize-dev/presize/internal/compare"
)

// finalists returns the options of a screening that deserve fresh rounds. Variables go on with
// both builds, so that presize is weighed against stock with the same. Those that the user
// asked for always go on.
func finalists(screened *compare.Result, c candidates, user Options) []option {
	all := trial{Comparison: screened.Comparison, options: c.options(), byMedians: true}
	all.options = keep(all.options, func(o option) bool {
		isUnpriced := screened.HasTooFewCollections() && (o.spacesCollections() || o.mark != "")
		return o.isPlain() || !isUnpriced && all.arm(o).MemoryIs != compare.Unbounded
	})
	collectors := all
	collectors.options = keep(all.options, func(o option) bool { return o.growth == "" })

	// mark may yet be ruled out by its latency, so the best without it go on too.
	withoutMark := collectors
	withoutMark.options = keep(collectors.options, func(o option) bool { return o.mark == "" })
	leaders := slices.Concat(collectors.leaders(user.Container), withoutMark.leaders(user.Container))

	// A heap setting must outdo every GOGC in the fresh rounds too.
	heapLeads := slices.ContainsFunc(leaders, func(o option) bool { return o.heap != "" })
	options := keep(collectors.options, func(o option) bool {
		if o.settings() != "" {
			return slices.ContainsFunc(leaders, o.collectsAs)
		}
		leads := slices.ContainsFunc(leaders, func(l option) bool { return l.env.Equal(o.env) })
		return leads || heapLeads || o.isPlain() || slices.ContainsFunc(user.Envs, o.env.Equal)
	})

	if growth := all.bestGrowth(c.growth); growth != "" {
		for _, o := range keep(options, func(o option) bool { return !o.isStock }) {
			o.growth = growth
			options = append(options, o)
		}
	}
	return options
}

// leaders returns the options that advice may name, for a container of a size or else for both choices.
func (t trial) leaders(container int64) (leaders []option) {
	if container != 0 {
		return t.leadersIn(container)
	}
	for _, within := range []trial{t.atStocksMemory(), t} {
		leaders = append(leaders, within.bestStock())
		if sized, ok := within.bestPresize(); ok {
			leaders = append(leaders, sized, within.bestStockBeside(sized))
		}
	}
	return leaders
}

// bestGrowth joins the preferred setting of each group. It returns "" if none gains.
func (t trial) bestGrowth(groups []group) string {
	var winners []string
	for _, g := range groups {
		gains := keep(t.options, func(o option) bool {
			return slices.Contains(g, o.growth) && t.faster(o, plainPresize)
		})
		if len(gains) > 0 {
			winners = append(winners, t.preferred(gains).growth)
		}
	}
	return join(winners...)
}
