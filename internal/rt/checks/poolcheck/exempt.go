package poolcheck

import (
	"strings"

	"github.com/presize-dev/presize/internal/rt/core"
)

// isExempt reports whether poolexempt names the function that is calling Put. If that is
// only a wrapper, such as ReleaseBuffer, its caller counts too, and so on outwards.
func isExempt() bool {
	if core.Config.PoolExempt == "" {
		return false
	}
	const ownFrames = 4  // Callers, this function, Retire and Put
	const mostFrames = 8 // more than any chain of wrappers has
	calls := make([]uintptr, mostFrames)
	frames := CallersFrames(calls[:Callers(ownFrames, calls)])
	for {
		frame, more := frames.Next()
		function := plainName(frame.Function)
		if listCovers(core.Config.PoolExempt, function) {
			return true
		}
		if !more || !isWrapper(function) {
			return false
		}
	}
}

// listCovers takes names with colons between them.
func listCovers(list, function string) bool {
	for list != "" {
		var name string
		name, list, _ = strings.Cut(list, ":")
		if covers(plainName(name), function) {
			return true
		}
	}
	return false
}

// covers reports whether a name is that of a function, or of the package, the type or the
// function that it is in. A package that ends in /... covers those below it too.
func covers(name, function string) bool {
	name, coversBelow := strings.CutSuffix(name, "/...")
	if coversBelow && strings.HasPrefix(function, name+"/") {
		return true
	}
	return name != "" && strings.HasPrefix(function+".", name+".")
}

// isWrapper goes by the plain name of a function: its package is about pools, or it is named
// as those are that give something back to one.
func isWrapper(function string) bool {
	lastDot := 0
	for i := range len(function) {
		if function[i] == '.' {
			lastDot = i
		}
	}
	if _, _, aboutPools := strings.Cut(function[:lastDot], "pool"); aboutPools {
		return true
	}
	for _, verb := range [...]string{".put", ".release", ".free", ".recycle", ".return"} {
		if strings.HasPrefix(function[lastDot:], verb) {
			return true
		}
	}
	return false
}

// plainName returns a name in lower case, with no spaces, type arguments or marks of a
// pointer receiver. It undoes the linker's escape of a dot, as in yaml%2ev3.
func plainName(name string) string {
	var plain []byte
	brackets := 0
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case c == '[':
			brackets++
		case c == ']':
			brackets--
		case brackets > 0, c == ' ', c == '(', c == '*', c == ')':
		case strings.HasPrefix(name[i:], "%2e"):
			plain = append(plain, '.')
			i += 2
		case 'A' <= c && c <= 'Z':
			plain = append(plain, c+'a'-'A')
		default:
			plain = append(plain, c)
		}
	}
	return string(plain)
}
