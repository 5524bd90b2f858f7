package compare

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/internal/process"
)

// perform returns the mean of a step's repeats.
func (r *run) perform(ctx context.Context, s step, arm Arm, ready *barrier) (mean reading, err error) {
	for range s.repeats {
		var once reading
		var output string
		if r.Load != "" {
			once, err = r.runServer(ctx, arm, s.args, ready)
			ready = nil // only the first repeats start together
		} else {
			once, output, err = r.runProgram(ctx, arm, s.args)
			once.addReported(output)
		}
		if err == nil && r.Bench != "" && once[Latency] == 0 {
			cause := fmt.Errorf("%s: %s gave no result when run alone", arm.Name, s.name)
			err = &process.Failure{Cause: cause, Output: output}
		}
		if err != nil {
			return mean, err
		}
		for q := range mean {
			mean[q] += once[q] / float64(s.repeats)
		}
	}
	return mean, nil
}

// commands are those for one run of an arm, with a port and the parameter filled in.
type commands struct {
	program, warmup, load command
	address               string
}

func (r *run) commandsFor(arm Arm, args []string) (commands, error) {
	port, err := freePort()
	address := net.JoinHostPort("127.0.0.1", port)
	fill := strings.NewReplacer("{port}", port, "{addr}", address, "{param}", r.param)
	env := []string{"PORT=" + port, "ADDR=" + address, "PARAM=" + r.param}

	program := command{name: arm.Name, dir: r.Dir, cpus: r.work, argv: []string{arm.Binary}}
	program.env = slices.Concat([]string{"PRESIZE=" + arm.Settings, "GOMAXPROCS=" + strconv.Itoa(r.CPUs)}, env, arm.Env)
	for _, arg := range slices.Concat(arm.Args, args) {
		program.argv = append(program.argv, fill.Replace(arg))
	}
	if arm.trace != nil {
		program.stderr = arm.trace.file
	}
	load := command{name: "the load on " + arm.Name, cpus: r.spare, env: env, argv: process.Shell(fill.Replace(r.Load))}
	warmup := load
	warmup.name, warmup.argv = "the warm-up of "+arm.Name, process.Shell(fill.Replace(r.Warmup))
	return commands{program, warmup, load, address}, err
}

func (r *run) limited(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("%s within the -timeout of %v", what, r.Timeout))
}

func (r *run) runProgram(ctx context.Context, arm Arm, args []string) (reading, string, error) {
	c, err := r.commandsFor(arm, args)
	if err != nil {
		return reading{}, "", err
	}
	if r.Bench != "" {
		c.program.sift = siftTestLog
	}
	return r.runToEnd(ctx, c.program)
}

func (r *run) runToEnd(ctx context.Context, c command) (reading, string, error) {
	ctx, cancel := r.limited(ctx, "did not end")
	defer cancel()
	child, err := c.start()
	if err != nil {
		return reading{}, "", err
	}
	select {
	case <-child.ended:
		err = child.err
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	return child.finish(err)
}
