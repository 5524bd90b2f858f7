package tune

import (
	"fmt"
	"slices"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

const (
	// A program can see the capacity of a slice, and not that of a map.
	learnMaps, learnSlices = "maps=1", "slices=1"

	// largerStacks lifts both limits of sizing at once, since a report doesn't say which of them was met.
	largerStacks = "maxstack=2m,budget=256m"

	// The garbage that counts as live in a smaller heap is not worth the latency that mark may cost.
	largeHeap = 32 << 20
)

// candidates are what a screening tries.
type candidates struct {
	envs   []compare.Env // each on both builds
	heaps  []string
	marks  []string // each alone, and the last with the first few envs too
	growth []group
}

// A group has settings that do one job, so that at most one of them is of use. The
// one that may take the least memory is first.
type group = []string

// candidatesFor returns what could matter to a program. With no report, anything could.
//
// GOGC is tried whatever the report says. The report is of presize with the user's
// settings, so it can't tell what stock Go would gain.
func candidatesFor(r *model.Report, inherited compare.Env, asked []compare.Env) candidates {
	var live int64
	if r != nil && r.Collector != nil {
		live = r.Collector.LiveHeap
	}
	c := candidates{growth: growthSettings(r)}
	if percent := inherited.GCPercent(); percent >= 0 {
		c.envs = higherPercents(percent, live)
		if r == nil || r.Collector != nil && r.Collector.Share >= leastGain {
			c.heaps = heapSizes(live)
			if live >= largeHeap {
				c.marks = []string{"mark=50", "mark=75"}
			}
		}
		if len(c.marks) > 0 && percent == 100 {
			// mark=75 takes about a fifth off the peak, which this gives back.
			c.envs = append([]compare.Env{{"GOGC=150"}}, c.envs...)
		}
	}
	for _, env := range asked {
		if !slices.ContainsFunc(c.envs, env.Equal) {
			c.envs = append(c.envs, env)
		}
	}
	return c
}

// usableWith leaves out the settings that no binary can run, and those that the user has already.
func (c candidates) usableWith(user Options) candidates {
	base, _ := settings.Parse(settings.Defaults(), user.Base)
	isUsable := func(list string) bool {
		changed, _ := settings.Parse(base, list)
		return changed != base && (user.Extras != "" || settings.NamedIn(list) == 0)
	}
	usable := candidates{envs: c.envs, heaps: keep(c.heaps, isUsable), marks: keep(c.marks, isUsable)}
	for _, g := range c.growth {
		usable.growth = append(usable.growth, keep(g, isUsable))
	}
	return usable
}

// limitsFor returns the memory limits to try in a container of a size. Go's limit leaves out the binary's own
// pages, and is soft, so each leaves a part of the container over.
func limitsFor(container int64) (envs []compare.Env) {
	for _, percent := range []int64{90, 75} {
		limit := fmt.Sprintf("GOMEMLIMIT=%dMiB", max(container*percent/100>>20, 1))
		envs = append(envs, compare.Env{limit}, compare.Env{"GOGC=off", limit})
	}
	return envs
}

// higherPercents returns the values of GOGC to try above the current one.
func higherPercents(current, live int64) (envs []compare.Env) {
	const (
		// Each doubling halves the collector's work, so three leave only an eighth of it.
		doublings = 3

		// Arms run at the same moment, so a large heap gets only the first doubling,
		// lest they take all of the machine's memory.
		mostHeadroom = 1 << 30

		// Go's least heap goal is a gigabyte at this, and there is nothing left to gain.
		highest = 25600
	)
	for percent := int64(100); len(envs) < doublings && percent <= highest; percent *= 2 {
		if len(envs) > 0 && live/100*percent > mostHeadroom {
			break
		}
		if percent > current {
			envs = append(envs, compare.Env{fmt.Sprint("GOGC=", percent)})
		}
	}
	return envs
}

// heapSizes leaves out those that add no headroom, since Go already allows as much as is live.
// They start at twice Go's least goal. Past the last, touching more memory costs about what it saves.
func heapSizes(live int64) (sizes []string) {
	for mib := int64(8); mib <= 64; mib *= 2 {
		if mib<<20 > live {
			sizes = append(sizes, fmt.Sprintf("heap=%dm", mib))
		}
	}
	return sizes
}

func growthSettings(r *model.Report) (groups []group) {
	if r == nil {
		return []group{{largerStacks}, {learnMaps}, {learnSlices}}
	}
	if r.Stacks.Share >= leastGain {
		groups = append(groups, stackSettings(r))
	}
	if r.Maps.Share >= leastGain {
		groups = append(groups, group{learnMaps})
	}
	if r.Slices.Share >= leastGain {
		groups = append(groups, group{learnSlices})
	}
	return groups
}

// stackSettings are for stacks that grow although sizing is on. Either sizing has met
// its limits, or the costliest site is too unsteady to learn, and a minimum may serve it.
func stackSettings(r *model.Report) group {
	const largestMinimum = 64 << 10 // since every goroutine would hold it
	choices := group{largerStacks}
	if needed := r.Costliest(model.Stack).Goroutines.Needed; 0 < needed && needed <= largestMinimum {
		choices = append(choices, fmt.Sprintf("minstack=%dk", needed>>10))
	}
	return choices
}

// names lists the candidates for a reader.
func (c candidates) names() (names []string) {
	for _, env := range c.envs {
		names = append(names, env.String())
	}
	return slices.Concat(names, c.heaps, c.marks, slices.Concat(c.growth...))
}

// options returns the two plain options, and then those of the candidates.
func (c candidates) options() []option {
	options := []option{plainStock, plainPresize}
	for _, env := range c.envs {
		options = append(options, option{isStock: true, env: env}, option{env: env})
	}
	for _, heap := range c.heaps {
		options = append(options, option{heap: heap})
	}
	for i, mark := range c.marks {
		options = append(options, option{mark: mark})
		if i == len(c.marks)-1 {
			for _, env := range c.envs[:min(len(c.envs), 2)] {
				options = append(options, option{mark: mark, env: env})
			}
		}
	}
	for _, list := range slices.Concat(c.growth...) {
		options = append(options, option{growth: list})
	}
	return options
}
