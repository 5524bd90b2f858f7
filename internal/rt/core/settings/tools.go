package settings

import (
	"slices"
	"strings"
)

// Only the command uses this file, so it is left out of the patch.

// meanings has a line of help for each row.
var meanings = map[string]string{
	"off":        "size everything as stock Go does",
	"stacks":     "learn stack sizes",
	"minstack":   "one minimum for all goroutines, or 0 for none",
	"maxstack":   "largest learnt size",
	"budget":     "most memory in the pool of large stacks",
	"pack":       "pack the stacks of goroutines that sleep",
	"heap":       "most headroom for a small heap; this spends memory to save CPU",
	"maps":       "learn map sizes",
	"slices":     "learn append's capacity; a program can see this",
	"shake":      "give appends random spare capacity, to expose aliasing bugs",
	"seed":       "shake's seed, which is otherwise random",
	"poolcheck":  "with -race, report any use of a value after its Put into a pool",
	"poolexempt": "packages or functions whose Puts poolcheck leaves alone",
	"record":     "count growth; with DIR, also write it there",
	"trace":      "a line on standard error for each stack event",
	"alloc":      "allocate small objects in batches, and walk stacks faster",
	"trim":       "after a peak, give back sparse maps and garbage",
	"buffers":    "give back the pages that a sleeper is waiting to read into",
	"announce":   "have runtime.Version say that presize is on",
	"mark":       "share of the CPUs that a collection marks with, 25 to 90",
}

// usage returns how an item of this setting is written.
func (r row) usage() string {
	switch r.field.(type) {
	case *bool:
		if r.name == "off" {
			return r.name
		}
		return r.name + "=0|1"
	case *percent:
		return r.name + "=PERCENT"
	case *seed:
		return r.name + "=N"
	case *string:
		return r.name + "=NAME[:NAME...]"
	case *record:
		return r.name + "=0|1|DIR"
	}
	return r.name + "=SIZE"
}

// shownDefault returns the default for the help and the manual, or nothing if there is none to show.
func (r row) shownDefault() string {
	if _, isBudget := r.field.(*budget); isBudget {
		return r.initial + ", or 5% of the memory limit if less"
	}
	if r.name == "off" {
		return ""
	}
	return r.initial
}

// Help returns a line or two about each setting.
func Help() string {
	const margin, width = "                 ", 80
	var help strings.Builder
	for _, r := range new(Settings).table() {
		line := "  " + r.usage()
		add := func(text string, fits bool) {
			if !fits {
				help.WriteString(line + "\n")
				line = ""
			}
			line += margin[min(len(line), len(margin)-1):] + text
		}
		add(meanings[r.name], len(line) < len(margin))
		if shown := r.shownDefault(); shown != "" {
			shown = "(default " + shown + ")"
			add(shown, len(line)+len(shown) < width)
		}
		help.WriteString(line + "\n")
	}
	return help.String()
}

// Tidy returns a list with no empty items, and with no capitals or spaces outside a folder's
// name. So lists that differ only in those make equal binaries.
func Tidy(list string) string {
	plain := func(text string) string { return lower(strings.Join(strings.Fields(text), "")) }
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		if name, value, hasValue := cutItem(item); hasValue && takesFolder(name) {
			items = append(items, name+"="+value)
		} else if plain(item) != "" {
			items = append(items, plain(item))
		}
	}
	return strings.Join(items, ",")
}

// NamedIn returns the parts that a -set builds in: those of each setting that it names, with any value.
func NamedIn(list string) (parts Parts) {
	rows := new(Settings).table()
	for item := range strings.SplitSeq(list, ",") {
		name, _, _ := cutItem(item)
		if i := slices.IndexFunc(rows, func(r row) bool { return r.name == name }); i >= 0 {
			parts |= rows[i].needs
		}
	}
	return parts
}

// Allowing returns a -set that bakes in what set does, and also builds in what each of some values of
// PRESIZE would turn on.
func Allowing(set string, lists ...string) string {
	baked, _ := Parse(Defaults(), set)
	for _, list := range lists {
		running, _ := Parse(baked, list)
		running = running.InEffect()
		for _, r := range running.table() {
			// The setting is not in set, or its parts would be there. So it has its default already.
			if r.needs&^NamedIn(set) != 0 && r.value() != r.initial {
				set = strings.TrimPrefix(set+","+r.name+"="+r.initial, ",")
			}
		}
	}
	return set
}

func takesFolder(name string) bool {
	for _, r := range new(Settings).table() {
		if _, isFolder := r.field.(*record); isFolder && r.name == name {
			return true
		}
	}
	return false
}
