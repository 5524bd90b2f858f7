package trim

import "testing"

func TestWhatMakesAMapReused(t *testing.T) {
	const depth = 10
	// The second of these is about to wrap around.
	for _, start := range []int64{0, (1<<(32-secondShift) - 1) * second} {
		for _, c := range []struct {
			name          string
			seconds       int64
			before, after uint64
			want          bool
		}{
			{"a refill", 5, 1000, 60_000, true},
			{"a refill after a clear", 5, 0, 60_000, true},
			{"one much later", 3600, 1000, 60_000, false},
			{"churn", 5, 60_000, 80_000, false},
		} {
			h := shrunkAt(start, c.before).afterGrowth(start+c.seconds*second, depth, c.after)
			if h == 0 || h.isReused(depth) != c.want {
				t.Errorf("after %s, the history is %#x", c.name, h)
			}
		}
	}
}

func TestOnlyAMuchLargerPeakEndsReuse(t *testing.T) {
	h := shrunkAt(0, 0).afterGrowth(0, 5, 10_000)
	if !h.isReused(6) || h.isReused(7) {
		t.Errorf("the history is %#x", h)
	}
}
