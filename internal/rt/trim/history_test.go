package trim

import "testing"

func TestOnlyARefillThatComesSoonMakesAMapReused(t *testing.T) {
	// The second of these is about to wrap around.
	for _, start := range []int64{0, (1<<(32-kindBits) - 1) * second} {
		for seconds, want := range map[int64]bool{0: true, 100: true, 3600: false} {
			h := shrunkAt(start).afterRefill(start + seconds*second)
			if h == 0 || h.isReused() != want {
				t.Errorf("after %d s, the history is %#x", seconds, h)
			}
		}
	}
}

func TestReuseNeverEnds(t *testing.T) {
	if h := shrunkAt(0).afterRefill(0).afterRefill(3600 * second); !h.isReused() {
		t.Errorf("the history is %#x", h)
	}
}
