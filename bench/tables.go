package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/pprof/profile"
)

func printCopying(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	var shares [2]float64
	for i, binary := range []string{bin.stock, bin.sized} {
		path := filepath.Join(b.dir, "cpu.pprof")
		_, err := output([]string{"GOMAXPROCS=1"}, binary, "-cpuprofile", path, "-n", "800000", "grpc")
		if err != nil {
			return err
		}
		shares[i], err = shareUnder(path, "runtime.copystack")
		if err != nil {
			return err
		}
	}
	fmt.Printf("\n| Share of the CPU profile, after warm-up | Stock | presize |\n|---|---|---|\n")
	fmt.Printf("| `copystack` in the gRPC workload | %.2f%% | %.2f%% |\n", 100*shares[0], 100*shares[1])
	return nil
}

// shareUnder returns the share of a CPU profile that has a function on its stack.
func shareUnder(path, function string) (float64, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return 0, err
	}
	var under, all int64
	for _, sample := range p.Sample {
		all += sample.Value[0]
		if slices.ContainsFunc(sample.Location, func(l *profile.Location) bool {
			return slices.ContainsFunc(l.Line, func(l profile.Line) bool { return l.Function.Name == function })
		}) {
			under += sample.Value[0]
		}
	}
	return float64(under) / float64(all), nil
}

func printMemory(b *builder) error {
	bin, err := b.build("../e2e/scenario/runner")
	if err != nil {
		return err
	}
	fmt.Println("\n| Peak stack memory, MiB | Stock | presize | `minstack=8k` | `minstack=32k` |")
	fmt.Println("|---|---|---|---|---|")
	for _, scenario := range []struct{ name, title string }{
		{"bursts-go", "50,000 idle goroutines between bursts of deep ones"},
		{"bursts-errgroup", "The same, both kinds through errgroup"},
		{"flood", "30,000 idle goroutines from a site that has learnt 64 KiB"},
	} {
		fmt.Print("| ", scenario.title)
		for _, arm := range []struct{ binary, settings string }{
			{bin.stock, ""}, {bin.sized, ""}, {bin.sized, smallMinimum}, {bin.sized, largeMinimum},
		} {
			out, err := output([]string{"PRESIZE=" + arm.settings}, arm.binary, scenario.name)
			if err != nil {
				return err
			}
			var figures struct{ Peak float64 }
			if err := json.Unmarshal(out, &figures); err != nil {
				return fmt.Errorf("the figures of %s: %w", scenario.name, err)
			}
			fmt.Printf(" | %.1f", figures.Peak/mib)
		}
		fmt.Println(" |")
	}
	return nil
}

func printRebuild(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	seconds, err := wallTimes(*rounds,
		[]string{"go", "build", "-C", "workload", "-o", bin.stock},
		[]string{b.presize, "build", "-C", "workload", "-o", bin.sized})
	if err != nil {
		return err
	}
	fmt.Printf("\n| Wall time, seconds | `go build` | `presize build` |\n|---|---|---|\n")
	fmt.Printf("| The workloads again, with nothing changed | %.2f | %.2f |\n", seconds[0], seconds[1])
	return nil
}

// wallTimes runs commands in turn, and returns the median seconds of each.
func wallTimes(rounds int, commands ...[]string) ([]float64, error) {
	samples := make([][]float64, len(commands))
	for range rounds {
		for i, argv := range commands {
			start := time.Now()
			if _, err := output(nil, argv...); err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Since(start).Seconds())
		}
	}
	medians := make([]float64, len(commands))
	for i, seconds := range samples {
		medians[i] = slices.Sorted(slices.Values(seconds))[len(seconds)/2]
	}
	return medians, nil
}
