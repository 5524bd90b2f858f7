package poolcheck

import (
	"strings"

	"github.com/presize-dev/presize/internal/rt/core"
)

// isExempt reports whether poolexempt names the function that is calling Put, or one that it wraps Put for.
func isExempt() (exempt bool) {
	if core.Config.PoolExempt == "" {
		return false
	}
	forEachCaller(func(function string) { exempt = exempt || listCovers(core.Config.PoolExempt, plainName(function)) })
	return exempt
}

// putterName returns a name that exempts the Put under way, and little else. That of a function
// such as ReleaseBuffer would exempt all its callers. So would that of a caller further out, such
// as testing.tRunner, which is reached if a whole package is about pools.
func putterName() (putter string) {
	found := false
	forEachCaller(func(function string) {
		if !found && (putter == "" || !strings.HasPrefix(function, "runtime.")) {
			putter, found = function, !givesBack(plainName(function))
		}
	})
	return bareName(putter)
}

// forEachCaller visits the function that is calling Put. If that is only a wrapper, such as
// ReleaseBuffer, it visits its caller too, and so on outwards.
func forEachCaller(visit func(function string)) {
	const ownFrames = 5  // Callers, this function, its caller, Retire and Put
	const mostFrames = 8 // more than any chain of wrappers has
	calls := make([]uintptr, mostFrames)
	frames := CallersFrames(calls[:Callers(ownFrames, calls)])
	for {
		frame, more := frames.Next()
		visit(frame.Function)
		if !more || !isWrapper(plainName(frame.Function)) {
			return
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
	_, _, aboutPools := strings.Cut(function[:lastDot(function)], "pool")
	return aboutPools || givesBack(function)
}

func givesBack(function string) bool {
	for _, verb := range [...]string{".put", ".release", ".free", ".recycle", ".return"} {
		if strings.HasPrefix(function[lastDot(function):], verb) {
			return true
		}
	}
	return false
}

func lastDot(name string) (last int) {
	for i := range len(name) {
		if name[i] == '.' {
			last = i
		}
	}
	return last
}

// plainName returns a bare name in lower case, which is the form that is compared.
func plainName(name string) string {
	plain := []byte(bareName(name))
	for i, c := range plain {
		if 'A' <= c && c <= 'Z' {
			plain[i] += 'a' - 'A'
		}
	}
	return string(plain)
}

// bareName returns a name with no spaces, type arguments or marks of a pointer receiver, so that
// it needs no quotes in a shell. It undoes the linker's escape of a dot, as in yaml%2ev3.
func bareName(name string) string {
	bare := make([]byte, 0, len(name))
	brackets := 0
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case c == '[':
			brackets++
		case c == ']':
			brackets--
		case brackets > 0, c == ' ', c == '(', c == '*', c == ')':
		case strings.HasPrefix(name[i:], "%2e"):
			bare = append(bare, '.')
			i += 2
		default:
			bare = append(bare, c)
		}
	}
	return string(bare)
}
