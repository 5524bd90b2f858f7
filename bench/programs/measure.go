package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

// printTables prints a table of CPU time and one of memory for each way of running the arms.
func printTables(ctx context.Context, s *site, built map[source]binaries, chosen []workload, cpus []int) error {
	if len(chosen) == 0 {
		return nil
	}
	setups := make([]compare.Setup, len(chosen))
	for i, w := range chosen {
		var err error
		setups[i], err = w.setup(s, built[w.source])
		if err == nil && w.load == nil {
			err = checkOutputs(ctx, setups[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	for _, m := range methodsFor(cpus) {
		var rows []row
		for i, w := range chosen {
			setup := setups[i]
			setup.CPUs, setup.Serial = m.cpus, m.inTurn
			result, err := compare.Run(ctx, setup)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			if err := removeOutputs(s.dir); err != nil {
				return err
			}
			rateFewRounds(result.Comparison)
			rows = append(rows, row{w.title, result.Comparison})
			// A table takes minutes, so each row is shown as it comes.
			log.Printf("CPU time %v: %s", m, cpuTable.line(rows[i]))
			for _, warning := range result.Warnings {
				log.Printf("\t%s", warning)
			}
		}
		fmt.Printf("\n%s\n%s", cpuTable.format(m.String(), rows), memoryTable.format(m.String(), rows))
		if *predict && m.cpus == 1 {
			if err := printPredictions(ctx, s, built, chosen, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// A method is a way of running the arms.
type method struct {
	cpus   int
	inTurn bool
}

// methodsFor runs the arms in turn wherever there are several CPUs. Arms that run at once keep
// every CPU busy, which hides contention between threads, and what the collector does on an idle CPU.
func methodsFor(cpus []int) (methods []method) {
	for _, n := range cpus {
		methods = append(methods, method{cpus: n, inTurn: n > 1 || *serial})
	}
	return methods
}

func (m method) String() string {
	switch {
	case m.cpus > 1:
		return fmt.Sprintf("on %d CPUs, in turn", m.cpus)
	case m.inTurn:
		return "on 1 CPU, in turn"
	}
	return "on 1 CPU"
}

// setup prepares a workload, and returns all of its setup but the method.
func (w workload) setup(s *site, bin binaries) (compare.Setup, error) {
	args, err := w.prepare(s)
	if err != nil {
		return compare.Setup{}, err
	}
	setup := compare.Setup{
		Dir: s.dir, Args: args, Rounds: *rounds, CPUOnly: true, Timeout: 5 * time.Minute,
	}
	arms, err := chosenArms(*armList)
	if err != nil {
		return compare.Setup{}, err
	}
	for _, a := range arms {
		setup.Arms = append(setup.Arms, a.of(bin, s.environment()))
	}
	if w.load != nil {
		// As a process of its own, the load can be kept off the arms' CPUs.
		self, err := os.Executable()
		if err != nil {
			return compare.Setup{}, err
		}
		setup.Load = fmt.Sprintf("'%s' -load {port} %s", strings.ReplaceAll(self, "'", `'\''`), w.name)
	}
	return setup, nil
}
