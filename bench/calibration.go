package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/compare/report"
)

// printCalibration checks compare itself, with its default rounds, on a program
// in which nothing grows.
func printCalibration(b *builder) error {
	const runs, operations = 20, 400
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Printf("\n| Of %d runs of `compare` | Right outcome | Widest interval | Called unreliable |\n", runs)
	fmt.Println("|---|---|---|---|")
	for _, c := range []struct {
		title, outcome string
		percent        int
	}{{"The same work", compare.Same, 100}, {"5% more work in the presize arm", compare.Higher, 105}} {
		var right, unreliable int
		var widest float64
		for range runs {
			setup := setupFor(bin, "sort", operations, 1)
			armOf(&setup, compare.Presize).Args = []string{"-n", strconv.Itoa(operations * c.percent / 100)}
			result, err := compare.Run(b.ctx, setup)
			if err != nil {
				return err
			}
			cpu := byName(result)[compare.Presize].CPU
			widest = max(widest, cpu.High-cpu.Low)
			if cpu.Outcome == c.outcome {
				right++
			}
			if !result.Reliable {
				unreliable++
			}
		}
		fmt.Printf("| %s | %d | %.3f | %d |\n", c.title, right, widest, unreliable)
	}
	return nil
}

func printSweep(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	setup := setupFor(bin, "grpc", 6400, 1)
	setup.Args = []string{"-clients", "{param}", "grpc"}
	setup.Params, setup.Recommend, setup.CPUOnly = []string{"1", "2", "4", "8", "16", "32", "64"}, true, false
	for _, size := range []string{"4k", "8k", "16k", "32k"} {
		settings := "stacks=0,minstack=" + size
		addArm(&setup, compare.Presize, settings, settings)
	}
	result, err := compare.Run(b.ctx, setup)
	if err != nil {
		return err
	}
	fmt.Println()
	return report.Text(os.Stdout, result, 100)
}
