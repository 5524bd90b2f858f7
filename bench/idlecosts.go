package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

var restingLoads = []idleLoad{
	{
		name: "million", title: "A million sleepers, beside 100 goroutines that tick every 100 ms",
		program: aloneProgram, args: "sleepers", count: 1_000_000,
		window: 20 * time.Second, settings: []string{packed}, figures: []figure{cpuShare, residentMiB},
	},
	{
		name: "nothing", title: "A process with nothing to do, over 20 s",
		program: aloneProgram, args: "nothing",
		window: 20 * time.Second, settings: []string{packedTrimmed}, figures: []figure{switches},
	},
}

var chatLoads = []idleLoad{chatLoad(2), chatLoad(5), chatLoad(30)}

// chatLoad has no pings within its run, so that only the messages wake a connection.
func chatLoad(seconds int) idleLoad {
	return idleLoad{
		name:    fmt.Sprintf("every%ds", seconds),
		title:   fmt.Sprintf("4,000 WebSocket connections, each with a message every %d s", seconds),
		program: networkProgram, args: "-ping 1h serve-websocket", count: 4000,
		clients: fmt.Sprintf("-period %ds dial-websocket", seconds),
		window:  30 * time.Second, settings: []string{packed}, figures: []figure{cpuShare, residentEach},
	}
}

func printIdleCosts(b *builder) error {
	t := idleTable{name: idleCostsTable, columns: []string{"Cost", "Stock", "Same binary", "presize", "Ratio"}}
	for _, w := range wakings {
		if t.wants(w.name) {
			if err := w.print(b, &t); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
	}
	for _, loads := range [][]idleLoad{restingLoads, chatLoads} {
		if err := t.printLoads(b, loads, nil); err != nil {
			return err
		}
	}
	if t.wants(refillName) {
		return printRefill(b, &t)
	}
	return nil
}

const (
	// asleep is well past the longest delay before a sleeper is packed.
	asleep = 12 * time.Second

	// wakingRounds is few since each takes new processes and a wait. It is odd, to have a median.
	wakingRounds = 3
)

// A waking is a work of aloneProgram that wakes its sleepers when it is asked.
type waking struct {
	name     string
	sleepers int
	titles   []string // one for each time that the same sleepers are woken
	figures  []wakingFigure
}

// A wakingCost has the program's own figure, and the CPU time that it took to answer.
type wakingCost struct {
	seconds float64
	cpu     time.Duration
}

type wakingFigure struct {
	title string
	of    func(wakingCost) float64
}

var wakings = []waking{
	{
		name: "wakeall", sleepers: 200_000,
		titles: []string{"Waking 200,000 sleepers at once, after 12 s", "The same sleepers, 12 s later"},
		figures: []wakingFigure{
			{"CPU ms", func(c wakingCost) float64 { return c.cpu.Seconds() * 1e3 }},
			{"ms to the last waking", func(c wakingCost) float64 { return c.seconds * 1e3 }},
		},
	},
	{
		name: "wakeone", sleepers: 20_000,
		titles:  []string{"Waking 20,000 sleepers one at a time, after 12 s"},
		figures: []wakingFigure{{"median µs until one runs", func(c wakingCost) float64 { return c.seconds * 1e6 }}},
	},
}

func (w waking) print(b *builder, t *idleTable) error {
	bin, err := b.build(aloneProgram)
	if err != nil {
		return err
	}
	arms, err := b.armsOf(bin, packed)
	if err != nil {
		return err
	}
	costs := make([][][]wakingCost, wakingRounds)
	for round := range costs {
		costs[round], err = w.run(b.ctx, arms, asleep)
		if err != nil {
			return err
		}
	}
	for nth, title := range w.titles {
		for _, f := range w.figures {
			median := func(arm int) float64 {
				var samples []float64
				for _, round := range costs {
					samples = append(samples, f.of(round[nth][arm]))
				}
				slices.Sort(samples)
				return samples[len(samples)/2]
			}
			for arm := defaultArm; arm < len(arms); arm++ {
				cells := comparedCells(median(0), median(1), median(arm))
				t.printRow(titleWith(title, arms[arm].Settings)+": "+f.title, cells)
			}
		}
	}
	return nil
}

// run returns the cost of each waking to each arm. The arms sleep together, but wake in turn so that
// each has all the CPUs. The one that packs is the last, since it goes on to pack its sleepers again.
func (w waking) run(ctx context.Context, arms []compare.Arm, sleep time.Duration) ([][]wakingCost, error) {
	var children []*child
	for _, arm := range arms {
		c, err := startChild(ctx, arm, "-n", strconv.Itoa(w.sleepers), w.name)
		if err != nil {
			return nil, err
		}
		defer c.stop()
		children = append(children, c)
	}
	costs := make([][]wakingCost, len(w.titles))
	for nth := range costs {
		if err := sleepUntil(ctx, time.Now().Add(sleep)); err != nil {
			return nil, err
		}
		for _, c := range children {
			before, beforeErr := c.usage()
			seconds, askErr := c.ask()
			after, afterErr := c.usage()
			if err := errors.Join(beforeErr, askErr, afterErr); err != nil {
				return nil, err
			}
			costs[nth] = append(costs[nth], wakingCost{seconds, after.since(before).cpu})
		}
	}
	return costs, nil
}

const refillName = "refill"

func printRefill(b *builder, t *idleTable) error {
	title := titleWith("Filling and draining one map of a million entries, 13 times", trimmed)
	bin, err := b.build(aloneProgram)
	if err != nil {
		return err
	}
	setup := setupFor(bin, refillName, 1_000_000, 1)
	setup.Rounds, setup.Presize().Settings = *rounds, trimmed
	arms, err := b.compare(setup)
	if err != nil {
		return err
	}
	t.printRow(title+": CPU time against stock's",
		[]string{"", withInterval(arms[compare.Control]), "", withInterval(arms[compare.Presize])})

	// Package compare leaves out a count of zero, which is the one that is hoped for here.
	var counts []float64
	for _, arm := range setup.Arms {
		argv := slices.Concat([]string{arm.Binary}, arm.Args, setup.Args)
		line, err := output([]string{"PRESIZE=" + arm.Settings}, argv...)
		if err != nil {
			return err
		}
		count, err := benchmarkValue(line, "allocs/op")
		if err != nil {
			return err
		}
		counts = append(counts, count)
	}
	t.printRow(title+": allocations in each of the last ten", comparedCells(counts[0], counts[1], counts[2]))
	return nil
}
