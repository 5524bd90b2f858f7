// Bench measures presize against a plain go build, with the loops and the idle servers
// that README.md lists. From the root of the repository:
//
//	go -C bench run . [-rounds N] [-runs N] [-cpus 1,2] [-predict] [NAME...]
//
// A NAME is one of rows, otherTables or idleNames.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
)

const kib, mib = 1 << 10, 1 << 20

var (
	rounds   = flag.Int("rounds", 9, "rounds of each measurement")
	cpuList  = flag.String("cpus", "1,2", "numbers of CPUs to measure on")
	idleRuns = flag.Int("runs", 3, "runs of each process that is left alone, of which the median counts")
	predict  = flag.Bool("predict", false, "also check what presize report predicts for the idle servers")
)

var otherTables = []struct {
	name  string
	print func(*builder) error
}{
	{"copying", printCopying},
	{"memory", printMemory},
	{"containers", printContainers},
	{"rows", printRows},
	{"mixes", printMixes},
	{"headroom", printHeadroom},
	{"bounds", printBounds},
	{"pools", printPools},
	{"rebuild", printRebuild},
	{"recording", printRecording},
	{"reporting", printReporting},
	{"calibration", printCalibration},
	{"tuning", printTuning},
	{"sweep", printSweep},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	cpus, err := checkArguments()
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	if err := run(cpus); err != nil {
		log.Fatal(err)
	}
}

func checkArguments() (cpus []int, err error) {
	if *rounds < compare.FewestRounds {
		return nil, fmt.Errorf("-rounds must be at least %d", compare.FewestRounds)
	}
	if *idleRuns < 1 {
		return nil, errors.New("-runs must be at least 1")
	}
	for word := range strings.SplitSeq(*cpuList, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return nil, fmt.Errorf("-cpus: %q is not a number of CPUs", word)
		}
		cpus = append(cpus, n)
	}
	var names []string
	for _, row := range rows {
		names = append(names, row.name)
	}
	names = append(names, idleNames()...)
	for _, table := range otherTables {
		names = append(names, table.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
		}
	}
	return cpus, nil
}

func wanted(name string) bool {
	return flag.NArg() == 0 || slices.Contains(flag.Args(), name)
}

func run(cpus []int) (err error) {
	dir, err := os.MkdirTemp("", "presize-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &builder{ctx: ctx, dir: dir, presize: filepath.Join(dir, "presize")}
	b.built, b.variants = map[string]binaries{}, map[variant]string{}
	if _, err := output(nil, "go", "build", "-C", "..", "-o", b.presize, "./cmd/presize"); err != nil {
		return err
	}
	for _, n := range cpus {
		if err := printCPU(b, n); err != nil {
			return err
		}
	}
	if err := printIdleMemory(b); err != nil {
		return err
	}
	if err := printIdleCosts(b); err != nil {
		return err
	}
	for _, table := range otherTables {
		if wanted(table.name) {
			if err := table.print(b); err != nil {
				return err
			}
		}
	}
	return nil
}

// A builder builds each program once by go and once by presize, and again for each variant that an arm needs.
type builder struct {
	ctx          context.Context
	dir, presize string
	built        map[string]binaries
	variants     map[variant]string
}

type binaries struct{ stock, sized string }

// build builds the main package in a folder.
func (b *builder) build(folder string) (binaries, error) {
	if bin, ok := b.built[folder]; ok {
		return bin, nil
	}
	log.Printf("building %s", filepath.Base(folder))
	// Two folders may have the same last name.
	name := filepath.Join(b.dir, filepath.Base(folder)+strconv.Itoa(len(b.built)))
	bin := binaries{name + ".stock", name + ".sized"}
	if _, err := output(nil, "go", "build", "-C", folder, "-o", bin.stock); err != nil {
		return bin, err
	}
	if _, err := output(nil, b.presize, "build", "-C", folder, "-o", bin.sized); err != nil {
		return bin, err
	}
	b.built[folder] = bin
	return bin, nil
}

// compare equips a setup's arms in place, carries it out, and returns the results by their names.
func (b *builder) compare(setup compare.Setup) (map[string]compare.ArmResult, error) {
	if err := b.equip(setup.Arms); err != nil {
		return nil, err
	}
	result, err := compare.Run(b.ctx, setup)
	if err != nil {
		return nil, err
	}
	return byName(result), nil
}

func byName(result *compare.Result) map[string]compare.ArmResult {
	arms := map[string]compare.ArmResult{}
	for _, arm := range result.Arms {
		arms[arm.Name] = arm
	}
	return arms
}

func command(env []string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{"PRESIZE="}, env)
	cmd.Stderr = os.Stderr
	return cmd
}

func output(env []string, argv ...string) ([]byte, error) {
	cmd := command(env, argv...)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w", cmd, err)
	}
	return out, nil
}

// benchmarkValue reads one figure from a line in Go's benchmark format.
func benchmarkValue(line []byte, unit string) (float64, error) {
	words := strings.Fields(string(line))
	i := slices.Index(words, unit)
	if i < 1 {
		return 0, fmt.Errorf("no %s in %q", unit, line)
	}
	return strconv.ParseFloat(words[i-1], 64)
}
