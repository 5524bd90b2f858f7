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
	knownSizePools   = []string{"sync.Pool", "local", "bytebufferpool", "libp2p", "grpc", "mcache", "Slices", "Buffers", "drop-in"}
	unknownSizePools = []string{"libp2p", "local", "sync.Pool", "bytebufferpool", "grpc", "mcache", "Buffers", "Buffers,Bytes", "drop-in", "drop-in,append"}
)

// A poolLoad's times are ratios to its first pool's.
type poolLoad struct {
	title, args string
	operations  int
	cpus        int
	pools       []string
}

var poolLoads = []poolLoad{
	{"Get, write 1 KiB, Put", "hot", 5000000, 2, knownSizePools},
	{"Put on another goroutine", "handoff", 1500000, 2, knownSizePools},
	{"99% 1 KiB, 1% 1 MiB", "twosizes", 100000, 1, unknownSizePools},
	{"Log-normal", "lognormal", 100000, 1, unknownSizePools},
	{"99% and 1%, collecting", "-collect 2000 twosizes", 100000, 1, unknownSizePools},
	{"Log-normal, collecting", "-collect 2000 lognormal", 100000, 1, unknownSizePools},
	{"Log-normal, one held", "-held 1 lognormal", 200000, 1, unknownSizePools},
}

func printPools(b *builder) error {
	bin, err := b.build("poolwork")
	if err != nil {
		return err
	}
	times := map[[2]string]string{}
	for _, load := range poolLoads {
		ratios, err := load.times(b, bin.stock)
		if err != nil {
			return err
		}
		for name, ratio := range ratios {
			times[[2]string{name, load.title}] = ratio
		}
	}
	cell := func(load poolLoad, name string) (string, error) { return times[[2]string{name, load.title}], nil }
	if err := printByPool("CPU time, against `sync.Pool`", poolLoads[:2], cell, "Same binary", "ns"); err != nil {
		return err
	}
	if err := printByPool("CPU time, against libp2p", poolLoads[2:], cell, "Same binary", "ns"); err != nil {
		return err
	}
	loads := append(slices.Clone(poolLoads[2:6]), poolLoad{"1 MiB, then 512 B", "fall", 4000, 1, unknownSizePools})
	return printByPool("Heap after a collection, MiB", loads, func(load poolLoad, name string) (string, error) {
		out, err := output([]string{"GOMAXPROCS=1"}, slices.Concat([]string{bin.stock, "-heap"}, load.armArgs(name), strings.Fields(load.args))...)
		if err != nil {
			return "", err
		}
		heap, err := benchmarkValue(out, "heap-B")
		return fmt.Sprintf("%.1f", heap/(1<<20)), err
	})
}

func (load poolLoad) armArgs(name string) []string {
	return []string{"-pool", name, "-n", strconv.Itoa(load.operations)}
}

// times runs the arms together on one CPU. On two they run in turn, since an arm's
// threads contend only when both are running.
func (load poolLoad) times(b *builder, binary string) (map[string]string, error) {
	plan := compare.Plan{
		Arms: []compare.Arm{
			{Name: compare.Stock, Binary: binary, Args: load.armArgs(load.pools[0])},
			{Name: compare.Control, Binary: binary, Args: load.armArgs(load.pools[0])},
		},
		Args: strings.Fields(load.args), CPUs: load.cpus, CPUOnly: true, Timeout: 5 * time.Minute, Rounds: compare.FewestRounds,
	}
	if load.cpus > 1 {
		plan.Serial, plan.Rounds = true, 2**rounds
	}
	for _, name := range load.pools[1:] {
		plan.Arms = append(plan.Arms, compare.Arm{Name: name, Binary: binary, Args: load.armArgs(name)})
	}
	result, err := compare.Run(b.ctx, plan)
	if err != nil {
		return nil, err
	}
	ratios := map[string]string{"ns": fmt.Sprintf("%.0f", result.Arms[0].CPU.Median*1e9/float64(load.operations))}
	for i, name := range slices.Insert(slices.Clone(load.pools), 1, "Same binary") {
		ratios[name] = fmt.Sprintf("%.2f", result.Arms[i].CPU.Ratio)
	}
	return ratios, nil
}

func printByPool(title string, loads []poolLoad, cell func(poolLoad, string) (string, error), moreRows ...string) error {
	fmt.Print("\n| ", title)
	for _, load := range loads {
		fmt.Print(" | ", load.title)
	}
	fmt.Print(" |\n", strings.Repeat("|---", len(loads)+1), "|\n")
	for _, name := range slices.Concat(loads[0].pools, moreRows) {
		fmt.Print("| ", name)
		for _, load := range loads {
			text, err := cell(load, name)
			if err != nil {
				return err
			}
			fmt.Print(" | ", text)
		}
		fmt.Println(" |")
	}
	return nil
}
