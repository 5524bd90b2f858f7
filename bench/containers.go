package main

import (
	"fmt"
	"slices"
	"strconv"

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
		{"types", "go/types, checking net/http from source", 1},
	}
	rowKinds = []row{
		{"8", "8 bytes", 25000},
		{"8,pointer", "8 bytes, a pointer", 15000},
		{"24,pointer", "24 bytes, with a pointer", 6000},
		{"48", "48 bytes", 6000},
		{"48,pointer", "48 bytes, with a pointer", 3000},
		{"64", "64 bytes", 5000},
		{"64,pointer", "64 bytes, with a pointer", 2500},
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

const (
	mapsArm   = "maps=1"
	slicesArm = "slices=1"
	bothArm   = "maps=1,slices=1"
	hintArm   = "hint"
)

// containerSetup has stock, control, the default patch, and an arm with some settings, which are its name.
func containerSetup(bin binaries, r row, settings string, args ...string) compare.Setup {
	setup := setupFor(bin, r.name, r.operations, 1)
	setup.Rounds, setup.Args = *rounds, args
	addArm(&setup, compare.Presize, settings, settings)
	return setup
}

// addHint adds an arm that is sized by hand. In the binary that can size slices, its loop has the same
// luck with cache lines.
func addHint(setup *compare.Setup) { addArm(setup, compare.Presize, hintArm, "off,slices=0", "-hint") }

func printContainers(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Print("\n| CPU time on 1 CPU | Default | `maps=1` | `maps=1,slices=1` | Sized by hand | Same binary ",
		"| With both: bytes | Allocations |\n|---|---|---|---|---|---|---|---|\n")
	for _, r := range slices.Concat(hintedRows, libraryRows) {
		setup := containerSetup(bin, r, bothArm, r.name)
		addArm(&setup, compare.Presize, mapsArm, mapsArm)
		if slices.Contains(hintedRows, r) {
			addHint(&setup)
		}
		arms, err := b.compare(setup)
		if err != nil {
			return err
		}
		bytes, err := bytesRatio(b, bin, r)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s | %.3f | %.1f, from %.1f |\n", r.title,
			ratio(arms[compare.Presize]), withInterval(arms[mapsArm]), withInterval(arms[bothArm]),
			ratio(arms[hintArm]), ratio(arms[compare.Control]), bytes,
			arms[bothArm].Allocations.Median, arms[compare.Stock].Allocations.Median)
	}
	return nil
}

func printRows(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Print("\n| CPU time for 3,000 to 5,000 rows of | `slices=1` | Sized by hand | Same binary |\n",
		"|---|---|---|---|\n")
	for _, r := range rowKinds {
		setup := containerSetup(bin, r, slicesArm, "-row", r.name, "rows")
		addHint(&setup)
		arms, err := b.compare(setup)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s |\n",
			r.title, withInterval(arms[slicesArm]), ratio(arms[hintArm]), ratio(arms[compare.Control]))
	}
	return nil
}

// bytesRatio returns the bytes allocated with maps and slices sized, against stock's.
func bytesRatio(b *builder, bin binaries, r row) (float64, error) {
	sized, err := b.binaryFor(bin.sized, bothArm)
	if err != nil {
		return 0, err
	}
	var perOperation [2]float64
	for i, binary := range []string{bin.stock, sized} {
		out, err := output([]string{"PRESIZE=" + bothArm}, binary, "-n", strconv.Itoa(r.operations), r.name)
		if err != nil {
			return 0, err
		}
		perOperation[i], err = benchmarkValue(out, "B/op")
		if err != nil {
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
	fmt.Print("\n| CPU time, by the sizes at one site | Slices, with `slices=1` | Same binary ",
		"| Maps, with `maps=1` | Same binary |\n|---|---|---|---|---|\n")
	for _, r := range mixes {
		fmt.Print("| ", r.title)
		for _, workload := range []string{"slices", "maps"} {
			settings := workload + "=1"
			arms, err := b.compare(containerSetup(bin, r, settings, "-sizes", r.name, workload))
			if err != nil {
				return err
			}
			fmt.Printf(" | %s | %s", ratio(arms[settings]), ratio(arms[compare.Control]))
		}
		fmt.Println(" |")
	}
	return nil
}
