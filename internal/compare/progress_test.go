package compare

import (
	"slices"
	"testing"
	"time"
)

func TestTheTimeLeftIsThatOfTheWholeRun(t *testing.T) {
	r := &run{Setup: Setup{Arms: threeArms, Rounds: 10}}
	check := func(what string, phase, done int, want time.Duration) {
		t.Helper()
		if got := r.timeLeft(phase, done); got != want {
			t.Errorf("%s: %v is left, want %v", what, got, want)
		}
	}
	check("before any round", 0, 0, 0)
	r.roundTime = 3 * time.Second
	check("in the first phase", 0, 4, (6+10)*r.roundTime)
	check("in the last phase", 1, 4, 6*r.roundTime)
	r.paramsLeft = 2
	check("with two more parameters", 1, 4, (6+2*20)*r.roundTime)
	r.paramsLeft = 0
	r.Sequel = &Setup{Arms: slices.Repeat(threeArms, 2), Rounds: 7, CPUOnly: true}
	check("with a sequel of twice the arms", 1, 4, (6+2*7)*r.roundTime)
}
