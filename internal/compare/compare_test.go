package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var threeArms = firstArms("stock.exe", "sized.exe")

// simulate runs rounds until they settle, on a machine whose speed swings widely
// between rounds, with a little noise within one, and now and then an outlier.
func simulate(random *rand.Rand, control, presize float64) *Result {
	var rounds []round
	for len(rounds) < 20 && (len(rounds) == 0 || !precise(rounds, CPU)) {
		speed := math.Exp(0.3 * random.NormFloat64())
		var r round
		for _, cost := range []float64{1, control, presize} {
			noise := 0.007
			if random.IntN(30) == 0 {
				noise = 0.1
			}
			r = append(r, reading{CPU: speed * cost * math.Exp(noise*random.NormFloat64())})
		}
		rounds = append(rounds, r)
	}
	result := &Result{Comparison: series{Together: rounds}.compare("", threeArms)}
	result.conclude(nil)
	return result
}

func TestOutcomesOnSeededSamples(t *testing.T) {
	const trials = 200
	for _, c := range []struct {
		cost    float64
		outcome string
	}{{1, Same}, {1.05, Higher}, {0.95, Lower}, {0.3, Lower}} {
		random := rand.New(rand.NewPCG(1, 0))
		failures := map[string]int{}
		for range trials {
			// Each pair of binaries has its own luck of layout.
			r := simulate(random, 1, c.cost*math.Exp(0.01*random.NormFloat64()))
			cpu := r.Presize().CPU
			for what, failed := range map[string]bool{
				"have the wrong outcome":    cpu.Outcome != c.outcome,
				"miss the true cost":        c.cost < cpu.Low || cpu.High < c.cost,
				"are wider than six points": cpu.High-cpu.Low > 0.06,
				"are said to be unreliable": !r.Reliable,
			} {
				if failed {
					failures[what]++
				}
			}
		}
		for what, count := range failures {
			if count > trials/10 {
				t.Errorf("at a cost of %v, %d of %d results %s", c.cost, count, trials, what)
			}
		}
	}
}

func TestAControlThatStraysIsCalledOut(t *testing.T) {
	r := simulate(rand.New(rand.NewPCG(1, 0)), 1.1, 0.5)
	if r.Reliable {
		t.Error("the result is said to be reliable")
	}
	if len(r.Warnings) == 0 || !strings.Contains(r.Warnings[0], "unreliable") {
		t.Errorf("the warnings are %q, want one that it is unreliable", r.Warnings)
	}
}

func TestRecommendation(t *testing.T) {
	setup := Setup{Arms: slices.Clone(threeArms)}
	setup.AddSettings("minstack=8k")
	setup.AddSettings("minstack=32k")
	setup.AddEnv(Env{"GOGC=400"}) // these two are the fastest, but are no setting of presize's
	cost := func(cpu, memory float64) reading { return reading{CPU: cpu, Memory: memory} }
	for want, c := range map[string]struct{ learnt, small, large reading }{
		"learnt sizes":  {cost(0.85, 1), cost(0.84, 1), cost(0.83, 1.5)},
		"minstack=8k":   {cost(0.9, 1), cost(0.81, 1.1), cost(0.8, 1.5)},
		"minstack=32k":  {cost(0.9, 1), cost(0.9, 1), cost(0.7, 1.5)},
		"Keep stock Go": {cost(1, 1), cost(0.99, 1), cost(1.1, 1)},
	} {
		each := round{cost(1, 1), cost(1, 1), c.learnt, c.small, c.large, cost(0.5, 1), cost(0.4, 1)}
		rounds := slices.Repeat([]round{each}, FewestRounds)
		result := Result{Comparison: series{Together: rounds}.compare("", setup.Arms)}
		result.recommend()
		if !strings.Contains(result.Recommendation, want) {
			t.Errorf("got %q, want %q", result.Recommendation, want)
		}
	}
}

func TestRepeats(t *testing.T) {
	for once, want := range map[reading]int{
		{CPU: 1, Wall: 1}:       1,
		{CPU: 0.05, Wall: 0.05}: 5,
		{CPU: 0.001, Wall: 0.5}: 2, // it mostly waits
		{CPU: 0.0001}:           1, // its load runs for a fixed time
	} {
		if got, err := repeatsFor(once); err != nil || got != want {
			t.Errorf("%v is repeated %d times, with the error %v, want %d", once, got, err, want)
		}
	}
	_, err := repeatsFor(reading{CPU: 0.002, Wall: 0.002})
	if want := "too short to measure"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("a run of 2 ms gives the error %v, want %q", err, want)
	}
}
