package settings

import "strings"

// Only the command uses this file, so it is left out of the patch.

// usage returns how an item of this setting is written.
func (r row) usage() string {
	switch r.field.(type) {
	case *bool:
		if r.name == "off" {
			return r.name
		}
		return r.name + "=0|1"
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
		add(r.help, len(line) < len(margin))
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

func takesFolder(name string) bool {
	for _, r := range new(Settings).table() {
		if _, isFolder := r.field.(*record); isFolder && r.name == name {
			return true
		}
	}
	return false
}
