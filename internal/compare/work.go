package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/presize-dev/presize/internal/process"
)

// A step is a fixed piece of work that every arm does in every round.
type step struct {
	name    string
	args    []string
	repeats int
}

const (
	shortest = 10 * time.Millisecond

	// An arm needs many of the scheduler's time slices to get its fair share of
	// the noise.
	longEnough = 250 * time.Millisecond
)

// calibrate runs stock, to fix the work.
func (r *run) calibrate(ctx context.Context) error {
	if r.Bench != "" {
		return r.calibrateBenchmarks(ctx)
	}
	s := step{args: r.Args, repeats: 1}
	once, err := r.perform(ctx, s, r.Arms[0], new(barrier))
	// The first runs of a new binary are slow, which matters for a short one.
	for tries := 0; tries < 3 && err == nil && once[Wall] > 0 && once[Wall] < 5*shortest.Seconds(); tries++ {
		var again reading
		if again, err = r.perform(ctx, s, r.Arms[0], new(barrier)); again[Wall] < once[Wall] {
			once = again
		}
	}
	if err != nil {
		return err
	}
	if once[Wall] > 0 && once[Wall] < shortest.Seconds() {
		return fmt.Errorf("the run is too short to measure: it took %.1f ms, and must take %v", 1000*once[Wall], shortest)
	}
	// A load that runs for a fixed time has no wall time, and is never repeated. A
	// program that mostly waits is, for a second at most.
	if once[Wall] > 0 {
		s.repeats = int(math.Ceil(longEnough.Seconds() / max(once[CPU], once[Wall]/4, shortest.Seconds())))
	}
	r.steps = []step{s}
	return nil
}

func (r *run) calibrateBenchmarks(ctx context.Context) error {
	args := func(pattern, benchTime string) []string {
		return append([]string{"-test.run=^$", "-test.bench=" + pattern, "-test.benchtime=" + benchTime, "-test.benchmem"},
			slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool {
				return strings.HasPrefix(arg, "-test.count=") || strings.HasPrefix(arg, "-test.run=")
			})...)
	}
	benchTime := cmp.Or(r.BenchTime, longEnough.String())
	_, output, err := r.runProgram(ctx, r.Arms[0], args(r.Bench, benchTime))
	if err != nil {
		return err
	}
	r.steps = nil
	for _, b := range parseBenchmarks(output) {
		name := "Benchmark" + strings.TrimSuffix(b.name, "-"+strconv.Itoa(r.CPUs))
		if r.CPUs == 1 {
			name = "Benchmark" + b.name
		}
		levels := strings.Split(name, "/")
		for i, level := range levels {
			levels[i] = "^" + regexp.QuoteMeta(level) + "$"
		}
		seconds := max(b.reading[Latency]*float64(b.iterations), shortest.Seconds())
		r.steps = append(r.steps, step{name, args(strings.Join(levels, "/"), fmt.Sprint(b.iterations, "x")), max(int(longEnough.Seconds()/seconds), 1)})
	}
	if len(r.steps) == 0 {
		return fmt.Errorf("-bench %s matches no benchmark", r.Bench)
	}
	return nil
}

// perform returns the mean of a step's repeats.
func (r *run) perform(ctx context.Context, s step, arm Arm, ready *barrier) (mean reading, err error) {
	for range s.repeats {
		var once reading
		var output string
		if r.Load != "" {
			once, err = r.runServer(ctx, arm, s.args, ready)
			ready = new(barrier)
		} else {
			once, output, err = r.runProgram(ctx, arm, s.args)
			once.addReported(output)
		}
		if err == nil && r.Bench != "" && once[Latency] == 0 {
			err = &process.Failure{Cause: fmt.Errorf("%s: %s gave no result when run alone", arm.Name, s.name), Output: output}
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

// place gives one run of an arm its port and its parameter.
func (r *run) place(arm Arm, args []string) (program, load command, address string, err error) {
	port, err := freePort()
	address = net.JoinHostPort("127.0.0.1", port)
	fill := strings.NewReplacer("{port}", port, "{addr}", address, "{param}", r.param)
	env := []string{"PORT=" + port, "ADDR=" + address, "PARAM=" + r.param}

	program = command{name: arm.Name, dir: r.Dir, cpus: r.work, argv: []string{arm.Binary}}
	program.env = append([]string{"PRESIZE=" + arm.Settings, "GOMAXPROCS=" + strconv.Itoa(r.CPUs)}, env...)
	for _, arg := range slices.Concat(arm.Args, args) {
		program.argv = append(program.argv, fill.Replace(arg))
	}
	load = command{name: "the load on " + arm.Name, cpus: r.spare, env: env, argv: process.Shell(fill.Replace(r.Load))}
	return program, load, address, err
}

var recentPorts struct {
	sync.Mutex
	ports []string
}

// freePort avoids the last few that it gave, which their arms may be yet to bind.
func freePort() (string, error) {
	const remembered = 64
	recentPorts.Lock()
	defer recentPorts.Unlock()
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("finding a port: %w", err)
		}
		port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
		if err := listener.Close(); err != nil || !slices.Contains(recentPorts.ports, port) {
			recentPorts.ports = append(recentPorts.ports[max(len(recentPorts.ports)-remembered, 0):], port)
			return port, err
		}
	}
}

func (r *run) limited(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("%s within the -timeout of %v", what, r.Timeout))
}

func (r *run) runProgram(ctx context.Context, arm Arm, args []string) (reading, string, error) {
	program, _, _, err := r.place(arm, args)
	if err != nil {
		return reading{}, "", err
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

// runServer counts the server's CPU time and memory, and the load's wall time.
func (r *run) runServer(ctx context.Context, arm Arm, args []string, ready *barrier) (reading, error) {
	program, load, address, err := r.place(arm, args)
	var server *child
	if err == nil {
		server, err = program.start()
	}
	if err != nil {
		ready.pass()
		return reading{}, err
	}
	err = r.awaitReady(ctx, server, address)
	ready.pass()

	var loaded reading
	var output string
	var loadErr error
	if err == nil {
		loaded, output, loadErr = r.runToEnd(ctx, load)
		if server.hasEnded() {
			err = fmt.Errorf("ended under load: %w", cmp.Or(server.err, errors.New("exit status 0")))
		}
	}
	if err == nil && loadErr == nil {
		server.stopGently()
	}
	served, _, err := server.finish(err)
	served[Wall] = loaded[Wall]
	served.addLoad(output)
	return served, cmp.Or(err, loadErr)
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
			return fmt.Errorf("ended before it was ready: %w", cmp.Or(server.err, errors.New("exit status 0")))
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
