package sizing

import (
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	m.Run()
}

const (
	k2 Class = iota + 1
	k4
	k8
	k16
	k32
	k64
)

// A simulation plays the hooks' part for one table.
type simulation struct {
	*Table
	random *rand.Rand
}

func newSimulation(seed uint64) simulation {
	return simulation{new(Table), rand.New(rand.NewPCG(seed, 0))}
}

// run starts a goroutine that needs a size, and returns how often it was copied.
func (s simulation) run(site Site, need Class) (copies int) {
	plan := s.Lookup(site)
	size := max(plan.Start(), k2)
	if size < need {
		copies = 1 + int(need-min(need, max(size+1, plan.Jump())))
	}
	if sample := (Sample{need, plan != 0 && plan.WantsProbe(s.random.Uint32()), copies > 0}); sample.Probe || sample.Outgrew {
		s.Learn(site, sample, k2, s.random.Uint32())
	}
	return copies
}

func siteNumber(n int) Site { return SiteOf(Mix(0x401000+uint64(n)*48, 0x480000)) }

func TestSteadyMixes(t *testing.T) {
	for _, c := range []struct {
		name        string
		needs       []Class
		start, jump Class
	}{
		{"shallow", []Class{k2}, 0, 0},
		{"deep", []Class{k64}, k64, k64},
		{"near each other", []Class{k8, k16, k32}, k32, k32},
		{"half idle", []Class{k2, k64}, 0, k64},
		{"half idle, the rest not deep", []Class{k2, k8}, 0, k8},
		{"rarely deep", append(slices.Repeat([]Class{k2}, 99), k64), 0, k64},
		{"two depths", []Class{k4, k64}, k4, k64},
	} {
		s, site := newSimulation(1), siteNumber(0)
		const goroutines = 200000
		var right, writes int
		for range goroutines {
			before := s.Lookup(site)
			s.run(site, c.needs[s.random.IntN(len(c.needs))])
			plan := s.Lookup(site)
			if plan.Start() == c.start && (plan.Jump() == c.jump || c.start == c.jump) {
				right++
			}
			if plan != before {
				writes++
			}
		}
		if right < goroutines*98/100 || writes > goroutines/2000 {
			t.Errorf("%s: the plan was right for %d of %d, and written %d times", c.name, right, goroutines, writes)
		}
	}
}

func TestASettledSiteWritesNothing(t *testing.T) {
	s, site := newSimulation(1), siteNumber(0)
	for range 100 {
		s.run(site, k32)
	}
	slot, plan := s.find(site)
	if record(&s.evidence[slot].all, k32) || plan.revised(history(s.evidence[slot].all.Load()), history(s.evidence[slot].growers.Load()), k2) != plan {
		t.Error("one more sample of the same size changed something")
	}
}

func TestAChangeIsFollowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, site := newSimulation(rapid.Uint64().Draw(t, "seed")), siteNumber(0)
		for _, need := range rapid.SliceOfN(rapid.Uint8Range(uint8(k2), uint8(LargestClass)), 1, 5).Draw(t, "phases") {
			for range 4000 {
				s.run(site, Class(need))
			}
			if start := max(s.Lookup(site).Start(), k2); start != Class(need) {
				t.Fatalf("after a phase of class %d, the start is %d", need, start)
			}
		}
	})
}

func TestAChangeIsFollowedSoon(t *testing.T) {
	const trials = 200
	total := 0
	for seed := range uint64(trials) {
		s, site := newSimulation(seed), siteNumber(0)
		for range 100 {
			s.run(site, k4)
		}
		for ; s.Lookup(site).Start() != k64; total++ {
			s.run(site, k64)
		}
	}
	if mean := total / trials; mean > 3*probeEvery {
		t.Errorf("it took %d goroutines on average", mean)
	}
}

func TestAStartWasNeededAndWastesLittle(t *testing.T) {
	class := rapid.Custom(func(t *rapid.T) Class { return Class(rapid.IntRange(1, 8).Draw(t, "class")) })
	rapid.Check(t, func(t *rapid.T) {
		needs := rapid.SliceOfN(class, 0, historyLen).Draw(t, "needs")
		var h history
		for _, need := range needs {
			h = h.with(need)
		}
		start := startClass(h, class.Draw(t, "current")-1, k2)
		if start == 0 {
			return
		}
		wasted := 0
		for _, need := range needs {
			if need == k2 || need+startSlack < start {
				wasted++
			}
		}
		if !slices.Contains(needs, start) || len(needs) < fewestForStart || wasted*4 >= len(needs) {
			t.Fatalf("the start is %d", start)
		}
	})
}

func TestHotSitesOutlastColdOnes(t *testing.T) {
	s := newSimulation(1)
	const hot, cold = 50, 100000
	copies := 0
	for i := range 5 * cold {
		s.run(siteNumber(hot+i%cold), k16)
		copies += s.run(siteNumber(i%hot), k64)
	}
	if copies > 5*cold/200 {
		t.Errorf("%d goroutines of hot sites were copied %d times", 5*cold, copies)
	}
}

func TestConcurrentLearning(t *testing.T) {
	table := new(Table)
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			s := simulation{table, rand.New(rand.NewPCG(seed, 0))}
			for i := range 100000 {
				s.run(siteNumber(i%100), k4+Class(i%5))
			}
		})
	}
	wg.Wait()
	for i := range 100 {
		if got, want := table.Lookup(siteNumber(i)).Start(), k4+Class(i%5); got != want {
			t.Errorf("site %d starts at class %d, want %d", i, got, want)
		}
	}
}

func TestKeepEndsAndRespectsTheBudget(t *testing.T) {
	for state := range 8 {
		busy, leased, tight := state&1 != 0, state&2 != 0, state&4 != 0
		for idle := uint8(1); idle <= busyPatience+1; idle++ {
			keep, charge := Keep(idle, busy, leased, tight)
			justUsed := busy && idle == 1
			if keep && (idle > busyPatience || !busy && !leased || !justUsed && (tight || !charge)) || justUsed && !keep {
				t.Errorf("Keep(%d, %v, %v, %v) = %v, %v", idle, busy, leased, tight, keep, charge)
			}
		}
	}
}

func TestClassOf(t *testing.T) {
	for size, want := range map[uint64]Class{0: 0, 2047: 0, 2048: k2, 4095: k2, 65536: k64, 1 << 50: LargestClass} {
		if got := ClassOf(size); got != want {
			t.Errorf("ClassOf(%d) = %d, want %d", size, got, want)
		}
	}
}
