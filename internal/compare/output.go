package compare

import (
	"math"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// This file reads what a program or a load prints of its own speed.

// reportedUnits are as package benchfmt gives them, which turns ns into sec.
var reportedUnits = map[string]Quantity{
	"sec/op":     Latency,
	"p99-sec":    TailLatency,
	"p99-sec/op": TailLatency,
	"allocs/op":  Allocations,
	"ops/s":      Throughput,
}

type benchmark struct {
	name       string
	iterations int
	reading    reading
}

func parseBenchmarks(output string) (found []benchmark) {
	for r := benchfmt.NewReader(strings.NewReader(output), ""); r.Scan(); {
		result, ok := r.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		b := benchmark{name: string(result.Name), iterations: result.Iters}
		for unit, q := range reportedUnits {
			if value, _ := result.Value(unit); value > 0 && !math.IsInf(value, 0) {
				b.reading[q] = value
			}
		}
		found = append(found, b)
	}
	return found
}

// addReported takes in a line in Go's benchmark format, if there is just one.
func (r *reading) addReported(output string) {
	found := parseBenchmarks(output)
	if len(found) != 1 {
		return
	}
	for _, q := range reportedUnits {
		r[q] = found[0].reading[q]
	}
	if r[Throughput] == 0 && r[Wall] > 0 {
		r[Throughput] = float64(found[0].iterations) / r[Wall]
	}
}

// addLoad takes in what a load printed. If it ran for a fixed time, only the cost of each request can be compared.
func (r *reading) addLoad(output string, isForFixedTime bool) error {
	if isWrk(output) {
		return r.addWrk(output)
	}
	r.addReported(output)
	r[Allocations] = 0 // they are the load's, and not the server's
	if r[Throughput] == 0 {
		r[Throughput] = 1 / r[Wall]
	}
	if isForFixedTime {
		found := parseBenchmarks(output)
		if len(found) != 1 || found[0].iterations == 0 {
			return errFixedTime
		}
		r[CPU] /= float64(found[0].iterations)
		r[Wall] = 0
	}
	return nil
}
