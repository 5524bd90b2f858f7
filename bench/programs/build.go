package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/process"
)

// A source is a main package. One with no module is in this one.
type source struct {
	name            string
	module, version string
	pkg             string // its folder in the module
	main            string // the source of that package, if the module lacks it
}

func (s source) isOutside() bool { return s.module != "" }

func (s source) String() string {
	if s.isOutside() {
		return s.name + "@" + s.version
	}
	return s.name
}

// binaries are the paths of a source's two builds.
type binaries struct {
	stock, presize string

	folder  string // of the main package
	command string // presize itself
}

var buildEnvironment = []string{"CGO_ENABLED=0", "GOWORK=off"}

// A builder keeps its work in a cache:
//
//	source/NAME@VERSION/                   a copy of the module
//	GOVERSION/NAME@VERSION/stock
//	GOVERSION/NAME@VERSION/presize-PATCH
type builder struct {
	cache          string
	presize, patch string // the command, and the hash of its patch
}

// buildAll builds presize from this repository, and then what the cache lacks.
func buildAll(ctx context.Context, cache, scratch string, sources []source) (map[source]binaries, error) {
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	b := builder{cache: cache}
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
	dir := filepath.Join(root, s.pkg)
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
	for _, build := range []struct {
		binary  string
		command []string
	}{
		{bin.stock, []string{"go", "build"}},
		{bin.presize, []string{b.presize, "build"}},
	} {
		// Our own programs have no version, so only go can tell whether they have changed.
		if s.isOutside() && exists(build.binary) {
			continue
		}
		log.Printf("building %v, %s", s, filepath.Base(build.binary))
		argv := slices.Concat(build.command, []string{"-buildvcs=false", "-o", build.binary})
		if _, _, err := process.Output(ctx, dir, buildEnvironment, argv...); err != nil {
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
