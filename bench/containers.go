package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
)

// In these rows, name is the workload's arguments.
var (
	hintedRows = []row{
		{"slices", "Slices of 2,250 to 3,750 structs of 24 bytes, from nil", 15000},
		{"maps", "Maps of 500 to 700 entries, with no hint", 15000},
		{"bytes", "1 KiB appended byte by byte", 300000},
	}
	libraryRows = []row{
		{"yaml", "yaml.v3, encoding and decoding 3,000 lines", 100},
		{"xml", "encoding/xml", 2500},
		{"html", "x/net/html", 2000},
		{"markdown", "goldmark", 1500},
		{"tiny", "Slices and maps of 1 to 12 elements", 1200000},
	}
	mixes = []row{
		{"tenfold", "Ten times the size", 500},
		{"uniform", "Uniform", 8000},
		{"lognormal", "Log-normal", 8000},
		{"bimodal", "Half tiny, half large", 8000},
		{"rare", "99% tiny, 1% large", 400000},
		{"fall", "Large, then only tiny", 800000},
	}
)

// containerPlan has stock, control, the default settings and slices=1.
func containerPlan(bin binaries, r row, args ...string) compare.Plan {
	plan := planFor(bin, r.name, r.operations, 1)
	plan.Rounds, plan.Args = *rounds, args
	plan.Arms = append(plan.Arms, withSettings(plan.Arms[2], "slices=1"))
	return plan
}

func printContainers(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Println("\n| CPU time on 1 CPU | Default | `slices=1` | Sized by hand | Same binary | With `slices=1`: bytes | Allocations |\n|---|---|---|---|---|---|---|")
	for _, r := range slices.Concat(hintedRows, libraryRows) {
		plan := containerPlan(bin, r, r.name)
		if slices.Contains(hintedRows, r) {
			// In the same binary, its loop has the same luck with cache lines.
			plan.Arms = append(plan.Arms, compare.Arm{Name: "hint", Binary: bin.sized, Settings: "off", Args: append([]string{"-hint"}, plan.Arms[0].Args...)})
		}
		result, err := compare.Run(b.ctx, plan)
		if err != nil {
			return err
		}
		arms, hinted := result.Arms, ""
		if len(arms) > 4 {
			hinted = fmt.Sprintf("%.3f", arms[4].CPU.Ratio)
		}
		bytes, err := bytesRatio(bin, r)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3f | %s | %s | %.3f | %.3f | %.1f, from %.1f |\n", r.title, arms[2].CPU.Ratio, withInterval(arms[3]),
			hinted, arms[1].CPU.Ratio, bytes, arms[3].Allocations.Median, arms[0].Allocations.Median)
	}
	return nil
}

// bytesRatio returns the bytes allocated with slices=1, against stock's.
func bytesRatio(bin binaries, r row) (float64, error) {
	var perOperation [2]float64
	for i, binary := range []string{bin.stock, bin.sized} {
		out, err := output([]string{"PRESIZE=slices=1"}, binary, "-n", strconv.Itoa(r.operations), r.name)
		if err != nil {
			return 0, err
		}
		if perOperation[i], err = benchmarkValue(out, "B/op"); err != nil {
			return 0, err
		}
	}
	return perOperation[1] / perOperation[0], nil
}

func printMixes(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Println("\n| CPU time with `slices=1`, by the sizes at one site | Slices | Same binary | Maps | Same binary |\n|---|---|---|---|---|")
	for _, r := range mixes {
		fmt.Print("| ", r.title)
		for _, workload := range []string{"slices", "maps"} {
			result, err := compare.Run(b.ctx, containerPlan(bin, r, "-sizes", r.name, workload))
			if err != nil {
				return err
			}
			fmt.Printf(" | %.3f | %.3f", result.Arms[3].CPU.Ratio, result.Arms[1].CPU.Ratio)
		}
		fmt.Println(" |")
	}
	return nil
}

func printHeaps(b *builder) error {
	bin, err := b.build("../internal/e2e/containers")
	if err != nil {
		return err
	}
	measure := func(binary string) (heaps map[string]float64, err error) {
		out, err := output([]string{"PRESIZE=slices=1"}, binary, "heaps")
		if err != nil {
			return nil, err
		}
		return heaps, json.Unmarshal(out, &heaps)
	}
	stock, err := measure(bin.stock)
	if err != nil {
		return err
	}
	ratios := map[string][]float64{}
	for range *rounds {
		sized, err := measure(bin.sized)
		if err != nil {
			return err
		}
		for name, bytes := range sized {
			ratios[name] = append(ratios[name], bytes/stock[name])
		}
	}
	summary := func(name string) string {
		sorted := slices.Sorted(slices.Values(ratios[name]))
		return fmt.Sprintf("%.2f | %.2f", sorted[len(sorted)/2], sorted[len(sorted)-1])
	}
	fmt.Println("\n| Live heap with `slices=1`, against stock's | Slices, median | Worst | Maps, median | Worst |\n|---|---|---|---|---|")
	for _, name := range slices.Sorted(maps.Keys(stock)) {
		if sizes, ok := strings.CutPrefix(name, "maps, "); ok {
			fmt.Printf("| %s | %s | %s |\n", sizes, summary("slices, "+sizes), summary(name))
		}
	}
	return nil
}
