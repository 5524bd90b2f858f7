package settings

import "strings"

// Defaults returns the settings of a program that was given none.
func Defaults() Settings {
	s := new(Settings)
	for _, r := range s.table() {
		if r.initial != "" {
			r.set(r.initial)
		}
	}
	s.BudgetGiven = false
	return *s
}

// onHeap returns a copy for the table to point into. In the runtime, no variable may escape.
func (s Settings) onHeap() *Settings {
	copied := new(Settings)
	*copied = s
	return copied
}

// Parse returns base, overridden setting by setting by a list.
//
// An item that is wrong is left out, and the others still apply: one of those may be what
// keeps a program running. The mistake says what is wrong with the first, and names the rest.
func Parse(base Settings, list string) (_ Settings, mistake string) {
	s := base.onHeap()
	for rest := list; rest != ""; {
		var item string
		item, rest, _ = strings.Cut(rest, ",")
		before := *s
		why := s.apply(item)
		if why == "" {
			continue
		}
		*s = before
		if mistake == "" {
			mistake = quote(trim(item)) + ": " + why
		} else if len(mistake) < longestMistake {
			mistake += "; also " + quote(trim(item))
		}
	}
	if mistake != "" {
		s.Off = s.Off || asksForOff(list)
	}
	return *s, mistake
}

// longestMistake keeps the line readable, whatever is in the list.
const longestMistake = 400

func cutItem(item string) (name, value string, hasValue bool) {
	name, value, hasValue = strings.Cut(item, "=")
	return lower(trim(name)), trim(value), hasValue
}

func (s *Settings) apply(item string) (why string) {
	if trim(item) == "" {
		return ""
	}
	name, value, hasValue := cutItem(item)
	// A word such as "off", "0" or "true" is the switch for presize as a whole.
	if on, ok := parseSwitch(name); ok && !hasValue {
		s.Off = !on
		return ""
	}
	known := ""
	for _, r := range s.table() {
		switch {
		case r.name != name:
			known += ", " + r.name //nolint:modernize // the runtime has no strings.Builder
		case !hasValue:
			return "want KEY=VALUE"
		case value == "":
			return ""
		default:
			return r.set(value)
		}
	}
	return "unknown setting (known: " + strings.TrimPrefix(known, ", ") + ")"
}

// asksForOff reads a list that has a mistake in it. Someone who types "off" may be
// in the middle of an outage, so the word counts even among the wrong separators, as
// in "off budget=1m", and with a mistyped value.
func asksForOff(list string) (off bool) {
	for list != "" {
		var name, value string
		name, value, list = cutLoosely(list)
		if value == "" {
			if on, ok := parseSwitch(name); ok && !on {
				off = true
			}
		} else if lower(name) == "off" {
			on, ok := parseSwitch(value)
			off = on || !ok
		}
	}
	return off
}

// String returns the settings as a list.
func (s Settings) String() (list string) {
	for _, r := range s.onHeap().table() {
		if r.value() != "" {
			list += "," + r.name + "=" + r.value() //nolint:modernize // the runtime has no strings.Builder
		}
	}
	return strings.TrimPrefix(list, ",")
}

// InEffect returns the settings with those turned off that others rule out.
func (s Settings) InEffect() Settings {
	left := s.onHeap()
	for _, r := range left.table() {
		if s.Off && r.underOff != ignoresOff {
			r.set(r.underOff)
		}
	}
	left.Pack = left.Pack && left.Stacks && left.MinStack == 0
	left.Slices = left.Slices && !left.Shake
	return *left
}

// Within returns the settings with those turned off that need a part which is not built in. It also
// returns those, as a list.
func (s Settings) Within(builtIn Parts) (_ Settings, missing string) {
	left := s.onHeap()
	for _, r := range left.table() {
		if r.needs&^builtIn != 0 && r.value() != r.initial {
			missing += "," + r.name + "=" + r.value() //nolint:modernize // the runtime has no strings.Builder
			r.set(r.initial)
		}
	}
	return *left, strings.TrimPrefix(missing, ",")
}

// Warning returns a line about a setting that is valid but can't be meant, or nothing.
func (s Settings) Warning() string {
	const smallestLease = 4 << 10
	if s.Off && s.PoolCheck {
		return "off turns poolcheck off too, so no pool is checked"
	}
	if s.Off || s.Budget == 0 || s.Budget >= smallestLease {
		return ""
	}
	return "budget is too small for one stack, which takes at least 4KiB of it, so none will be sized"
}
