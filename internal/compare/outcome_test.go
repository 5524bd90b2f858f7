package compare

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// noisyRound has a presize arm of some cost, and as much noise in every reading.
func noisyRound(random *rand.Rand, cost, noise float64) round {
	var r round
	for _, cost := range []float64{1, 1, cost} {
		r = append(r, reading{CPU: cost * math.Exp(noise*random.NormFloat64())})
	}
	return r
}

func TestConclusions(t *testing.T) {
	for want, ratios := range map[string][]float64{
		"presize uses 20% less CPU time than stock Go (18% to 22%).": {0.8, 0.8, 0.8, 0.8, 0.8, 0.8},
		"presize uses 20% more CPU time than stock Go (17% to 23%).": {1.2, 1.2, 1.2, 1.2, 1.2, 1.2},
		"In CPU time, presize makes no difference, within 3%.":       {0.99, 1, 1, 1, 1, 1.01},
		"The result is inconclusive: presize uses between 12% less and 2% more CPU time than stock Go. " +
			"About 12 rounds would settle it (-rounds 12).": {0.89, 0.92, 0.93, 0.93, 0.95, 1.02},
	} {
		cpu := newMetric(ratios, ratios, layoutAllowance)
		if got := conclusion(cpu, Names{Old: "stock Go", New: Presize}); got != want {
			t.Errorf("%v give\n%s, want\n%s", ratios, got, want)
		}
	}
}

func TestEveryRatioCanBeSettled(t *testing.T) {
	for ratio := 0.9; ratio < 1.1; ratio += 0.0005 {
		s := spread{median: ratio, below: 0.1, above: 0.1}
		rounds := s.roundsToTell(FewestRounds, layoutAllowance)
		chance := 0.1 * math.Sqrt(FewestRounds/float64(rounds))
		low, high := spread{ratio, chance, chance}.interval(layoutAllowance)
		if outcomeOf(low, high) == Inconclusive {
			t.Errorf("after %d rounds, a ratio of %.4f is still between %.4f and %.4f", rounds, ratio, low, high)
		}
	}
}

// A server's rounds take 5 s here, and its ratios vary by 6%. Looking at the outcome
// after every round must not turn that noise into differences.
func TestAServerGoesOnUntilItCanTell(t *testing.T) {
	const trials, each, noise = 200, 5 * time.Second, 0.04
	cpu := (&Setup{Load: "load"}).phases()[0]
	for cost, want := range map[float64]string{0.93: Lower, 0.95: Lower, 1: Same, 1.07: Higher} {
		random := rand.New(rand.NewPCG(1, 0))
		outcomes := map[string]int{}
		for range trials {
			rounds := []round{noisyRound(random, cost, noise)}
			for !cpu.isOver(rounds, threeArms, each) {
				rounds = append(rounds, noisyRound(random, cost, noise))
			}
			if took := time.Duration(len(rounds)) * each; took > serverLimit {
				t.Fatalf("the rounds took %v, want at most %v", took, serverLimit)
			}
			outcomes[series{Together: rounds}.resultOf(threeArms, presizeArm).CPU.Outcome]++
		}
		if outcomes[want] < trials*9/10 {
			t.Errorf("a cost of %v has the outcomes %v, want %q nine times in ten", cost, outcomes, want)
		}
	}
}
