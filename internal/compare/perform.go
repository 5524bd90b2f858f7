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

// commands returns those for one run of an arm, with a port and the parameter filled in.
func (r *run) commands(arm Arm, args []string) (program, load command, address string, err error) {
	port, err := freePort()
	address = net.JoinHostPort("127.0.0.1", port)
	fill := strings.NewReplacer("{port}", port, "{addr}", address, "{param}", r.param)
	env := []string{"PORT=" + port, "ADDR=" + address, "PARAM=" + r.param}

	program = command{name: arm.Name, dir: r.Dir, cpus: r.work, argv: []string{arm.Binary}}
	program.env = slices.Concat([]string{"PRESIZE=" + arm.Settings, "GOMAXPROCS=" + strconv.Itoa(r.CPUs)}, env, arm.Env)
	for _, arg := range slices.Concat(arm.Args, args) {
		program.argv = append(program.argv, fill.Replace(arg))
	}
	load = command{name: "the load on " + arm.Name, cpus: r.spare, env: env, argv: process.Shell(fill.Replace(r.Load))}
	return program, load, address, err
}

func (r *run) limited(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("%s within the -timeout of %v", what, r.Timeout))
}

func (r *run) runProgram(ctx context.Context, arm Arm, args []string) (reading, string, error) {
	program, _, _, err := r.commands(arm, args)
	if err != nil {
		return reading{}, "", err
	}
	if r.Bench != "" {
		program.sift = siftTestLog
	}
	return r.runToEnd(ctx, program)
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
