package compare

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/e2e"
)

var threeArms = []Arm{{Name: Stock}, {Name: Control}, {Name: Presize}}

// simulate runs rounds until they settle, on a machine whose speed swings widely
// between rounds, with a little noise within one, and now and then an outlier.
func simulate(random *rand.Rand, control, presize float64) *Result {
	var s series
	for len(s.together) < 20 && (len(s.together) == 0 || !settled(s.together, CPU)) {
		speed := math.Exp(0.3 * random.NormFloat64())
		var r round
		for _, cost := range []float64{1, control, presize} {
			noise := 0.007
			if random.IntN(30) == 0 {
				noise = 0.1
			}
			r = append(r, reading{CPU: speed * cost * math.Exp(noise*random.NormFloat64())})
		}
		s.together = append(s.together, r)
	}
	result := &Result{Comparison: s.compare("", threeArms)}
	result.conclude()
	return result
}

func TestVerdictsOnSeededSamples(t *testing.T) {
	const trials = 200
	for _, c := range []struct {
		cost    float64
		verdict string
	}{{1, NoDifference}, {1.05, Higher}, {0.95, Lower}, {0.3, Lower}} {
		random := rand.New(rand.NewPCG(1, 0))
		var right, covered, narrow, reliable int
		count := func(n *int, holds bool) {
			if holds {
				*n++
			}
		}
		for range trials {
			// Each pair of binaries has its own luck of layout.
			r := simulate(random, 1, c.cost*math.Exp(0.01*random.NormFloat64()))
			cpu := r.Arms[2].CPU
			count(&right, cpu.Verdict == c.verdict)
			count(&covered, cpu.Low <= c.cost && c.cost <= cpu.High)
			count(&narrow, cpu.High-cpu.Low <= 0.06)
			count(&reliable, r.Reliable)
		}
		if min(right, covered, narrow, reliable) < trials*9/10 {
			t.Errorf("at a cost of %v, of %d: %d right, %d covered, %d narrow, %d reliable", c.cost, trials, right, covered, narrow, reliable)
		}
	}
}

func TestAControlThatStraysIsCalledOut(t *testing.T) {
	r := simulate(rand.New(rand.NewPCG(1, 0)), 1.1, 0.5)
	if r.Reliable || !strings.Contains(r.Warnings[0], "unreliable") {
		t.Errorf("got %+v", r)
	}
}

func TestRecommendation(t *testing.T) {
	for want, arms := range map[string][3][2]float64{ // CPU and memory of presize, 8k and 32k
		"learnt sizes":  {{0.85, 1}, {0.84, 1}, {0.83, 1.5}},
		"minstack=8k":   {{0.9, 1}, {0.81, 1.1}, {0.8, 1.5}},
		"minstack=32k":  {{0.9, 1}, {0.9, 1}, {0.7, 1.5}},
		"Keep stock Go": {{1, 1}, {0.99, 1}, {1.1, 1}},
	} {
		r := round{{CPU: 1, Memory: 1}, {CPU: 1, Memory: 1}}
		for _, a := range arms {
			r = append(r, reading{CPU: a[0], Memory: a[1]})
		}
		s := series{together: []round{r, r, r, r, r, r}}
		result := Result{Comparison: s.compare("", append(threeArms[:3:3], Arm{Name: "minstack=8k"}, Arm{Name: "minstack=32k"}))}
		if result.recommend(); !strings.Contains(result.Recommendation, want) {
			t.Errorf("got %q, want %q", result.Recommendation, want)
		}
	}
}

func TestWhatALoadSays(t *testing.T) {
	for output, want := range map[string]reading{
		"anything else": {CPU: 1, Wall: 2, Throughput: 0.5},
		"BenchmarkLoad 100 5e6 ns/op 7 allocs/op\r\n":                                      {CPU: 1, Wall: 2, Throughput: 50, Latency: 0.005},
		"    Latency   250.00us  1.1ms   9ms   99.00%\n  1000 requests in 2.00s, 1MB read": {CPU: 0.001, Throughput: 500, Latency: 0.00025},
	} {
		got := reading{CPU: 1, Wall: 2}
		got.addLoad(output)
		for q := range got {
			if math.Abs(got[q]-want[q]) > 1e-12 {
				t.Errorf("%q gives %v, want %v", output, got, want)
			}
		}
	}
}

func FuzzLoadOutput(f *testing.F) {
	f.Add("BenchmarkLoad 0 NaN ns/op Inf ops/s\n Latency 1us\n0 requests in ")
	f.Fuzz(func(t *testing.T, output string) {
		r := reading{CPU: 1, Wall: 2}
		r.addLoad(output)
		if _, err := json.Marshal(r); err != nil {
			t.Error(err)
		}
	})
}

func TestVersion1KeepsEveryField(t *testing.T) { e2e.CheckStored[Result](t, "testdata/v1.json") }
