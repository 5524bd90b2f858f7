package compare

import "testing"

func TestSteadyMemoryIsTheLateMedian(t *testing.T) {
	for want, looks := range map[float64][]float64{
		7:  {7},
		3:  {9, 3},
		21: {1, 90, 90, 90, 90, 90, 90, 90, 90, 21, 20, 35},
	} {
		if got := steadyOf(looks); got != want {
			t.Errorf("%v give %v, want %v", looks, got, want)
		}
	}
}
