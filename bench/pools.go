package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

var (
	knownSizePools = []string{
		"sync.Pool", "local", "bytebufferpool", "libp2p", "grpc", "mcache", "Slices", "Buffers", "drop-in",
	}
	unknownSizePools = []string{
		"libp2p", "local", "sync.Pool", "bytebufferpool", "grpc", "mcache",
		"Buffers", "Buffers,Bytes", "drop-in", "drop-in,append",
	}
)

// The rows that a table of times has beside its pools.
const (
	controlRow = "Same binary"
	nanosRow   = "ns" // for each operation of the first pool
)

// A poolLoad's times are ratios to its first pool's.
type poolLoad struct {
	title, args string
	operations  int
	cpus        int
	pools       []string
}

var (
	knownSizeLoads = []poolLoad{
		{"Get, write 1 KiB, Put", "hot", 5000000, 2, knownSizePools},
		{"Put on another goroutine", "handoff", 1500000, 2, knownSizePools},
	}
	mixedSizeLoads = []poolLoad{
		{"99% 1 KiB, 1% 1 MiB", "twosizes", 100000, 1, unknownSizePools},
		{"Log-normal", "lognormal", 100000, 1, unknownSizePools},
		{"99% and 1%, collecting", "-collect 2000 twosizes", 100000, 1, unknownSizePools},
		{"Log-normal, collecting", "-collect 2000 lognormal", 100000, 1, unknownSizePools},
	}
	oneHeldLoad = poolLoad{"Log-normal, one held", "-held 1 lognormal", 200000, 1, unknownSizePools}
	fallingLoad = poolLoad{"1 MiB, then 512 B", "fall", 4000, 1, unknownSizePools}
)

func printPools(b *builder) error {
	bin, err := b.build("poolwork")
	if err != nil {
		return err
	}
	times := func(load poolLoad) (map[string]string, error) { return load.times(b, bin.stock) }
	if err := printByPool("CPU time, against `sync.Pool`", knownSizeLoads, times, controlRow, nanosRow); err != nil {
		return err
	}
	loads := append(slices.Clone(mixedSizeLoads), oneHeldLoad)
	if err := printByPool("CPU time, against libp2p", loads, times, controlRow, nanosRow); err != nil {
		return err
	}
	heaps := func(load poolLoad) (map[string]string, error) { return load.heaps(bin.stock) }
	return printByPool("Heap after a collection, MiB", append(slices.Clone(mixedSizeLoads), fallingLoad), heaps)
}

// heaps returns each pool's live heap under the load, in MiB.
func (load poolLoad) heaps(binary string) (map[string]string, error) {
	heaps := map[string]string{}
	for _, name := range load.pools {
		command := slices.Concat([]string{binary, "-heap"}, load.armArgs(name), strings.Fields(load.args))
		out, err := output([]string{"GOMAXPROCS=1"}, command...)
		if err != nil {
			return nil, err
		}
		heap, err := benchmarkValue(out, "heap-B")
		if err != nil {
			return nil, err
		}
		heaps[name] = fmt.Sprintf("%.1f", heap/(1<<20))
	}
	return heaps, nil
}

func (load poolLoad) armArgs(name string) []string {
	return []string{"-pool", name, "-n", strconv.Itoa(load.operations)}
}

// times runs the arms together on one CPU. On two they run in turn, since an arm's
// threads contend only when both are running.
func (load poolLoad) times(b *builder, binary string) (map[string]string, error) {
	setup := compare.Setup{
		Arms: []compare.Arm{
			{Name: compare.Stock, Binary: binary, Args: load.armArgs(load.pools[0])},
			{Name: compare.Control, Binary: binary, Args: load.armArgs(load.pools[0])},
		},
		Args:    strings.Fields(load.args),
		CPUs:    load.cpus,
		CPUOnly: true,
		Timeout: 5 * time.Minute,
		Rounds:  compare.FewestRounds,
	}
	if load.cpus > 1 {
		setup.Serial, setup.Rounds = true, 2**rounds
	}
	for _, name := range load.pools[1:] {
		setup.Arms = append(setup.Arms, compare.Arm{Name: name, Binary: binary, Args: load.armArgs(name)})
	}
	result, err := compare.Run(b.ctx, setup)
	if err != nil {
		return nil, err
	}
	ratios := map[string]string{}
	for _, arm := range result.Arms {
		row := arm.Name
		switch arm.Name {
		case compare.Stock:
			row = load.pools[0]
			ratios[nanosRow] = fmt.Sprintf("%.0f", arm.CPU.Median*1e9/float64(load.operations))
		case compare.Control:
			row = controlRow
		}
		ratios[row] = fmt.Sprintf("%.2f", arm.CPU.Ratio)
	}
	return ratios, nil
}

// A poolColumn measures a load, and returns a cell for each row.
type poolColumn func(poolLoad) (map[string]string, error)

// printByPool prints a table with a row for each pool and a column for each load.
func printByPool(title string, loads []poolLoad, measure poolColumn, moreRows ...string) error {
	titles := []string{title}
	var columns []map[string]string
	for _, load := range loads {
		column, err := measure(load)
		if err != nil {
			return err
		}
		titles = append(titles, load.title)
		columns = append(columns, column)
	}
	fmt.Print("\n| ", strings.Join(titles, " | "), " |\n", strings.Repeat("|---", len(loads)+1), "|\n")
	for _, row := range slices.Concat(loads[0].pools, moreRows) {
		fmt.Print("| ", row)
		for _, column := range columns {
			fmt.Print(" | ", column[row])
		}
		fmt.Println(" |")
	}
	return nil
}
