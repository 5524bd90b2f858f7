package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
)

// Bench writes every sample in Go's benchmark format, for benchstat -col /arm.
func Bench(w io.Writer, r *compare.Result) error {
	units := [compare.Quantities]string{
		compare.CPU:          "cpu-sec/op",
		compare.Memory:       "peak-rss-B",
		compare.SteadyMemory: "steady-rss-B",
		compare.Allocations:  "allocs/op",
		compare.Wall:         "wall-sec/op",
		compare.Throughput:   "ops/s",
		compare.Latency:      "sec/op",
		compare.TailLatency:  "p99-sec",
	}
	word := strings.NewReplacer(" ", "_", "/", "_")
	var text strings.Builder
	if r.Partial != nil {
		// The format calls this a configuration line, and benchstat prints it above its tables.
		fmt.Fprintf(&text, "partial: %s\n", render.Plain(r.Partial.Cause))
	}
	write := func(name string, c compare.Comparison) {
		for _, arm := range c.Arms {
			armName := word.Replace(render.Plain(arm.Name))
			for q := range compare.Quantities {
				for _, value := range arm.Samples(q) {
					fmt.Fprintf(&text, "%s/arm=%s 1 %g %s\n", name, armName, value, units[q])
				}
			}
		}
	}
	for _, b := range r.Benchmarks {
		write(render.Plain(b.Name), b)
	}
	for _, point := range r.Sweep {
		write("BenchmarkCompare/param="+word.Replace(render.Plain(point.Name)), point)
	}
	if len(r.Benchmarks)+len(r.Sweep) == 0 {
		write("BenchmarkCompare", r.Comparison)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
