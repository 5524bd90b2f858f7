package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// An option is one way to build and run the program. The zero option is presize as the user has it.
type option struct {
	isStock bool
	env     compare.Env
	heap    string // a setting, which does GOGC's job
	mark    string // a setting, which saves memory for a higher GOGC to spend
	growth  string // settings for stacks, maps and slices, which go with any GOGC or heap
}

// Every comparison has these two, in its first arms.
var (
	plainStock   = option{isStock: true}
	plainPresize = option{}
)

func (o option) settings() string { return join(o.heap, o.mark, o.growth) }

// name returns that of the option's arm.
func (o option) name() string {
	if o.isStock {
		return compare.NameWith(compare.Stock, o.env)
	}
	return compare.NameWith(cmp.Or(o.settings(), compare.Presize), o.env)
}

func (o option) isPlain() bool { return len(o.env) == 0 && o.settings() == "" }

// collectsAs reports whether two options tell the collector the same.
func (o option) collectsAs(other option) bool {
	return o.heap == other.heap && o.mark == other.mark && o.env.Equal(other.env)
}

// spacesCollections reports whether an option's gain comes of making fewer.
func (o option) spacesCollections() bool {
	_, hasPercent := o.env.Lookup("GOGC")
	return hasPercent || o.heap != ""
}

// arm returns the option's arm, on top of a setup's own settings. extras is the binary
// for settings that need an optional feature.
func (o option) arm(setup *compare.Setup, extras string) compare.Arm {
	arm := *setup.Presize()
	if o.isStock {
		arm = *setup.Stock()
	}
	if settings.NamedIn(o.settings()) != 0 {
		arm.Binary = extras
	}
	arm.Name, arm.Settings, arm.Env = o.name(), join(arm.Settings, o.settings()), o.env
	return arm
}

func join(lists ...string) string {
	return strings.Join(keep(lists, func(s string) bool { return s != "" }), ",")
}

// keep returns the items that pass a test, and leaves the list as it is.
func keep[T any](list []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !passes(item) })
}
