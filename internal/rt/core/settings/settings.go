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
// If any of the list is wrong, it returns the first mistake, and applies none of the
// list, with one exception: a list that asks for off gets it.
func Parse(base Settings, list string) (_ Settings, mistake string) {
	s := base.onHeap()
	for rest := list; rest != ""; {
		var item string
		item, rest, _ = strings.Cut(rest, ",")
		if why := s.apply(item); why != "" {
			base.Off = base.Off || asksForOff(list)
			return base, quote(trim(item)) + ": " + why
		}
	}
	return *s, ""
}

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

// String returns the settings as a list. Those that can be unset come last, so that the
// rest keep their places.
func (s Settings) String() string {
	var first, last string
	for _, r := range s.onHeap().table() {
		if r.initial != "" {
			first += "," + r.name + "=" + r.value()
		} else if r.value() != "" {
			last += "," + r.name + "=" + r.value()
		}
	}
	return strings.TrimPrefix(first+last, ",")
}

// InEffect returns the settings with those turned off that others rule out.
func (s Settings) InEffect() Settings {
	left := s.onHeap()
	for _, r := range left.table() {
		if s.Off && r.obeysOff {
			r.set("0")
		}
	}
	left.Pack = left.Pack && left.Stacks && left.MinStack == 0
	left.Slices = left.Slices && !left.Shake
	return *left
}

// NeedsRace is the line for poolcheck in a build that has no race detector.
const NeedsRace = "poolcheck=1 needs a build with -race, and checks nothing without"

// NeedsLinux is the line for buffers on a system that can't release them.
const NeedsLinux = "buffers=1 works only on Linux, and releases nothing here"

// CanReleaseBuffers reports whether buffers=1 works on a system.
func CanReleaseBuffers(goos string) bool { return goos == "linux" || goos == "android" }

// Warning returns a line about a setting that is valid but can't be meant, or nothing.
func (s Settings) Warning() string {
	// No stack is charged less than this.
	const smallestLease = 32 << 10
	if s.Off && s.PoolCheck {
		return "off turns poolcheck off too, so no pool is checked"
	}
	if s.Off || s.Budget == 0 || s.Budget >= smallestLease {
		return ""
	}
	return "budget is too small for one stack, which takes 32KiB of it, so none will be sized"
}
