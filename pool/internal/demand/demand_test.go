package demand

import (
	"math/rand/v2"
	"testing"

	"github.com/presize-dev/presize/pool/internal/arrays"
)

func TestSizesThatStraddleTwoClassesJumpToTheLargerUntilTheyFall(t *testing.T) {
	const smaller, larger arrays.Class = 15, 16
	random := rand.New(rand.NewPCG(1, 0))
	var j Jump
	for i := range 100000 {
		j.Observe([]arrays.Class{smaller, smaller, larger}[random.IntN(3)], true)
		if got := j.Class(); i > 100 && got != larger {
			t.Fatalf("after %d buffers the jump is to class %d", i, got)
		}
	}
	for range mostBelow + 1 {
		j.Observe(smaller, false)
	}
	if got := j.Class(); got != smaller {
		t.Errorf("once all are smaller, the jump is to class %d", got)
	}
}

func TestOnlyASampleRaisesTheStartButAnyFallLowersIt(t *testing.T) {
	const large arrays.Class = 14
	var s Start
	observe := func(need arrays.Class, sampled bool, want arrays.Class) {
		t.Helper()
		for range 10 * steps {
			s.Observe(need, sampled)
		}
		if got := s.Class(); got != want {
			t.Errorf("after needs of class %d, sampled=%v, the start is %d, want %d", need, sampled, got, want)
		}
	}
	observe(large, false, Usual)
	observe(large, true, large)
	observe(large-2, false, large)      // a quarter is not Oversized
	observe(arrays.Smallest, false, 11) // nor is an array under 4 KiB
	observe(arrays.Smallest, true, arrays.Smallest)
}

func TestAJumpIsFoundBySamplesAndLostByTakingAlone(t *testing.T) {
	const class arrays.Class = 16
	var j Jump
	for range 100 {
		j.Observe(class, false)
	}
	if got := j.Class(); got != 0 {
		t.Errorf("with no sample, the jump is to class %d", got)
	}
	for i := range 100 {
		j.Observe(class, i < 2)
	}
	taken := 0
	for j.Take() == class {
		taken++
	}
	if want := mostConfidence - confident + 1; taken != want {
		t.Errorf("%d buffers jumped with none coming back, want %d", taken, want)
	}
}
