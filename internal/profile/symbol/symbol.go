// Package symbol reads the names that Go's linker gives to functions.
package symbol

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Tidy returns a name as a person would write it: with no escapes in its import
// path, and no shapes for its type arguments.
func Tidy(name string) string {
	if open, end := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); 0 <= open && open < end {
		name = name[:open] + "[...]" + name[end+1:]
	}
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

var goWrapper = regexp.MustCompile(`\.gowrap\d+$`)

// CutGoWrapper returns the function with the go statement for which the compiler
// made a wrapper, if name is such a wrapper.
func CutGoWrapper(name string) (function string, ok bool) {
	if at := goWrapper.FindStringIndex(name); at != nil {
		return name[:at[0]], true
	}
	return name, false
}

// A module's path need not have a dot, so the standard library is known by name.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin
	reflect regexp runtime simd slices sort strconv strings structs sync syscall testing text time unicode unique
	uuid vendor weak`)

// IsStandard reports whether a function is of the standard library, or is one of
// the toolchain's own.
func IsStandard(name string) bool {
	end := strings.IndexAny(name, "./:")
	if end < 0 || name[end] == ':' {
		return true
	}
	// "go.uber.org/zap.New" is not of package go.
	path, _, _ := strings.Cut(name, "[")
	if slash := strings.IndexByte(path, '/'); slash > end {
		return false
	}
	return slices.Contains(standardRoots, name[:end])
}
