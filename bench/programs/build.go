package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/process"
)

// A source is a main package. One with no module is in this one, or is Go's own.
type source struct {
	name            string
	module, version string
	pkg             string // its folder in the module
	main            string // the source of that package, if the module lacks it
	isGosOwn        bool   // pkg is an import path in GOROOT
}

func (s source) isOutside() bool { return s.module != "" }

func (s source) String() string {
	if s.isOutside() {
		return s.name + "@" + s.version
	}
	return s.name
}

// binaries are the paths of a source's builds.
type binaries struct {
	stock, presize string

	folder  string // of the main package
	command string // presize itself
}

// presizeWith returns the path of the build that has a -set.
func (b binaries) presizeWith(set string) string {
	if set == "" {
		return b.presize
	}
	return b.presize + "-" + strings.TrimSuffix(set, "=0")
}

var buildEnvironment = []string{"CGO_ENABLED=0", "GOWORK=off"}

// A builder keeps its work in a cache:
//
//	source/NAME@VERSION/                   a copy of the module
//	GOVERSION/NAME@VERSION/stock
//	GOVERSION/NAME@VERSION/presize-PATCH
//	GOVERSION/NAME@VERSION/presize-PATCH-SETTING   for the arms that need more than the default patch
type builder struct {
	cache          string
	presize, patch string // the command, and the hash of its patch
	arms           []arm
}

// buildAll builds presize from this repository, and then what the cache lacks.
func buildAll(ctx context.Context, cache, scratch string, sources []source) (map[source]binaries, error) {
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	b := builder{cache: cache}
	b.arms, err = chosenArms(*armList)
	if err != nil {
		return nil, err
	}
	b.presize, b.patch, err = prepare.Presize(ctx, scratch)
	if err != nil {
		return nil, err
	}

	built := map[source]binaries{}
	for _, s := range sources {
		if _, done := built[s]; done {
			continue
		}
		built[s], err = b.build(ctx, s)
		if err != nil {
			return nil, fmt.Errorf("building %v: %w", s, err)
		}
	}
	return built, nil
}

func (b builder) build(ctx context.Context, s source) (binaries, error) {
	root, err := b.moduleRoot(ctx, s)
	if err != nil {
		return binaries{}, err
	}
	dir, pkg := filepath.Join(root, s.pkg), "."
	if s.isGosOwn {
		dir, pkg = root, s.pkg
	}
	if s.main != "" {
		if err := writeFile(filepath.Join(dir, "main.go"), s.main); err != nil {
			return binaries{}, err
		}
	}
	kept := filepath.Join(b.cache, runtime.Version(), s.String())
	bin := binaries{
		stock:   filepath.Join(kept, "stock"),
		presize: filepath.Join(kept, "presize-"+b.patch),
		folder:  dir,
		command: b.presize,
	}
	commands := map[string][]string{bin.stock: {"go", "build"}, bin.presize: {b.presize, "build"}}
	for _, a := range b.arms {
		if a.builtWith != "" {
			commands[bin.presizeWith(a.builtWith)] = []string{b.presize, "-set", a.builtWith, "build"}
		}
	}
	for _, binary := range slices.Sorted(maps.Keys(commands)) {
		// Our own programs have no version, so only go can tell whether they have changed.
		if s.isOutside() && exists(binary) {
			continue
		}
		log.Printf("building %v, %s", s, filepath.Base(binary))
		// With its profile, each build of Go's compiler would compile the standard library again.
		argv := slices.Concat(commands[binary], []string{"-buildvcs=false", "-pgo=off", "-o", binary, pkg})
		if _, _, err := process.Output(ctx, dir, buildEnvironment, argv...); err != nil {
			return binaries{}, err
		}
	}
	for binary := range commands {
		if err := evict(binary); err != nil {
			return binaries{}, err
		}
	}
	return bin, nil
}

// moduleRoot fetches an outside module if need be.
func (b builder) moduleRoot(ctx context.Context, s source) (string, error) {
	if !s.isOutside() {
		return filepath.Abs(".")
	}
	root := filepath.Join(b.cache, "source", s.String())
	return root, prepare.Module(ctx, s.module, s.version, root)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
