package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// These names choose a whole table. Each row has a name of its own too.
const idleMemoryTable, idleCostsTable = "idle", "idlecosts"

func idleNames() []string {
	names := []string{idleMemoryTable, idleCostsTable, refillName}
	for _, load := range slices.Concat(idleServers, idleProcesses, restingLoads, chatLoads) {
		names = append(names, load.name)
	}
	for _, w := range wakings {
		names = append(names, w.name)
	}
	return names
}

// A figure is one row that a load has in a table.
type figure struct {
	title string
	of    func(reading) float64
}

var (
	residentMiB  = figure{"resident MiB", func(r reading) float64 { return r.resident / mib }}
	residentEach = figure{"resident KiB each", func(r reading) float64 { return r.kibEach(r.anonymous) }}
	heapEach     = figure{"KiB of Go's heap each", func(r reading) float64 { return r.kibEach(r.heap) }}
	cpuShare     = figure{"% of one CPU", func(r reading) float64 { return 100 * r.cpuShare() }}
	switches     = figure{"context switches", func(r reading) float64 { return float64(r.switches) }}
)

func (r reading) cpuShare() float64 { return r.cpu.Seconds() / r.load.window.Seconds() }

func (r reading) kibEach(bytes float64) float64 { return bytes / kib / float64(r.load.count) }

// The default gives no memory back, so each load also has arms with the features that should.
const (
	packed        = "pack=1"
	trimmed       = "trim=1"
	packedTrimmed = "pack=1,trim=1"
	packedBuffers = "pack=1,buffers=1"
)

// idleServers are watched for a whole number of pings.
var idleServers = []idleLoad{
	{
		name: "websocket", title: "5,000 gorilla/websocket connections, pinged every 20 s",
		program: networkProgram, args: "-ping 20s serve-websocket", clients: "dial-websocket", count: 5000,
		settling: stockSettling, window: 40 * time.Second,
		settings: []string{packed, packedTrimmed, packedBuffers}, figures: []figure{residentEach, heapEach, cpuShare},
	},
	{
		name: "smallbuffers", title: "The same, with buffers of 1 KiB as in gorilla's examples",
		program: networkProgram, args: "-ping 20s -buffer 1024 serve-websocket", clients: "dial-websocket", count: 5000,
		settling: stockSettling, window: 40 * time.Second,
		settings: []string{packed}, figures: []figure{residentEach},
	},
	{
		name: "centrifuge", title: "centrifuge, 10,000 connections, pinged every 25 s",
		program: centrifugeProgram, clients: "dial-centrifuge", count: 10_000,
		settling: stockSettling, window: 50 * time.Second,
		settings: []string{packed, packedTrimmed}, figures: []figure{residentMiB, cpuShare},
	},
	{
		name: "tunnel", title: "A tunnel's 3,000 idle connections",
		program: networkProgram, args: "serve-tunnel", upstream: "serve-http", clients: "dial-http", count: 3000,
		settling: stockSettling, window: 30 * time.Second,
		settings: []string{packed, packedBuffers}, figures: []figure{residentEach, heapEach},
	},
	{
		name: "https", title: "3,000 idle HTTPS connections",
		program: networkProgram, args: "serve-https", clients: "dial-https", count: 3000,
		settling: stockSettling, window: 30 * time.Second,
		settings: []string{packed, packedTrimmed, packedBuffers},
		figures:  []figure{residentEach, heapEach},
	},
}

// idleProcesses run apart from the servers, whose pings and handshakes would disturb their CPU time.
var idleProcesses = []idleLoad{
	{
		name: "heartbeat", title: "40,000 goroutines that each wake every 25 s",
		program: aloneProgram, args: "heartbeat", count: 40_000,
		settling: stockSettling, window: 50 * time.Second,
		settings: []string{packed}, figures: []figure{residentMiB, cpuShare},
	},
	{
		name: "mapdeletes", title: "A map of a million entries, cut to a thousand",
		program: aloneProgram, args: "mapdeletes", count: 1_000_000,
		window: 30 * time.Second, settings: []string{trimmed}, figures: []figure{residentMiB},
	},
	{
		// The window is short so that memory which comes back late does not count.
		name: "burst", title: "30 s after a burst of 300 requests",
		program: aloneProgram, args: "burst", count: 300,
		window: 2 * time.Second, settings: []string{trimmed, packedTrimmed}, figures: []figure{residentMiB},
	},
}

func printIdleMemory(b *builder) error {
	t := idleTable{name: idleMemoryTable, columns: []string{
		"Left alone", "Stock", "Same binary", "presize", "Ratio", "CPU seconds of the three", "Minor faults",
	}}
	for _, loads := range [][]idleLoad{idleServers, idleProcesses} {
		if err := t.printLoads(b, loads, usageCells); err != nil {
			return err
		}
	}
	return nil
}

func usageCells(stock, control, sized reading) []string {
	return []string{
		fmt.Sprintf("%.2f, %.2f, %.2f", stock.cpu.Seconds(), control.cpu.Seconds(), sized.cpu.Seconds()),
		fmt.Sprintf("%d, %d, %d", stock.minorFaults, control.minorFaults, sized.minorFaults),
	}
}

// An idleTable prints its heading with its first row, so that it is silent if no row is wanted.
type idleTable struct {
	name    string
	columns []string
	begun   bool
}

func (t *idleTable) wants(row string) bool { return wanted(t.name) || wanted(row) }

// printLoads watches the wanted loads together. If there is a function for more cells, they end each row.
func (t *idleTable) printLoads(b *builder, loads []idleLoad, more func(stock, control, sized reading) []string) error {
	loads = slices.DeleteFunc(slices.Clone(loads), func(l idleLoad) bool { return !t.wants(l.name) })
	runs := make([][][]reading, *idleRuns)
	for run := range runs {
		var err error
		if runs[run], err = watchTogether(b, loads); err != nil {
			return err
		}
	}
	readings := runs[0]
	for i, load := range loads {
		for arm := defaultArm; arm < len(readings[i]); arm++ {
			for _, f := range load.figures {
				// The arms of one run meet the same noise, so the row is that of the run with the median ratio.
				ratio := func(run [][]reading) float64 { return f.of(run[i][arm]) / f.of(run[i][0]) }
				sorted := slices.SortedFunc(slices.Values(runs), func(a, b [][]reading) int {
					return cmp.Compare(ratio(a), ratio(b))
				})
				median := sorted[len(sorted)/2][i]
				stock, control, sized := median[0], median[1], median[arm]
				cells := comparedCells(f.of(stock), f.of(control), f.of(sized))
				if more != nil {
					cells = append(cells, more(stock, control, sized)...)
				}
				t.printRow(titleWith(load.title, sized.settings)+": "+f.title, cells)
			}
		}
	}
	if *predict && len(loads) > 0 && t.name == idleMemoryTable && loads[0].clients != "" {
		t.begun = false // its next row comes after another table
		return printPredictions(b, loads, readings)
	}
	return nil
}

func (t *idleTable) printRow(title string, cells []string) {
	if !t.begun {
		fmt.Printf("\n| %s |\n|%s\n", strings.Join(t.columns, " | "), strings.Repeat("---|", len(t.columns)))
		t.begun = true
	}
	fmt.Printf("| %s | %s |\n", title, strings.Join(cells, " | "))
}

// comparedCells are the three arms and the ratio, which is empty if stock's figure is zero.
func comparedCells(stock, control, sized float64) []string {
	cells := []string{threeDigits(stock), threeDigits(control), threeDigits(sized), ""}
	if stock != 0 {
		cells[3] = fmt.Sprintf("%.2f", sized/stock)
	}
	return cells
}

// threeDigits rounds a figure, but never writes a large one with an exponent.
func threeDigits(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
