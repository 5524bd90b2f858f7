package settings

import (
	"strconv"
	"strings"
)

// These are the fields of the rows that have a limit, or that set a second field too.
type (
	minStack uint64
	percent  uint64
	budget   Settings
	seed     Settings
	record   Settings
)

// Every goroutine pays for minstack, so a larger one can only be a slip.
const largestMinStack = 32 << 20

// set reads a value that is not empty. If it says why it can't, the field is left undefined.
func (r row) set(value string) (why string) {
	on, isSwitch := parseSwitch(value)
	switch field := r.field.(type) {
	case *bool:
		if !isSwitch {
			return "want 0 or 1, false or true, off or on"
		}
		*field = on
	case *uint64:
		*field, why = ParseSize(value)
	case *minStack:
		*(*uint64)(field), why = ParseSize(value)
		if *field > largestMinStack {
			return "minstack can be at most 32MiB"
		}
	case *percent:
		number, _ := strconv.ParseUint(trim(strings.TrimSuffix(value, "%")), 10, 64)
		if number < 25 || number > 90 {
			return "want a whole percentage from 25 to 90"
		}
		*field = percent(number)
	case *budget:
		field.Budget, why = ParseSize(value)
		field.BudgetGiven = true
	case *seed:
		number, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return "want a whole number from 0 to 18446744073709551615"
		}
		field.Seed, field.SeedGiven = number, true
	case *string:
		if hasControl(value) {
			return "a name has a control character"
		}
		*field = value
	case *record:
		if hasControl(value) {
			return "the folder's name has a control character"
		}
		field.Record, field.RecordDir = on, ""
		if !isSwitch {
			field.Record, field.RecordDir = true, value
		}
	}
	return why
}

// value returns what set would read, or nothing if the setting is unset.
func (r row) value() string {
	switch field := r.field.(type) {
	case *bool:
		return formatSwitch(*field)
	case *uint64:
		return formatSize(*field)
	case *minStack:
		return formatSize(uint64(*field))
	case *percent:
		return strconv.FormatUint(uint64(*field), 10)
	case *budget:
		return formatSize(field.Budget)
	case *seed:
		if field.SeedGiven {
			return strconv.FormatUint(field.Seed, 10)
		}
	case *string:
		return *field
	case *record:
		if field.RecordDir == "" {
			return formatSwitch(field.Record)
		}
		return field.RecordDir
	}
	return ""
}

func parseSwitch(word string) (on, ok bool) {
	word = lower(word)
	on = word == "1" || word == "true" || word == "on"
	return on, on || word == "0" || word == "false" || word == "off"
}

func formatSwitch(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

// ParseSize reads a number of bytes. K, M and G are powers of 1024, alone or
// with a B, an i or an iB behind them.
func ParseSize(text string) (size uint64, why string) {
	const largest = 1 << 50 // more than any machine has, and far from overflowing when sizes are added
	digits := 0
	for digits < len(text) && '0' <= text[digits] && text[digits] <= '9' {
		digits++
	}
	size, _ = strconv.ParseUint(text[:digits], 10, 64) // too many digits give the largest number
	shift, isUnit := unitShift(trim(text[digits:]))
	switch {
	case size > largest>>shift:
		return 0, "the size is too large"
	case digits == 0 || !isUnit:
		return 0, "want a whole size such as 8192, 8k, 8KB or 8KiB"
	}
	return size << shift, ""
}

func unitShift(unit string) (shift uint, ok bool) {
	unit = strings.TrimSuffix(lower(unit), "b")
	switch unit {
	case "k", "ki":
		return 10, true
	case "m", "mi":
		return 20, true
	case "g", "gi":
		return 30, true
	}
	return 0, unit == ""
}

// formatSize uses the largest unit that loses nothing.
func formatSize(size uint64) string {
	unit := ""
	for _, larger := range [...]string{"KiB", "MiB", "GiB"} {
		if size != 0 && size%1024 == 0 {
			size, unit = size/1024, larger
		}
	}
	return strconv.FormatUint(size, 10) + unit
}
