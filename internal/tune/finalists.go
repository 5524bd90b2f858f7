package tune

import (
	"slices"

	"github.com/presize-dev/presize/internal/compare"
)

// finalists returns the options of a screening that deserve fresh rounds. Variables go on with
// both builds, so that presize is weighed against stock with the same. Those that the user
// asked for always go on.
func finalists(screened compare.Comparison, c candidates, asked []compare.Env) []option {
	all := trial{Comparison: screened, options: c.options(), byMedians: true}
	collectors := all
	collectors.options = keep(all.options, func(o option) bool { return o.growth == "" })

	var leaders []option
	for _, t := range []trial{collectors.atStocksMemory(), collectors} {
		leaders = append(leaders, t.bestStock())
		if sized, ok := t.bestPresize(); ok {
			leaders = append(leaders, sized, t.bestStockBeside(sized))
		}
	}
	// A heap setting must outdo every GOGC in the fresh rounds too.
	heapLeads := slices.ContainsFunc(leaders, func(o option) bool { return o.heap != "" })
	options := keep(collectors.options, func(o option) bool {
		leads := slices.ContainsFunc(leaders, func(l option) bool { return l.heap == o.heap && l.env.Equal(o.env) })
		if o.heap != "" {
			return leads
		}
		return leads || heapLeads || o.isPlain() || slices.ContainsFunc(asked, o.env.Equal)
	})

	if growth := all.bestGrowth(c.growth); growth != "" {
		for _, o := range keep(options, func(o option) bool { return !o.isStock }) {
			o.growth = growth
			options = append(options, o)
		}
	}
	return options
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
