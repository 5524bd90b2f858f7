package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

// A row is about a second of work for stock Go.
type row struct {
	name, title string
	operations  int
}

var rows = []row{
	{"grpc", "grpc-go unary health check, 32 clients", 40000},
	{"http2", "net/http, HTTP/2 and TLS, small JSON", 15000},
	{"graphql", "graphql-go, nested concurrent resolvers", 2500},
	{"expr", "expr, compile and run on a new goroutine", 20000},
	{"fanout", "Fan-out to 8 by `WaitGroup.Go`, small JSON", 10000},
	{"deep", "`time.Now` under 660 frames on a new goroutine", 15000},
	{"empty", "Empty goroutines", 4000000},
	{"xml", "encoding/xml on one goroutine", 2500},
	{"sites", "20,000 `go` sites, none of which grows", 100},
	{"deepsites", "20,000 `go` sites, all of which grow", 15},
}

func printCPU(b *builder, cpus int) error {
	chosen := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !wanted(r.name) })
	// Nothing may build while anything is measured.
	plans := make([]compare.Plan, len(chosen))
	for i, r := range chosen {
		var err error
		if plans[i], err = r.plan(b, cpus); err != nil {
			return err
		}
	}
	for i, r := range chosen {
		if i == 0 {
			fmt.Printf("\n| CPU time on %d CPU | presize | Same binary | `minstack=8k` | `minstack=32k` | `NumStreamWorkers` |\n", cpus)
			fmt.Println("|---|---|---|---|---|---|")
		}
		result, err := compare.Run(b.ctx, plans[i])
		if err != nil {
			return err
		}
		arms, workers := result.Arms, ""
		if len(arms) > 5 {
			workers = fmt.Sprintf("%.3f", arms[5].CPU.Ratio)
		}
		fmt.Printf("| %s | %s | %s | %.3f | %.3f | %s |\n",
			r.title, withInterval(arms[2]), withInterval(arms[1]), arms[3].CPU.Ratio, arms[4].CPU.Ratio, workers)
	}
	return nil
}

func withInterval(arm compare.ArmResult) string {
	return fmt.Sprintf("%.3f (%.2f–%.2f)", arm.CPU.Ratio, arm.CPU.Low, arm.CPU.High)
}

// planFor returns the plan that presize compare would make, but for the rounds in turn.
func planFor(bin binaries, workload string, operations, cpus int) compare.Plan {
	n := []string{"-n", strconv.Itoa(operations)}
	return compare.Plan{
		Arms: []compare.Arm{
			{Name: compare.Stock, Binary: bin.stock, Args: n},
			{Name: compare.Control, Binary: bin.stock, Args: n},
			{Name: compare.Presize, Binary: bin.sized, Args: n},
		},
		Args: []string{workload}, CPUs: cpus, CPUOnly: true, Timeout: 5 * time.Minute,
	}
}

func withSettings(arm compare.Arm, settings string) compare.Arm {
	arm.Name, arm.Settings = settings, settings
	return arm
}

func (r row) plan(b *builder, cpus int) (compare.Plan, error) {
	folder := "workload"
	if strings.HasSuffix(r.name, "sites") {
		folder = filepath.Join(b.dir, "sites")
		if err := writeManySites(folder); err != nil {
			return compare.Plan{}, err
		}
	}
	bin, err := b.build(folder)
	plan := planFor(bin, r.name, r.operations, cpus)
	plan.Rounds = *rounds
	plan.Arms = append(plan.Arms, withSettings(plan.Arms[2], "stacks=0,minstack=8k"), withSettings(plan.Arms[2], "stacks=0,minstack=32k"))
	if r.name == "grpc" {
		plan.Arms = append(plan.Arms, compare.Arm{Name: "workers", Binary: bin.stock, Args: append([]string{"-workers", "32"}, plan.Arms[0].Args...)})
	}
	return plan, err
}

// printRecording compares the patched binary with itself.
func printRecording(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Printf("\n| CPU time of the gRPC workload, against recording off | Recording to a folder | Same binary |\n|---|---|---|\n")
	for _, settings := range []string{"stacks=1", "off"} {
		plan := planFor(binaries{bin.sized, bin.sized}, "grpc", rows[0].operations, 1)
		plan.Rounds = *rounds
		plan.Arms[0].Settings, plan.Arms[1].Settings, plan.Arms[2].Settings = settings, settings, settings+",record="+b.dir
		result, err := compare.Run(b.ctx, plan)
		if err != nil {
			return err
		}
		fmt.Printf("| With `%s` | %s | %s |\n", settings, withInterval(result.Arms[2]), withInterval(result.Arms[1]))
	}
	return nil
}

// writeManySites writes a module that has 20,000 go statements.
func writeManySites(folder string) error {
	const program = `package main

import (
	"flag"
	"sync"
)

var (
	wg     sync.WaitGroup
	frames int
)

//go:noinline
func down(n int) int {
	if n == 0 {
		return 0
	}
	return down(n-1) + 1
}

func task() {
	down(frames)
	wg.Done()
}

func main() {
	n := flag.Int("n", 1, "passes over the sites")
	flag.Parse()
	if flag.Arg(0) == "deepsites" {
		frames = 150
	}
	for range *n {
		for _, group := range groups {
			wg.Add(100)
			group()
			wg.Wait()
		}
	}
}
`
	groups := "var groups = []func(){\n" + strings.Repeat("func() {\n"+strings.Repeat("go task()\n", 100)+"},\n", 200) + "}\n"
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module sites\ngo 1.26\n"), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "main.go"), []byte(program+groups), 0o666)
}
