package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

const mib = 1 << 20

// An idleRow is one figure of one kind of idle work.
type idleRow struct {
	title, figure string
	unit          float64
}

// A measurement returns the figures of one binary.
type measurement func(binary string) (map[string]float64, error)

func printIdle(b *builder) error {
	bin, err := b.build("idlework")
	if err != nil {
		return err
	}
	alone := func(args ...string) measurement {
		return func(binary string) (map[string]float64, error) { return figuresOf(nil, binary, args...) }
	}
	served := func(client string) measurement {
		return func(binary string) (map[string]float64, error) { return serve(b.ctx, binary, bin.stock, client) }
	}
	fmt.Print("\n| Memory | Stock | Same binary | presize | Ratio |\n|---|---|---|---|---|\n")
	for _, work := range []struct {
		measure measurement
		rows    []idleRow
	}{
		{alone("-n", "200000", "select"), []idleRow{
			{"200,000 goroutines decode JSON, then wait in a `select`: bytes of stack each", "stack", 1},
			{"The same, resident MiB", "resident", mib},
		}},
		{alone("-n", "1000000", "sleep"), []idleRow{
			{"A million in `time.Sleep`, arriving over ten seconds: peak resident MiB", peakResident, mib},
		}},
		{served("echo"), []idleRow{
			{"4,000 idle WebSocket connections with a reader and a writer: bytes of stack each", "stack", 1},
		}},
		{served("churn"), []idleRow{{"The same, after a tenth were replaced a hundred times", "stack", 1}}},
	} {
		stock, stockErr := work.measure(bin.stock)
		control, controlErr := work.measure(bin.stock)
		sized, sizedErr := work.measure(bin.sized)
		if err := errors.Join(stockErr, controlErr, sizedErr); err != nil {
			return err
		}
		for _, r := range work.rows {
			fmt.Printf("| %s | %.0f | %.0f | %.0f | %.2f |\n", r.title, stock[r.figure]/r.unit,
				control[r.figure]/r.unit, sized[r.figure]/r.unit, sized[r.figure]/stock[r.figure])
		}
	}
	return nil
}

// serve runs a server until a client has done its work, and returns the client's figures.
func serve(ctx context.Context, server, client, work string) (map[string]float64, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, server, "-addr", addr, "serve")
	cmd.Env = append(cmd.Environ(), "PRESIZE=")
	defer func() {
		stop()
		_ = cmd.Wait() // it has just been killed
	}()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for range 100 {
		if conn, err := net.Dial("tcp", addr); err == nil {
			_ = conn.Close()
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return figuresOf(nil, client, "-addr", addr, work)
}

// peakResident is the figure that figuresOf adds to a program's own.
const peakResident = "peak resident"

// figuresOf runs a program that prints its figures as JSON.
func figuresOf(env []string, binary string, args ...string) (figures map[string]float64, err error) {
	cmd := command(env, append([]string{binary}, args...)...)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w", cmd, err)
	}
	if err := json.Unmarshal(out, &figures); err != nil {
		return nil, err
	}
	figures[peakResident] = peakMemory(cmd.ProcessState)
	return figures, nil
}

// idleLoads are the clients' arguments, for a server of 4,000 WebSocket connections.
var idleLoads = []struct{ name, title, args string }{
	{"echoes", "Connecting, sleeping, and ten more echoes each", "echo"},
	{"every2s", "A message every 2 s, and a collection twice a second", "-period 2s chat"},
	{"every5s", "Every 5 s", "-period 5s chat"},
	{"every30s", "Every 30 s", "-period 30s chat"},
}

func printIdleCPU(b *builder) error {
	heading := "\n| The server's CPU time | presize | Same binary |\n|---|---|---|\n"
	for _, load := range idleLoads {
		if !wanted(load.name) {
			continue
		}
		bin, err := b.build("idlework")
		if err != nil {
			return err
		}
		setup := setupFor(bin, "serve", 4000, 1)
		setup.Args = []string{"-addr", "{addr}", "serve"}
		setup.Load = fmt.Sprintf("'%s' -addr {addr} %s", bin.stock, load.args)
		setup.Rounds = compare.FewestRounds
		arms, err := b.compare(setup)
		if err != nil {
			return err
		}
		fmt.Printf("%s| %s | %s | %s |\n",
			heading, load.title, withInterval(arms[compare.Presize]), withInterval(arms[compare.Control]))
		heading = ""
	}
	return nil
}
