package tune

import (
	"flag"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/compare"
)

// withGOGC adds a collector that takes a fifth of the CPU time to some costs.
func withGOGC(more costs) costs {
	c := costs{"GOGC=200": {0.9, 1.5}, "GOGC=400": {0.85, 2}, "GOGC=800": {0.84, 4}}
	maps.Copy(c, more)
	return c
}

// chosen writes each choice's arm, and the best of stock's beside it.
func chosen(r *compare.Result) string {
	var choices []string
	for _, c := range r.Tuning.Choices {
		if c.Arm != "" {
			choices = append(choices, c.Arm+" | "+c.BestStock)
		}
	}
	return strings.Join(choices, "; ")
}

func TestChoices(t *testing.T) {
	const byGOGC = "presize | stock; presize GOGC=400 | stock GOGC=400"
	gain := cost{0.9, 1.03}
	for name, c := range map[string]struct {
		costs costs
		want  string
	}{
		"nothing helps":        {costs{}, "stock | stock"},
		"presize is slower":    {costs{"presize": {1.1, 1}}, "stock | stock"},
		"only presize helps":   {costs{"presize": gain, "heap=64m": {0.99, 2}}, "presize | stock"},
		"only GOGC helps":      {withGOGC(nil), "stock | stock; stock GOGC=400 | stock GOGC=400"},
		"both help":            {withGOGC(costs{"presize": gain}), byGOGC},
		"presize is as fast":   {costs{"presize": {1, 0.6}}, "presize | stock"},
		"presize takes memory": {costs{"presize": {0.9, 1.2}}, "stock | stock; presize | stock"},
		"GOGC costs no memory": {costs{"GOGC=200": {0.9, 1.05}}, "stock GOGC=200 | stock GOGC=200"},
		"presize makes room for GOGC": {
			costs{"presize": {1, 0.7}, "GOGC=200": {0.9, 1.5}}, "presize GOGC=200 | stock",
		},
		"heap is as good as GOGC":   {withGOGC(costs{"presize": gain, "heap=16m": {0.85, 2}}), byGOGC},
		"heap is faster and larger": {withGOGC(costs{"presize": gain, "heap=64m": {0.7, 2.1}}), byGOGC},
		"heap is leaner and slower": {withGOGC(costs{"presize": gain, "heap=8m": {0.88, 1.3}}), byGOGC},
		"heap is faster": {
			withGOGC(costs{"presize": gain, "heap=16m": {0.8, 2}}), "presize | stock; heap=16m | stock GOGC=400",
		},
		"heap is leaner": {
			withGOGC(costs{"presize": gain, "heap=16m": {0.85, 1.5}}), "presize | stock; heap=16m | stock GOGC=200",
		},
		"slices go with GOGC": {
			withGOGC(costs{"slices=1": {0.9, 1}}), "slices=1 | stock; slices=1 GOGC=400 | stock GOGC=400",
		},
		"larger stacks take memory": {
			costs{"presize": gain, "maxstack=2m": {0.8, 3}}, "presize | stock; maxstack=2m,budget=256m | stock",
		},
	} {
		if got := chosen(newMachine(c.costs).tune(t, Options{})); got != c.want {
			t.Errorf("where %s, got %q, want %q", name, got, c.want)
		}
	}
}

func TestASmallProgramHasAMebibyteToSpare(t *testing.T) {
	m := newMachine(costs{"presize": {0.9, 1.2}})
	m.peak = 4 << 20
	if got, want := chosen(m.tune(t, Options{})), "presize | stock"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithoutMemoryFiguresGOGCIsTakenToNeedMore(t *testing.T) {
	m := newMachine(withGOGC(costs{"presize": {0.9, 1}, "heap=16m": {0.5, 1}}))
	m.peak = 0
	if got, want := chosen(m.tune(t, Options{})), "presize | stock; presize GOGC=400 | stock GOGC=400"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheUsersVariablesAreCandidatesAndAreAlwaysShown(t *testing.T) {
	asked := []compare.Env{{"GOGC=off", "GOMEMLIMIT=1GiB"}, {"USELESS=1"}}
	r := newMachine(withGOGC(costs{"GOGC=off": {0.7, 9}})).tune(t, Options{Envs: asked})
	if got, want := r.Tuning.Choices[1].Arm, "stock GOGC=off GOMEMLIMIT=1GiB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := r.Arms[len(r.Arms)-1].Name, "presize USELESS=1"; got != want {
		t.Errorf("the last arm is %q, want %q", got, want)
	}
}

// With this much noise, the screening picks a useless option in most trials.
func TestNoiseDoesNotPickAnOption(t *testing.T) {
	const trials = 400
	m := newMachine(costs{"presize": {0.7, 1}})
	m.noise = 0.05
	advised := 0
	for range trials {
		if got := chosen(m.tune(t, Options{})); !strings.HasPrefix(got, "presize |") || strings.Contains(got, ";") {
			advised++
		}
	}
	if advised > trials/40 {
		t.Errorf("a useless option is advised in %d of %d trials, want at most 2.5%%", advised, trials)
	}
}

func TestWhatHoldsOfEveryChoice(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	parts := []string{"presize", "GOGC=200", "GOGC=400", "GOGC=800", "heap=8m", "heap=16m", "heap=64m"}
	rapid.Check(t, func(drawn *rapid.T) {
		c := costs{}
		for _, part := range parts {
			c[part] = cost{
				cpu:    float64(rapid.IntRange(70, 105).Draw(drawn, part+" CPU")) / 100,
				memory: float64(rapid.IntRange(9, 20).Draw(drawn, part+" memory")) / 10,
			}
		}
		r := newMachine(c).tune(t, Options{})
		lean := r.Arm(r.Tuning.Choices[0].Arm)
		if lean.Memory.Ratio > 1+sameMemoryShare+1e-9 || lean.CPU.Ratio > 1+noMoreWithin {
			drawn.Errorf("at stock's memory, %s costs %v and %v", lean.Name, lean.CPU.Ratio, lean.Memory.Ratio)
		}
		for _, choice := range r.Tuning.Choices {
			if !strings.HasPrefix(choice.Arm, "heap=") {
				continue
			}
			heap := r.Arm(choice.Arm)
			for _, p := range r.Tuning.Points {
				if p.Settings == "" && p.CPU <= heap.CPU.Ratio && p.Memory <= heap.Memory.Ratio {
					drawn.Errorf("%s is advised, though %s does as well", heap.Name, p.Arm)
				}
			}
		}
	})
}
