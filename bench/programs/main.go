// Programs measures presize on whole programs, and prints the tables of docs/results.md.
// From the root of the repository:
//
//	go -C bench run ./programs [flags] [NAME...]
//
// Its words:
//
//	source    A main package, in this module or at a pinned version of another.
//	workload  A source with fixed work to do. It is one row of a table, and has a NAME.
//	load      The clients that give a server its work.
//	arm       One build of a source, with its settings. It is one column of a table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/process"
)

var defaultCache = prepare.DefaultCache("presize-programs")

var (
	cache     = flag.String("cache", defaultCache, "`folder` that keeps sources and binaries between runs")
	buildOnly = flag.Bool("build", false, "build, and measure nothing")
	cpuList   = flag.String("cpus", "1,2", "`numbers` of CPUs to measure on")
	serial    = flag.Bool("serial", false, "run the arms in turn on one CPU too")
	rounds    = flag.Int("rounds", compare.FewestRounds, "rounds of each measurement")
	armList   = flag.String("arms", "heap,gogc,both", "`list` of more arms, out of "+armKeys())
	predict   = flag.Bool("predict", false, "also check what presize report predicts against what one CPU measures")
	quietFor  = flag.Duration("quiet", time.Minute, "how long quiet watches its silent connections")
	loadPort  = flag.Int("load", 0, "only put the load of one NAME on this `port` of 127.0.0.1")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	cpus, err := checkArguments()
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	if *loadPort != 0 {
		err = chosenWorkloads()[0].load(*loadPort)
	} else {
		err = run(cpus)
	}
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		log.Print(strings.Join(failure.LastLines(), "\n"))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func checkArguments() (cpus []int, err error) {
	names := []string{quietName, latencyName}
	for _, w := range workloads {
		names = append(names, w.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
		}
	}
	if _, err := chosenArms(*armList); err != nil {
		return nil, err
	}
	switch chosen := chosenWorkloads(); {
	case *cache == "":
		return nil, errors.New("-cache must name a folder")
	case *rounds < 1:
		return nil, errors.New("-rounds must be at least 1")
	case *quietFor < 0 || *quietFor > longestQuiet:
		return nil, fmt.Errorf("-quiet must be between 0 and %v", longestQuiet)
	case *loadPort != 0 && (len(chosen) != 1 || chosen[0].load == nil):
		return nil, errors.New("-load takes the NAME of one server")
	}
	for word := range strings.SplitSeq(*cpuList, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return nil, fmt.Errorf("-cpus: %q is not a number of CPUs", word)
		}
		cpus = append(cpus, n)
	}
	return cpus, nil
}

func wanted(name string) bool {
	return flag.NArg() == 0 || slices.Contains(flag.Args(), name)
}

func chosenWorkloads() []workload {
	return slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return !wanted(w.name) })
}

func run(cpus []int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Every arm would inherit these, and stock would no longer be stock.
	for _, name := range []string{"GOGC", "GOMEMLIMIT", "GODEBUG", "PRESIZE", "PRESIZE_HARSH"} {
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	s, err := newSite(ctx)
	if err != nil {
		return err
	}
	defer s.close()

	// Nothing may build while anything is measured.
	chosen := chosenWorkloads()
	var sources []source
	for _, w := range chosen {
		sources = append(sources, w.source)
	}
	if wanted(quietName) {
		sources = append(sources, caddy)
	}
	if wanted(latencyName) {
		sources = append(sources, memdb)
	}
	built, err := buildAll(ctx, *cache, s.dir, sources)
	if err != nil || *buildOnly {
		return err
	}

	for _, isLarge := range []bool{false, true} {
		alike := slices.DeleteFunc(slices.Clone(chosen), func(w workload) bool { return w.isLarge != isLarge })
		if err := printTables(ctx, s, built, alike, cpus); err != nil {
			return err
		}
	}
	if wanted(latencyName) {
		if err := printLatencies(ctx, s, built[memdb]); err != nil {
			return err
		}
	}
	if wanted(quietName) {
		return printQuiet(ctx, s, built[caddy], *quietFor)
	}
	return nil
}
