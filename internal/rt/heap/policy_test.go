package heap

import (
	"math/rand/v2"
	"testing"
)

const (
	mib         = 1 << 20
	millisecond = second / 1000
	most        = 32 * mib
	live        = 1 * mib
	stockGoal   = 4 * mib
)

// A simulation is a program with a small live heap, whose collections cost a millisecond.
type simulation struct {
	policy policy
	random *rand.Rand
	stalls float64 // the share of collections that lose their CPU for 20 ms
}

func newSimulation(seed uint64) *simulation {
	return &simulation{random: rand.New(rand.NewPCG(seed, 0))}
}

func (s *simulation) headroom() uint64 {
	return max(stockGoal-live, s.policy.headroom)
}

// run allocates at a rate, in MiB a second, for a time. It returns the headroom of each cycle.
func (s *simulation) run(rate, nanos float64) (headrooms []uint64) {
	noisy := func(value float64) float64 { return value * (0.7 + 0.6*s.random.Float64()) }
	for nanos > 0 {
		bytesEachNano := noisy(rate) * mib / second
		length := float64(s.headroom()) / bytesEachNano
		if s.headroom() > stockGoal-live {
			length = min(length, float64(s.policy.lifetime()))
		}
		latest := cycle{cost: noisy(millisecond), length: length, allocated: length * bytesEachNano}
		if s.stalls > 0 && s.random.Float64() < s.stalls {
			latest.cost += 20 * millisecond
		}
		s.policy = s.policy.after(latest, most)
		headrooms = append(headrooms, s.headroom())
		nanos -= length
	}
	return headrooms
}

// turns counts the times that the headroom starts to move the other way.
func turns(headrooms []uint64) (n int) {
	rising := true
	for i := 1; i < len(headrooms); i++ {
		if headrooms[i] != headrooms[i-1] && headrooms[i] > headrooms[i-1] != rising {
			rising = !rising
			n++
		}
	}
	return n
}

func forEachSeed(check func(*simulation)) {
	for seed := range uint64(50) {
		check(newSimulation(seed))
	}
}

func TestASteadyLoadConvergesOnWhatPays(t *testing.T) {
	for _, rate := range []float64{100, 200, 400, 5000} {
		forEachSeed(func(s *simulation) {
			headrooms := s.run(rate, 30*second)
			pays := min(rate*mib*millisecond/second/targetShare, most)
			if got := float64(s.headroom()); got < pays*0.75 || got > pays*1.6 {
				t.Errorf("at %v MiB/s the headroom is %.1f MiB, and %.1f pays", rate, got/mib, pays/mib)
			}
			if n := turns(headrooms); n > 2 {
				t.Errorf("at %v MiB/s the headroom turned %d times in %d cycles", rate, n, len(headrooms))
			}
		})
	}
}

// On a CPU that is shared or throttled, a few collections seem to take most of the time.
func TestStallsDoNotSwingTheHeadroom(t *testing.T) {
	forEachSeed(func(s *simulation) {
		s.stalls = 0.1
		s.run(75, 10*second)
		headrooms := s.run(75, 60*second)
		if n := turns(headrooms); n > 10 {
			t.Errorf("the headroom turned %d times in %d cycles", n, len(headrooms))
		}
	})
}

func TestHeadroomIsTakenAtOnce(t *testing.T) {
	forEachSeed(func(s *simulation) {
		if first := s.run(2000, millisecond)[0]; first != most {
			t.Errorf("after one cycle the headroom is %d", first)
		}
	})
}

func TestAQuietLoadGetsNone(t *testing.T) {
	forEachSeed(func(s *simulation) {
		for _, headroom := range s.run(20, 60*second) {
			if headroom != stockGoal-live {
				t.Fatalf("the headroom is %d", headroom)
			}
		}
	})
}

func TestBurstsTakeHeadroomAndGiveItBack(t *testing.T) {
	forEachSeed(func(s *simulation) {
		for range 5 {
			s.run(2000, second/4)
			if got := s.headroom(); got < most*3/4 {
				t.Errorf("a quarter of a second into a burst, the headroom is %d", got)
			}
			s.run(0.01, 3*second)
			if got := s.headroom(); got != stockGoal-live {
				t.Errorf("three seconds after a burst, the headroom is %d", got)
			}
		}
	})
}

func TestTheHeadroomFollowsAGradualChange(t *testing.T) {
	for _, c := range []struct{ first, factor float64 }{{50, 1.2}, {750, 1 / 1.2}} {
		forEachSeed(func(s *simulation) {
			var headrooms []uint64
			for step, rate := 0, c.first; step < 15; step, rate = step+1, rate*c.factor {
				s.run(rate, second)
				headrooms = append(headrooms, s.headroom())
			}
			rose := headrooms[len(headrooms)-1] > 4*headrooms[0]
			fell := headrooms[0] > 4*headrooms[len(headrooms)-1]
			if rose != (c.factor > 1) || fell != (c.factor < 1) || turns(headrooms) > 3 {
				t.Errorf("as the rate changes by %.2f a second, the headroom is %v", c.factor, headrooms)
			}
		})
	}
}
