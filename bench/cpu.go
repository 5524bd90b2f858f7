package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/bench/internal/paired"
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
	arms := make([][]paired.Arm, len(chosen))
	for i, r := range chosen {
		var err error
		if arms[i], err = r.arms(b); err != nil {
			return err
		}
	}
	for i, r := range chosen {
		if i == 0 {
			fmt.Printf("\n| CPU time on %d CPU | presize | Same binary | `minstack=8k` | `minstack=32k` | `NumStreamWorkers` |\n", cpus)
			fmt.Println("|---|---|---|---|---|---|")
		}
		ratios, err := paired.Compare(arms[i], cpus, *rounds)
		if err != nil {
			return err
		}
		workers := ""
		if len(ratios) > 5 {
			workers = fmt.Sprintf("%.3f", ratios[5].Median)
		}
		fmt.Printf("| %s | %s | %s | %.3f | %.3f | %s |\n",
			r.title, withRange(ratios[1]), withRange(ratios[2]), ratios[3].Median, ratios[4].Median, workers)
	}
	return nil
}

func withRange(r paired.Ratio) string {
	return fmt.Sprintf("%.3f (%.2f–%.2f)", r.Median, r.Low, r.High)
}

// arms returns stock Go, and then the table's columns.
func (r row) arms(b *builder) ([]paired.Arm, error) {
	folder := "workload"
	if strings.HasSuffix(r.name, "sites") {
		folder = filepath.Join(b.dir, "sites")
		if err := writeManySites(folder); err != nil {
			return nil, err
		}
	}
	bin, err := b.build(folder)
	arm := func(binary, settings string, flags ...string) paired.Arm {
		return paired.Arm{
			Argv: slices.Concat([]string{binary}, flags, []string{"-n", strconv.Itoa(r.operations), r.name}),
			Env:  []string{"PRESIZE=" + settings},
		}
	}
	arms := []paired.Arm{
		arm(bin.stock, ""),
		arm(bin.sized, ""),
		arm(bin.stock, ""),
		arm(bin.sized, "stacks=0,minstack=8k"),
		arm(bin.sized, "stacks=0,minstack=32k"),
	}
	if r.name == "grpc" {
		arms = append(arms, arm(bin.stock, "", "-workers", "32"))
	}
	return arms, err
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
