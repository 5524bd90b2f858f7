package gocmd

import (
	"slices"
	"strings"
)

// A goFlag is one flag that go will act on. It takes up args[start:end].
type goFlag struct {
	name, value string
	start, end  int
}

// The flags of build, install, run and test, by whether they take a value. Only
// with these can a flag be told from another's value, or from an argument for
// the user's program.
var (
	valueFlags = strings.Fields(`C asmflags buildmode compiler covermode coverpkg coverprofile debug-actiongraph
		debug-runtime-trace debug-trace exec gccgoflags gcflags installsuffix ldflags mod modfile o overlay p pgo
		pkgdir tags toolexec vet bench benchtime blockprofile blockprofilerate count cpu cpuprofile fuzz
		fuzzminimizetime fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir
		parallel run shuffle skip timeout trace`)
	boolFlags = strings.Fields(`a asan buildvcs cover json linkshared modcacherw msan n race trimpath v work x
		artifacts benchmem c failfast fullpath short`)
)

// scanFlags returns the flags in args, which follow verb on go's command line.
func scanFlags(verb string, args []string) (flags []goFlag) {
	// go test takes flags on both sides of its packages, and leaves those that
	// it doesn't know to the test binary.
	var (
		inPackages   bool // the list of packages has begun
		pastPackages bool // it has ended, or a flag that go doesn't know has ruled it out
		mayBeValue   bool // the last word was such a flag, and the next may be its value
	)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || arg == "-args" || arg == "--args" {
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if verb != "test" || pastPackages && !mayBeValue {
				break
			}
			inPackages, mayBeValue = !pastPackages, false
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		flag := goFlag{name: strings.TrimPrefix(name, "test."), value: value, start: i}
		takesValue := slices.Contains(valueFlags, flag.name)
		known := takesValue || slices.Contains(boolFlags, flag.name)
		pastPackages = pastPackages || inPackages || !known
		mayBeValue = !known && !hasValue
		if takesValue && !hasValue {
			i++
			if i == len(args) {
				break // go will say what is missing
			}
			flag.value = args[i]
		}
		flag.end = i + 1
		flags = append(flags, flag)
	}
	return flags
}

// last returns the flag of a name that wins.
func last(flags []goFlag, name string) (goFlag, bool) {
	for _, flag := range slices.Backward(flags) {
		if flag.name == name {
			return flag, true
		}
	}
	return goFlag{}, false
}

// CutVerb returns the verb of a go command line, and its arguments. go takes -C on
// either side of the verb, so one from before it comes first among them.
func CutVerb(args []string) (verb string, rest []string) {
	at := 0
	if flags := scanFlags("", args); len(flags) > 0 && flags[0].name == "C" {
		at = flags[0].end
	}
	if at >= len(args) {
		return "", nil
	}
	return args[at], slices.Concat(args[:at], args[at+1:])
}

// HasFlag reports whether go would take a flag for its own, and not for the program's.
// That is never so for an unknown flag of go test, which passes them to the test binary.
func HasFlag(verb string, args []string, name string) bool {
	_, found := last(scanFlags(verb, args), name)
	return found && verb != "test"
}
