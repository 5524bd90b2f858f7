package marking

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	m.Run()
}

func TestTheWorkersAddUpToTheShareAtAnyGOMAXPROCS(t *testing.T) {
	for procs := int64(1); procs <= 256; procs++ {
		for percent := 34; percent <= 90; percent++ {
			// Go's own count is one of these.
			for _, dedicated := range []int64{procs / 4, min((procs+2)/4, procs/3)} {
				share := float64(percent) / 100
				fraction := fractionFor(share, procs, dedicated)
				got := (float64(dedicated) + fraction*float64(procs-dedicated)) / float64(procs)
				if math.Abs(got-share) > 1e-9 || fraction > share+1e-9 {
					t.Fatalf("%d Ps, %d dedicated, %d%%: a fraction of %v gives %v",
						procs, dedicated, percent, fraction, got)
				}
			}
		}
	}
	if fraction := fractionFor(0.75, 4, 4); fraction != 0 {
		t.Errorf("with the world stopped, the fraction is %v", fraction)
	}
}

func TestACycleLikeTheLastFillsAtMostHalfOfTheBucket(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asked := float64(rapid.IntRange(26, 90).Draw(t, "percent")) / 100
		capacity := rapid.Uint64Range(1, 256).Draw(t, "procs") * 1e9
		work := rapid.Uint64Range(0, 100*capacity).Draw(t, "work")
		share := shareFor(asked, work, capacity)
		if share > asked || share < min(asked, 0.5) {
			t.Fatalf("the share is %v", share)
		}
		program := float64(work) * (1 - share) / share
		fill, half := float64(work)-program, float64(capacity)/2
		if fill > half*1.000001 || share < asked && fill < half*0.999999 {
			t.Fatalf("a share of %v fills %v of the bucket", share, fill/float64(capacity))
		}
	})
}

func TestTheRunwayFollowsWhatTheProgramAllocatesMeanwhile(t *testing.T) {
	for share, want := range map[float64]float64{0.25: 1, 0.5: 1.0 / 3, 0.75: 1.0 / 9} {
		if got := runwayFactor(share); math.Abs(got-want) > 1e-12 {
			t.Errorf("at %v the runway is %v of Go's, want %v", share, got, want)
		}
	}
}

func TestMarkingOnAnIdlePIsNotCharged(t *testing.T) {
	for _, c := range []struct {
		share      float64
		idle, want int64
	}{{0, 0, 0}, {0.75, 0, 400}, {0.75, 100, 100}, {0.75, 700, 0}, {0.5, 200, 0}} {
		if got := timeTaken(c.share, 800, c.idle); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
