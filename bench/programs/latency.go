package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"github.com/presize-dev/presize/bench/programs/load"
)

const (
	latencyName = "latency"

	// latencyRequests take the catalogue through three or four collections.
	latencyRequests = 130_000
)

var percentiles = []float64{50, 99, 99.9}

// printLatencies shows how fast the catalogue answers at fixed shares of the most that stock Go
// can take. The arms run in turn, on all CPUs, which they share with their load.
func printLatencies(ctx context.Context, s *site, bin binaries) error {
	arms, err := chosenArms(*armList)
	if err != nil {
		return err
	}
	var capacity float64
	err = serveCatalogue(ctx, s, bin, arms[0], func(port int) error {
		began := time.Now()
		_, err := load.Peers(port, latencyRequests, math.Inf(1))
		capacity = latencyRequests / time.Since(began).Seconds()
		return err
	})
	if err != nil {
		return err
	}
	for _, percent := range []float64{40, 80} {
		rate := capacity * percent / 100
		runs, err := latenciesAt(ctx, s, bin, arms, rate)
		if err != nil {
			return err
		}
		heading := []string{fmt.Sprintf("At %v%%, %.0f requests a second", percent, rate)}
		for _, p := range percentiles {
			heading = append(heading, fmt.Sprint("p", p))
		}
		fmt.Printf("\n%s\n%s\n", markdownRow(heading...), markdownRule(len(heading)))
		for i, a := range arms {
			fmt.Println(latencyRow(a.title, runs[i]))
		}
	}
	return nil
}

// latenciesAt returns each arm's latencies in each round.
func latenciesAt(ctx context.Context, s *site, bin binaries, arms []arm, rate float64) ([][]load.Latencies, error) {
	runs := make([][]load.Latencies, len(arms))
	for round := range *rounds {
		for turn := range arms {
			i := (round + turn) % len(arms) // so that each goes first in turn
			err := serveCatalogue(ctx, s, bin, arms[i], func(port int) error {
				latencies, err := load.Peers(port, latencyRequests, rate)
				runs[i] = append(runs[i], latencies)
				return err
			})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", arms[i].title, err)
			}
			log.Print(latencyRow(arms[i].title, runs[i][round:]))
		}
	}
	return runs, nil
}

func serveCatalogue(ctx context.Context, s *site, bin binaries, a arm, use func(port int) error) error {
	run := a.of(bin, []string{"PRESIZE=" + a.settings})
	args := slices.Concat(run.Args, []string{"-port", "{port}"})
	return s.serve(ctx, run.Binary, args, func(_, port int) error { return use(port) })
}

// latencyRow has the median over some runs of each percentile.
func latencyRow(title string, runs []load.Latencies) string {
	cells := []string{title}
	for _, p := range percentiles {
		var milliseconds []float64
		for _, run := range runs {
			milliseconds = append(milliseconds, 1000*run.Percentile(p).Seconds())
		}
		cells = append(cells, fmt.Sprintf("%.2f ms", median(milliseconds)))
	}
	return markdownRow(cells...)
}
