package compare

import (
	"slices"
	"strings"
	"testing"
)

// steadily returns the result of rounds that are all the same, with arms for GOGC=400 after the first three.
func steadily(each round) *Result {
	setup := Setup{Arms: slices.Clone(threeArms)}
	setup.AddEnv(Env{"GOGC=400"})
	rounds := slices.Repeat([]round{each}, FewestRounds)
	result := &Result{Comparison: series{Together: rounds}.compare("", setup.Arms)}
	result.conclude(nil)
	return result
}

func TestAControlThatIsOffInEveryRound(t *testing.T) {
	for control, want := range map[float64]bool{1.023: false, 0.977: false, 1.008: true, 0.992: true} {
		r := steadily(round{{CPU: 1}, {CPU: control}, {CPU: 0.8}, {CPU: 1}, {CPU: 1}})
		if r.Reliable != want {
			t.Errorf("with a control of %v, reliable is %v, want %v", control, r.Reliable, want)
		}
	}
}

func TestAControlWhoseMemoryIsOffGetsAWarning(t *testing.T) {
	usual := reading{CPU: 1, Memory: 1}
	r := steadily(round{usual, {CPU: 1, Memory: 1.023}, usual, usual, usual})
	if got := strings.Join(r.Warnings, "\n"); got != "Peak memory is unreliable: the control strays from stock." {
		t.Errorf("got the warnings %q", got)
	}
}

func TestEachKindOfRatioHasItsOwnTolerance(t *testing.T) {
	for _, c := range []struct {
		arm            string
		q              Quantity
		within, beyond float64
	}{
		{Control, CPU, 1.009, 1.011},
		{"stock GOGC=400", CPU, 1.011, 1.013},
		{Presize, CPU, 1.023, 1.025},
		{"presize GOGC=400", CPU, 1.023, 1.025},
		{Control, Memory, 1.019, 1.021},
		{Presize, Memory, 1.019, 1.021},
		{Presize, SteadyMemory, 1.019, 1.021},
		{Presize, Allocations, 1, 1.001},
	} {
		for ratio, want := range map[float64]string{c.within: Same, c.beyond: Higher} {
			stock, other := reading{CPU: 1}, reading{CPU: 1}
			stock[c.q], other[c.q] = 1, ratio
			r := steadily(round{stock, other, other, other, other})
			if got := r.Arm(c.arm).Metric(c.q).Outcome; got != want {
				t.Errorf("%v of %s at %v is %q, want %q", c.q, c.arm, ratio, got, want)
			}
		}
	}
}

func TestPresizeIsSetAgainstStockWithTheSameVariables(t *testing.T) {
	r := steadily(round{{CPU: 1}, {CPU: 1}, {CPU: 0.9}, {CPU: 0.5}, {CPU: 0.4}})
	want := []string{"With GOGC=400 on both sides: presize uses 20% less CPU time than stock Go (18% to 22%)."}
	if !slices.Equal(r.EnvConclusions, want) {
		t.Errorf("got the conclusions %q, want %q", r.EnvConclusions, want)
	}
	if arm := r.Arm("presize GOGC=400"); arm.CPU.Ratio != 0.4 || arm.LikeForLike.Name != "stock GOGC=400" {
		t.Errorf("it takes %v of stock's CPU time, and is set against %q", arm.CPU.Ratio, arm.LikeForLike.Name)
	}
}
