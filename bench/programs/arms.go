package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
)

// An arm is one build of a source, with its settings.
type arm struct {
	key, title string // the key is for -arms
	isPresize  bool
	builtWith  string // the -set that builds in what the settings need
	settings   string
	variables  []string

	givesBack bool // memory that is idle, so the quiet table has it too
}

// These turn nothing on, so that arms which need the same features share a binary.
const withExtras, withBuffers = "pack=0", "buffers=0"

// compare takes the first three arms for stock, the control and presize's default.
var fixedArms = []arm{{title: "Stock"}, {title: "Same binary"}, {title: "presize", isPresize: true}}

// presizeArm is the place of presize's default among the arms.
const presizeArm = 2

var optionalArms = []arm{
	{key: "heap", title: "`heap=32m`", isPresize: true, builtWith: withExtras, settings: "heap=32m"},
	{key: "gogc", title: "Stock, `GOGC=400`", variables: []string{"GOGC=400"}},
	{key: "both", title: "presize, `GOGC=400`", isPresize: true, variables: []string{"GOGC=400"}},
	{key: "mark50", title: "`mark=50`", isPresize: true, builtWith: withExtras, settings: "mark=50"},
	{key: "mark", title: "`mark=75`", isPresize: true, builtWith: withExtras, settings: "mark=75"},
	{
		key: "markgogc", title: "`mark=75`, `GOGC=150`",
		isPresize: true, builtWith: withExtras, settings: "mark=75", variables: []string{"GOGC=150"},
	},
	{key: "stw", title: "Stock, `gcstoptheworld=1`", variables: []string{"GODEBUG=gcstoptheworld=1"}},
	{key: "noalloc", title: "`alloc=0`", isPresize: true, settings: "alloc=0"},
	{key: "off", title: "`off`", isPresize: true, settings: "off"},
	{
		key: "buffers", title: "`buffers=1`",
		isPresize: true, builtWith: withBuffers, settings: "buffers=1", givesBack: true,
	},
	{key: "pack", title: "`pack=1`", isPresize: true, builtWith: withExtras, settings: "pack=1", givesBack: true},
	{key: "maps", title: "`maps=1`", isPresize: true, builtWith: withExtras, settings: "maps=1"},
	{
		key: "extras", title: "`pack=1,trim=1,maps=1`",
		isPresize: true, builtWith: withExtras, settings: "pack=1,trim=1,maps=1", givesBack: true,
	},
}

func armKeys() string {
	var keys []string
	for _, a := range optionalArms {
		keys = append(keys, a.key)
	}
	return strings.Join(keys, ", ")
}

// chosenArms returns the fixed arms, and those that a list names.
func chosenArms(list string) ([]arm, error) {
	chosen := slices.Clone(fixedArms)
	for _, key := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' }) {
		i := slices.IndexFunc(optionalArms, func(a arm) bool { return a.key == key })
		if i < 0 {
			return nil, fmt.Errorf("-arms: there is no arm %q", key)
		}
		chosen = append(chosen, optionalArms[i])
	}
	return chosen, nil
}

func (a arm) of(bin binaries, environment []string) compare.Arm {
	binary := bin.stock
	if a.isPresize {
		binary = bin.presizeWith(a.builtWith)
	}
	// env becomes the program that it starts, so it is the program that is measured.
	args := slices.Concat(environment, a.variables, []string{binary})
	return compare.Arm{Name: a.title, Settings: a.settings, Binary: "env", Args: args}
}
