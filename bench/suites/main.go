// Suites runs the tests of other people's modules with and without presize, and lists
// each test whose result differs. From the root of the repository:
//
//	go -C bench run ./suites [flags] [NAME...]
//
// It fails on any difference that is not in known.go. It needs Linux, since every
// test binary runs in a network namespace of its own.
//
// Its words:
//
//	suite       Some packages of a module, at a pinned version. It has a NAME.
//	arm         One way to build and run them: stock, default or harshest.
//	run         One package's tests, run once in one arm.
//	outcome     What became of one test in one run.
//	difference  A test that did not have the same outcome in every run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/process"
)

var defaultCache = prepare.DefaultCache("presize-suites")

func main() {
	log.SetFlags(0)
	becomeIsolatedIfAsked()

	var r runner
	flag.StringVar(&r.cache, "cache", defaultCache, "`folder` that keeps sources, binaries and logs")
	flag.IntVar(&r.reruns, "reruns", 2, "how often a package with an unexplained difference is run again")
	flag.IntVar(&r.parallel, "p", 2, "how many packages are built or run at once")
	flag.DurationVar(&r.timeout, "timeout", 3*time.Minute, "limit for one run of one package")
	flag.Parse()
	chosen, err := chooseSuites(flag.Args())
	if err := errors.Join(err, r.checkFlags()); err != nil {
		log.Print(err)
		os.Exit(2)
	}

	err = compareSuites(r, chosen)
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		log.Print(strings.Join(failure.LastLines(), "\n"))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (r runner) checkFlags() error {
	switch {
	case r.cache == "":
		return errors.New("-cache must name a folder")
	case r.reruns < 0:
		return errors.New("-reruns must not be negative")
	case r.parallel < 1:
		return errors.New("-p must be at least 1")
	case r.timeout <= 0:
		return errors.New("-timeout must be more than 0")
	}
	return nil
}

// chooseSuites returns the suites that are named, or all if none is.
func chooseSuites(wanted []string) (chosen []suite, err error) {
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
		if len(wanted) == 0 || slices.Contains(wanted, s.name) {
			chosen = append(chosen, s)
		}
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

func compareSuites(r runner, chosen []suite) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := checkIsolation(ctx); err != nil {
		return err
	}
	r.cache, err = filepath.Abs(r.cache)
	if err != nil {
		return err
	}
	var patch string
	r.presize, patch, err = prepare.Presize(ctx, r.cache)
	if err != nil {
		return err
	}
	for _, s := range chosen {
		if err := prepare.Module(ctx, s.module, s.version, r.sourceDir(s)); err != nil {
			return fmt.Errorf("fetching %v: %w", s, err)
		}
	}
	results, err := r.test(ctx, chosen)
	if err != nil {
		return err
	}
	fmt.Printf("Patch %s. The logs are in %s.\n\n", patch, r.logRoot())
	return report(os.Stdout, results)
}
