package compare

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

const wrkSummary = `Running 2s test @ http://127.0.0.1:8080
  1 threads and 8 connections
  Thread Stats   Avg      Stdev     Max   +/- Stdev
    Latency   250.00us    1.10ms   9.00ms   99.00%
  Latency Distribution
     90%  400.00us
     99%    4.00ms
  1000 requests in 2.00s, 1.00MB read
`

func TestWhatALoadSays(t *testing.T) {
	for output, want := range map[string]reading{
		"anything else": {CPU: 1, Wall: 2, Throughput: 0.5},
		"BenchmarkLoad 100 5e6 ns/op 7 allocs/op 9e6 p99-ns\r\n": {
			CPU: 1, Wall: 2, Throughput: 50, Latency: 0.005, TailLatency: 0.009,
		},
		wrkSummary: {CPU: 0.001, Throughput: 500, Latency: 0.00025, TailLatency: 0.004},
		" 99.000%    3.00ms\n 99.900%    5.00ms\n  10 requests in 2.00s": {
			CPU: 0.1, Throughput: 5, TailLatency: 0.003,
		},
	} {
		got := reading{CPU: 1, Wall: 2}
		if err := got.addLoad(output, false); err != nil {
			t.Errorf("%q gives the error %v", output, err)
		}
		for q := range Quantities {
			if math.Abs(got[q]-want[q]) > 1e-12 {
				t.Errorf("%q gives a %v of %v, want %v", output, q, got[q], want[q])
			}
		}
	}
}

func TestALoadThatFailsIsAnError(t *testing.T) {
	for want, output := range map[string]string{
		"responses: 1000": wrkSummary + "  Non-2xx or 3xx responses: 1000\r\n",
		"timeout 3":       wrkSummary + "  Socket errors: connect 0, read 0, write 0, timeout 3\n",
		"no requests":     "  0 requests in 2.00s, 0.00B read\n",
	} {
		r := reading{CPU: 1, Wall: 2}
		if err := r.addLoad(output, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func FuzzLoadOutput(f *testing.F) {
	f.Add("BenchmarkLoad 0 NaN ns/op Inf ops/s\n Latency 1us\n")
	f.Add(wrkSummary)
	f.Fuzz(func(t *testing.T, output string) {
		r := reading{CPU: 1, Wall: 2}
		if r.addLoad(output, false) != nil {
			return
		}
		if _, err := json.Marshal(r); err != nil {
			t.Error(err)
		}
	})
}

// FuzzLogsHideNoBenchmark puts a log before, within and after a result.
func FuzzLogsHideNoBenchmark(f *testing.F) {
	f.Add("")
	f.Add("2026/01/02 15:04:05 server started\n")
	f.Add("no end of line: ")
	f.Add("12\t34 rows\n")
	f.Add(strings.Repeat("a long log\n", 10_000) + strings.Repeat("x", 100_000) + "\n")
	f.Fuzz(func(t *testing.T, log string) {
		looksLikeAResult := strings.Contains(log, "Benchmark") || strings.Contains(log, "allocs/op")
		if looksLikeAResult || strings.Contains(log[strings.LastIndexByte(log, '\n')+1:], "\t") {
			t.Skip()
		}
		const figures = "     100\t        12.5 ns/op\t      64 B/op\t       1 allocs/op\n"
		output := log + "BenchmarkA/x=1-2   \t" + log + figures + log + "BenchmarkB\t" + figures + log + "PASS\n"
		results, err := siftTestLog(strings.NewReader(output))
		if err != nil {
			t.Fatal(err)
		}
		costs := parseBenchmarks("BenchmarkAny\t" + figures)[0].reading
		want := []benchmark{{"A/x=1-2", 100, costs}, {"B", 100, costs}}
		if got := parseBenchmarks(results); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
