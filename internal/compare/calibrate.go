package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A step is a fixed piece of work that every arm does in every round.
type step struct {
	name    string
	args    []string
	repeats int

	// steadyPeaks has the memory that each arm will come to take, where a run ends too soon to show it.
	steadyPeaks []float64
}

const (
	// In a run that is shorter than this, starting the process is most of the work.
	shortest = 10 * time.Millisecond

	// An arm needs many of the scheduler's time slices to get its fair share of
	// the noise, so a shorter step is repeated until it takes this long.
	longEnough = 250 * time.Millisecond
)

// calibrate runs stock, to fix the steps.
func (r *run) calibrate(ctx context.Context) error {
	if r.Bench != "" {
		return r.calibrateBenchmarks(ctx)
	}
	s := step{args: r.Args, repeats: 1}
	once, err := r.warmReading(ctx, s)
	if err != nil {
		return err
	}
	if r.Load != "" && once[Wall] != 0 && r.runsForAFixedTime(ctx, s, once) {
		r.countsRequests = true
		once, err = r.warmReading(ctx, s)
		if err != nil {
			return err
		}
	}
	r.perRequest = once[Wall] == 0
	s.repeats, err = repeatsFor(once)
	r.steps = []step{s}
	return err
}

// warmReading gives a short step up to four tries, since the first runs of a new binary are slow.
func (r *run) warmReading(ctx context.Context, s step) (fastest reading, err error) {
	// A slow first start adds milliseconds, which matter only to a run near the shortest.
	const tries, short = 4, 5 * shortest
	for try := range tries {
		once, err := r.perform(ctx, s, *r.Stock(), nil)
		r.tidy()
		if err != nil {
			return reading{}, err
		}
		if try == 0 || once[Wall] < fastest[Wall] {
			fastest = once
		}
		if fastest[Wall] == 0 || fastest[Wall] >= short.Seconds() {
			break
		}
	}
	return fastest, nil
}

// repeatsFor returns how often a step must run to take long enough.
func repeatsFor(once reading) (int, error) {
	// A load that runs for a fixed time has no wall time, and gains nothing by repeats.
	if once[Wall] == 0 {
		return 1, nil
	}
	if once[Wall] < shortest.Seconds() {
		return 0, fmt.Errorf("the run is too short to measure: it took %.1f ms, and must take %v",
			1000*once[Wall], shortest)
	}
	// Counting a quarter of the wall time keeps a program that mostly waits to about a second.
	seconds := max(once[CPU], once[Wall]/4, shortest.Seconds())
	return int(math.Ceil(longEnough.Seconds() / seconds)), nil
}

// calibrateBenchmarks makes a step of each benchmark, at the iterations that stock chose.
func (r *run) calibrateBenchmarks(ctx context.Context) error {
	benchTime := cmp.Or(r.BenchTime, longEnough.String())
	// Without -v, a test binary says nothing of a benchmark that it skips.
	args := append([]string{"-test.v"}, r.benchmarkArgs(r.Bench, benchTime)...)
	_, output, err := r.runProgram(ctx, *r.Stock(), args)
	r.tidy()
	if err != nil {
		return err
	}
	r.steps = nil
	for _, b := range parseBenchmarks(output) {
		name := "Benchmark" + b.name
		if r.CPUs > 1 {
			name = strings.TrimSuffix(name, "-"+strconv.Itoa(r.CPUs))
		}
		seconds := max(b.reading[Latency]*float64(b.iterations), shortest.Seconds())
		r.steps = append(r.steps, step{
			name:    name,
			args:    r.benchmarkArgs(patternFor(name), fmt.Sprint(b.iterations, "x")),
			repeats: max(int(longEnough.Seconds()/seconds), 1),
		})
	}
	if len(r.steps) == 0 {
		return fmt.Errorf("-bench %s matches no benchmark", r.Bench)
	}
	return nil
}

// benchmarkArgs runs some benchmarks once and no test, whatever the user's flags say.
func (r *run) benchmarkArgs(pattern, benchTime string) []string {
	users := slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool {
		name, _, hasValue := strings.Cut(arg, "=")
		return hasValue && slices.Contains([]string{"-test.count", "-test.run", "-test.benchmem"}, name)
	})
	return append([]string{
		"-test.run=^$",
		"-test.bench=" + pattern,
		"-test.benchtime=" + benchTime,
		"-test.benchmem",
		"-test.paniconexit0", // or a benchmark that exits would drop those after it
	}, users...)
}

// patternFor returns the -bench pattern that matches one benchmark and no other.
func patternFor(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
