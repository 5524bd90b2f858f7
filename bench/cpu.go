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

// The arms that a row has beside those of presize compare.
const (
	smallMinimum = "stacks=0,minstack=8k"
	largeMinimum = "stacks=0,minstack=32k"
	offArm       = "off"
	workersArm   = "workers"
)

var grpcRow = row{"grpc", "grpc-go unary health check, 32 clients", 40000}

var rows = []row{
	grpcRow,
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
	setups := make([]compare.Setup, len(chosen))
	for i, r := range chosen {
		var err error
		setups[i], err = r.setup(b, cpus)
		if err != nil {
			return err
		}
	}
	for i, r := range chosen {
		if i == 0 {
			fmt.Printf("\n| CPU time on %d CPU | presize | Same binary | `off` | `minstack=8k` | `minstack=32k` ", cpus)
			fmt.Print("| `NumStreamWorkers` |\n|---|---|---|---|---|---|---|\n")
		}
		arms, err := b.compare(setups[i])
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", r.title,
			withInterval(arms[compare.Presize]), withInterval(arms[compare.Control]),
			ratio(arms[offArm]), ratio(arms[smallMinimum]), ratio(arms[largeMinimum]), ratio(arms[workersArm]))
	}
	return nil
}

// ratio is empty for an arm that was not run.
func ratio(arm compare.ArmResult) string {
	if arm.CPU == nil {
		return ""
	}
	return fmt.Sprintf("%.3f", arm.CPU.Ratio)
}

func withInterval(arm compare.ArmResult) string {
	return fmt.Sprintf("%.3f (%.2f–%.2f)", arm.CPU.Ratio, arm.CPU.Low, arm.CPU.High)
}

// setupFor returns the setup that presize compare would make, but for the rounds in turn.
func setupFor(bin binaries, workload string, operations, cpus int) compare.Setup {
	n := []string{"-n", strconv.Itoa(operations)}
	return compare.Setup{
		Arms: []compare.Arm{
			{Name: compare.Stock, Binary: bin.stock, Args: n},
			{Name: compare.Control, Binary: bin.stock, Args: n},
			{Name: compare.Presize, Binary: bin.sized, Args: n},
		},
		Args: []string{workload}, CPUs: cpus, CPUOnly: true, Timeout: 5 * time.Minute,
	}
}

func armOf(setup *compare.Setup, name string) *compare.Arm {
	return &setup.Arms[slices.IndexFunc(setup.Arms, func(arm compare.Arm) bool { return arm.Name == name })]
}

// addArm adds an arm that is the named one but for its settings, or for more arguments.
func addArm(setup *compare.Setup, like, name, settings string, args ...string) {
	arm := *armOf(setup, like)
	arm.Name, arm.Settings, arm.Args = name, settings, slices.Concat(args, arm.Args)
	setup.Arms = append(setup.Arms, arm)
}

func (r row) setup(b *builder, cpus int) (compare.Setup, error) {
	folder := "workload"
	if strings.HasSuffix(r.name, "sites") {
		folder = filepath.Join(b.dir, "sites")
		if err := writeManySites(folder); err != nil {
			return compare.Setup{}, err
		}
	}
	bin, err := b.build(folder)
	setup := setupFor(bin, r.name, r.operations, cpus)
	setup.Rounds = *rounds
	addArm(&setup, compare.Presize, offArm, offArm)
	addArm(&setup, compare.Presize, smallMinimum, smallMinimum)
	addArm(&setup, compare.Presize, largeMinimum, largeMinimum)
	if r == grpcRow {
		addArm(&setup, compare.Stock, workersArm, "", "-workers", "32")
	}
	return setup, err
}

// printRecording compares the patched binary with itself.
func printRecording(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Print("\n| CPU time of the gRPC workload, against recording off | Recording to a folder | Same binary |\n",
		"|---|---|---|\n")
	for _, settings := range []string{"stacks=1", "off"} {
		setup := setupFor(binaries{bin.sized, bin.sized}, grpcRow.name, grpcRow.operations, 1)
		setup.Rounds = *rounds
		// Naming the setting gives every arm the binary that can record.
		for i := range setup.Arms {
			setup.Arms[i].Settings = settings + ",record=0"
		}
		armOf(&setup, compare.Presize).Settings += ",record=" + b.dir
		arms, err := b.compare(setup)
		if err != nil {
			return err
		}
		fmt.Printf("| With `%s` | %s | %s |\n",
			settings, withInterval(arms[compare.Presize]), withInterval(arms[compare.Control]))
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
	group := "func() {\n" + strings.Repeat("go task()\n", 100) + "},\n"
	groups := "var groups = []func(){\n" + strings.Repeat(group, 200) + "}\n"
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module sites\ngo 1.26\n"), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "main.go"), []byte(program+groups), 0o666)
}
