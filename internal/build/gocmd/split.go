package gocmd

import (
	"errors"
	"slices"
	"strings"
)

// A Program is a go run or go test, taken apart so that it can be built once and
// run many times.
type Program struct {
	Dir      string   // from -C
	Flags    []string // for the build
	Packages []string
	Args     []string // for the binary

	// Those of a test, which are not in Args.
	Bench, BenchTime string
}

// go test passes these on to the test binary, with "test." before their names.
var testBinaryFlags = strings.Fields(`artifacts bench benchmem benchtime blockprofile blockprofilerate count cpu
	cpuprofile failfast fullpath list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir
	parallel run short shuffle skip timeout trace v`)

// Split takes apart what follows run or test.
func Split(verb string, args []string) (p Program, err error) {
	flags := scanFlags(verb, args)
	next := 0
	// takeWords sorts the words up to end, which are not flags of go's, into packages and arguments.
	takeWords := func(end int) {
		for ; next < end && len(p.Args) == 0 && !strings.HasPrefix(args[next], "-"); next++ {
			p.Packages = append(p.Packages, args[next])
		}
		p.Args = append(p.Args, args[next:end]...)
	}
	var forTesting []string
	for _, flag := range flags {
		takeWords(flag.start)
		words := args[flag.start:flag.end]
		next = flag.end
		switch {
		case flag.name == "C":
			p.Dir = flag.value
		case verb == "run":
			p.Flags = append(p.Flags, words...)
		case flag.name == "bench":
			p.Bench = flag.value
		case flag.name == "benchtime":
			p.BenchTime = flag.value
		case slices.Contains(testBinaryFlags, flag.name):
			forTesting = append(forTesting, strings.TrimSuffix("-test."+flag.name+"="+flag.value, "="))
		case slices.Contains(valueFlags, flag.name) || slices.Contains(boolFlags, flag.name):
			p.Flags = append(p.Flags, words...)
		default:
			p.Args = append(p.Args, words...)
		}
	}
	if verb == "test" {
		takeWords(len(args))
		own := slices.DeleteFunc(p.Args, func(arg string) bool { return arg == "-args" || arg == "--args" })
		p.Args = slices.Concat(forTesting, own)
		if p.Bench == "" {
			return p, errors.New("test needs -bench, as in: test -bench . ./pkg")
		}
		return p, nil
	}

	rest := args[next:]
	if len(rest) == 0 {
		return p, errors.New("run needs a package, as in: run ./cmd/server")
	}
	// go run takes one package, or any number of Go files.
	n := 1
	for n < len(rest) && strings.HasSuffix(rest[0], ".go") && strings.HasSuffix(rest[n], ".go") {
		n++
	}
	p.Packages, p.Args = rest[:n], rest[n:]
	return p, nil
}
