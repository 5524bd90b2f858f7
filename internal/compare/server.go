package compare

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"
)

// runServer counts the server's CPU time and memory, and the load's wall time.
func (r *run) runServer(ctx context.Context, arm Arm, args []string, ready *barrier) (reading, error) {
	c, err := r.commandsFor(arm, args)
	var server *child
	if err == nil {
		server, err = c.program.start()
	}
	if err != nil {
		ready.pass()
		return reading{}, err
	}
	err = r.awaitReady(ctx, server, c.address)
	var loadErr error
	if err == nil && r.Warmup != "" {
		_, _, loadErr = r.runToEnd(ctx, c.warmup)
		arm.trace.noteWarm()
	}
	ready.pass()

	var loaded reading
	var output string
	cpuBefore := cpuTimeOf(server.pid)
	if err == nil && loadErr == nil {
		steadyMemory, resume := watchSteadyMemory(server.pid), r.pauseDuring(server)
		loaded, output, loadErr = r.runToEnd(ctx, c.load)
		resume()
		loaded[SteadyMemory], loaded[underLoad] = steadyMemory(), cpuTimeOf(server.pid)-cpuBefore
	}
	if err == nil && server.hasEnded() {
		err = fmt.Errorf("ended under load: %w", server.status())
	}
	if err == nil && loadErr == nil {
		server.stopGently()
	}
	served, _, err := server.finish(err)
	if err != nil || loadErr != nil {
		return reading{}, cmp.Or(err, loadErr)
	}
	served[Wall], served[SteadyMemory], served[underLoad] = loaded[Wall], loaded[SteadyMemory], loaded[underLoad]
	if r.Warmup != "" {
		served[CPU] = served[underLoad]
	}
	if err := served.addLoad(output, r.countsRequests); err != nil {
		return reading{}, c.load.failure(err, output)
	}
	return served, nil
}

func (r *run) awaitReady(ctx context.Context, server *child, address string) error {
	ctx, cancel := r.limited(ctx, "never became ready: nothing listened on "+address+" ($PORT or {port})")
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			return conn.Close()
		}
		select {
		case <-server.ended:
			return fmt.Errorf("ended before it was ready: %w", server.status())
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
