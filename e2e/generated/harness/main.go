// Package harness is what generated programs run on.
package harness

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
	_ "unsafe" // for go:linkname
)

// Programs has each program, by its seed.
var Programs = map[string]func(t *Trace, x int){}

// copies is how many goroutines run the program, each from a number of its own. It takes
// several to share a stack, and to fill and empty whole spans of stacks.
const copies = 4

// bytesInBatches is nil unless presize allocates in batches.
//
//go:linkname bytesInBatches runtime.presizeAllocBytesInBatches
var bytesInBatches func() uintptr

// Main runs the programs whose seeds are the arguments, side by side. It prints their traces in order.
// To standard error it prints JSON, with presize's metrics and the numbers of "waits" and "objects".
func Main() {
	time.AfterFunc(3*time.Minute, func() {
		debug.SetTraceback("all")
		panic("the program has stalled")
	})
	var trace Trace
	var joins []func()
	for _, seed := range os.Args[1:] {
		if Programs[seed] == nil {
			log.Fatalf("this binary has no program with the seed %q", seed)
		}
		for x := range copies {
			joins = append(joins, trace.Go(x, Programs[seed]))
		}
	}
	for _, join := range joins {
		join()
	}
	fmt.Print(string(trace.lines))

	counts := map[string]uint64{"waits": waits.Load(), "objects": objects.Load()}
	if bytesInBatches != nil {
		counts["batches"] = 1
	}
	for _, metric := range metrics.All() {
		if strings.HasPrefix(metric.Name, "/presize/") {
			sample := []metrics.Sample{{Name: metric.Name}}
			metrics.Read(sample)
			counts[metric.Name] = sample[0].Value.Uint64()
		}
	}
	if err := json.NewEncoder(os.Stderr).Encode(counts); err != nil {
		log.Fatal(err)
	}
}
