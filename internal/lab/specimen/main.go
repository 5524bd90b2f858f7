// Specimen is the program that presize lab builds with the user's toolchain. It does
// the job that it is given, and prints the result as JSON.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"slices"
	"time"
)

var jobs = map[string]func() any{
	"stacks":    stacks,
	"overflow":  overflow,
	"cliffs":    cliffs,
	"depths":    depths,
	"idle":      idle,
	"unwind":    unwind,
	"append":    func() any { return measure(appendCases) },
	"buffers":   func() any { return measure(bufferCases()) },
	"alloc":     func() any { return measure(nodeCases()) },
	"breakeven": func() any { return measure(objectCases()) },
}

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(jobs[os.Args[1]]()); err != nil {
		log.Fatal(err)
	}
}

// An operation returns a byte that it has carried through all of its memory. It
// is given that byte at run time, so none of the work can be compiled away.
type operation func(mark byte) byte

type timing struct {
	Name        string  `json:"name"`
	Size        int     `json:"size"`
	Nanos       float64 `json:"ns"`
	Allocations float64 `json:"allocations"`
	Bytes       float64 `json:"bytes"`

	run operation
}

func (t *timing) repeat(n int) time.Duration {
	start := time.Now()
	for i := range n {
		if t.run(byte(i)) != byte(i) {
			log.Fatalf("%s lost its data", t.Name)
		}
	}
	return time.Since(start)
}

// measure takes the cases in turn, many times over, so that all meet the same noise.
func measure(cases []timing) []timing {
	// A burst is long beside the clock's cost, and short enough that most meet no interruption.
	const passes, burst = 15, 5 * time.Millisecond
	counts, nanos := make([]int, len(cases)), make([][]float64, len(cases))
	for i := range cases {
		for counts[i] = 16; cases[i].repeat(counts[i]) < burst; {
			counts[i] *= 2
		}
	}
	for range passes {
		for i := range cases {
			c, n := &cases[i], float64(counts[i])
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			nanos[i] = append(nanos[i], float64(c.repeat(counts[i]))/n)
			runtime.ReadMemStats(&after)
			c.Nanos = median(nanos[i])
			c.Allocations = float64(after.Mallocs-before.Mallocs) / n
			c.Bytes = float64(after.TotalAlloc-before.TotalAlloc) / n
		}
	}
	return cases
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
