package trim

import "testing"

func TestOnlyARefillThatComesSoonMakesAMapReused(t *testing.T) {
	const depth = 10
	// The second of these is about to wrap around.
	for _, start := range []int64{0, (1<<(32-kindBits) - 1) * second} {
		for seconds, want := range map[int64]bool{0: true, 100: true, 3600: false} {
			h := shrunkAt(start).afterRefill(start+seconds*second, depth)
			if h == 0 || h.isReused(depth) != want {
				t.Errorf("after %d s, the history is %#x", seconds, h)
			}
		}
	}
}

func TestOnlyAMuchLargerPeakEndsReuse(t *testing.T) {
	h := shrunkAt(0).afterRefill(0, 5)
	if !h.isReused(6) || h.isReused(7) {
		t.Errorf("the history is %#x", h)
	}
}
