package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/presize-dev/presize/bench/programs/load"
)

// printLatencies shows the 99th percentile of each server's answers. The arms run in turn, on all
// CPUs, which they share with their load.
func printLatencies(ctx context.Context, s *site, built map[source]binaries, chosen []workload) error {
	heading := []string{"p99 latency, in turn", "Stock", "Same binary", "presize"}
	fmt.Printf("\n%s\n%s\n", markdownRow(heading...), markdownRule(len(heading)))
	for _, w := range chosen {
		if w.load == nil {
			continue
		}
		bin := built[w.source]
		p99s, err := w.latencies(ctx, s, bin.stock, bin.stock, bin.presize)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		cells := []string{w.title, fmt.Sprintf("%.1f ms", median(p99s[0]))}
		for _, other := range p99s[1:] {
			for round := range other {
				other[round] /= p99s[0][round]
			}
			cells = append(cells, fmt.Sprintf("%.2f", median(other)))
		}
		fmt.Println(markdownRow(cells...))
	}
	return nil
}

// latencies returns each binary's 99th percentile in each round, in milliseconds.
func (w workload) latencies(ctx context.Context, s *site, binaries ...string) ([][]float64, error) {
	args, err := w.prepare(s)
	if err != nil {
		return nil, err
	}
	p99s := make([][]float64, len(binaries))
	for round := range *rounds {
		for turn := range binaries {
			// Each goes first in turn.
			arm := (round + turn) % len(binaries)
			var latencies load.Latencies
			err := s.serve(ctx, binaries[arm], args, func(_, port int) (err error) {
				latencies, err = w.load(port)
				return err
			})
			if err != nil {
				return nil, err
			}
			p99s[arm] = append(p99s[arm], float64(latencies.P99())/float64(time.Millisecond))
		}
	}
	return p99s, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
