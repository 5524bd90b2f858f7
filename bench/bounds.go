package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/presize-dev/presize/internal/rt/containers"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// A bound is the most bytes above stock Go's that some settings allow.
type bound struct {
	title, settings string
	bytes           uint64
}

// printBounds runs the tests' seeded mixes at ten times their size.
func printBounds(b *builder) error {
	fmt.Print("\n| MiB above stock, the worse of two seeds | Bound | At any step | Same binary ",
		"| Peak resident | Same binary | Stock's peak resident |\n|---|---|---|---|---|---|---|\n")
	err := printMix(b, "containers",
		bound{"Live heap, `maps=1`", mapsArm, containers.Bound},
		bound{"Live heap, `maps=1,slices=1`", bothArm, containers.Bound})
	if err != nil {
		return err
	}
	return printMix(b, "scenario",
		bound{"Stacks, default", "", settings.Defaults().Budget},
		bound{"Stacks, `budget=0`", "budget=0", 0})
}

func printMix(b *builder, scenarios string, bounds ...bound) error {
	bin, err := b.build("../e2e/" + scenarios + "/runner")
	if err != nil {
		return err
	}
	control, sized, stockPeak := noExcess, slices.Repeat([]excess{noExcess}, len(bounds)), 0.0
	for _, seed := range []string{"1", "2"} {
		stock, stockErr := runMix(bin.stock, "", seed)
		again, againErr := runMix(bin.stock, "", seed)
		if err := errors.Join(stockErr, againErr); err != nil {
			return err
		}
		control.raise(again, stock)
		stockPeak = max(stockPeak, stock.resident)
		for i, bound := range bounds {
			binary, err := b.binaryFor(bin.sized, bound.settings)
			if err != nil {
				return err
			}
			run, err := runMix(binary, bound.settings, seed)
			if err != nil {
				return err
			}
			sized[i].raise(run, stock)
		}
	}
	for i, bound := range bounds {
		fmt.Printf("| %s | %.0f | %.1f | %.1f | %.0f | %.0f | %.0f |\n", bound.title, float64(bound.bytes)/mib,
			sized[i].step/mib, control.step/mib, sized[i].resident/mib, control.resident/mib, stockPeak/mib)
	}
	return nil
}

// A mixRun has the bytes after each step of a mix, and the most that were resident.
type mixRun struct {
	steps    []float64
	resident float64
}

func runMix(binary, settings, seed string) (run mixRun, err error) {
	// On one P, stock Go lays its stacks out in the same way each time.
	cmd := command([]string{"PRESIZE=" + settings, "GOMAXPROCS=1"}, binary, "-seed", seed, "-scale", "10", "mix")
	out, err := cmd.Output()
	if err != nil {
		return run, fmt.Errorf("%v: %w", cmd, err)
	}
	run.resident = peakMemory(cmd.ProcessState)
	err = json.Unmarshal(out, &run.steps)
	return run, err
}

// An excess is the most bytes by which runs have been above stock's.
type excess struct{ step, resident float64 }

var noExcess = excess{math.Inf(-1), math.Inf(-1)}

func (e *excess) raise(run, stock mixRun) {
	e.resident = max(e.resident, run.resident-stock.resident)
	for i, bytes := range run.steps {
		e.step = max(e.step, bytes-stock.steps[i])
	}
}
