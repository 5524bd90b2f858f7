package stacks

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
	k2 class = iota + 1
	k4
	k8
	k16
	k32
	k64
)

// A simulation plays the hooks' part for one table.
type simulation struct {
	*table
	random *rand.Rand
}

func newSimulation(seed uint64) simulation {
	return simulation{new(table), rand.New(rand.NewPCG(seed, 0))}
}

// run starts a goroutine that needs a size, and returns how often it was copied.
func (s simulation) run(at site, need class) (copies int) {
	p := s.lookup(at)
	size := max(p.start(), k2)
	if size < need {
		copies = 1 + int(need-min(need, max(size+1, p.jump())))
	}
	seen := sample{need: need, probe: p != 0 && p.wantsProbe(s.random.Uint32()), outgrew: copies > 0}
	if seen.probe || seen.outgrew {
		s.learn(at, seen, k2, s.random.Uint32())
	}
	return copies
}

func siteNumber(n int) site { return siteFor((0x401000+uint64(n)*48)<<13 + 0x480000) }

func TestSteadyMixes(t *testing.T) {
	for _, c := range []struct {
		name        string
		needs       []class
		start, jump class
	}{
		{"shallow", []class{k2}, 0, 0},
		{"deep", []class{k64}, k64, k64},
		{"near each other", []class{k8, k16, k32}, k32, k32},
		{"half idle", []class{k2, k64}, 0, k64},
		{"half idle, the rest not deep", []class{k2, k8}, 0, k8},
		{"rarely deep", append(slices.Repeat([]class{k2}, 99), k64), 0, k64},
		{"two depths", []class{k4, k64}, k4, k64},
	} {
		s, at := newSimulation(1), siteNumber(0)
		const goroutines = 200000
		var right, writes int
		for range goroutines {
			before := s.lookup(at)
			s.run(at, c.needs[s.random.IntN(len(c.needs))])
			p := s.lookup(at)
			if p.start() == c.start && (p.jump() == c.jump || c.start == c.jump) {
				right++
			}
			if p != before {
				writes++
			}
		}
		if right < goroutines*98/100 || writes > goroutines/2000 {
			t.Errorf("%s: the plan was right for %d of %d, and written %d times", c.name, right, goroutines, writes)
		}
	}
}

func TestAStableSiteWritesNothing(t *testing.T) {
	s, at := newSimulation(1), siteNumber(0)
	for range 100 {
		s.run(at, k32)
	}
	entry, p := s.find(at)
	e := &s.evidence[entry]
	if addTo(&e.probes, k32) {
		t.Error("one more sample of the same size changed the history")
	}
	if revised := p.revised(history(e.probes.Load()), history(e.growers.Load()), k2); revised != p {
		t.Errorf("the plan went from %#x to %#x", p, revised)
	}
}

// The first goroutine to give a sample is the first to touch the table's pages, and so is
// likely to be descheduled just after it has looked for its site.
func TestALateAdmissionForgetsNothing(t *testing.T) {
	s, at := newSimulation(1), siteNumber(0)
	free, _ := s.find(at)
	for range 100 {
		s.run(at, k64)
	}
	s.admit(at, free, 0)
	s.run(at, k64)
	if start := s.lookup(at).start(); start != k64 {
		t.Errorf("the start is class %d, want %d", start, k64)
	}
}

func TestAChangeIsFollowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, at := newSimulation(rapid.Uint64().Draw(t, "seed")), siteNumber(0)
		phases := rapid.SliceOfN(rapid.Uint8Range(uint8(k2), uint8(largestClass)), 1, 5).Draw(t, "phases")
		for _, need := range phases {
			for range 4000 {
				s.run(at, class(need))
			}
			if start := max(s.lookup(at).start(), k2); start != class(need) {
				t.Fatalf("after a phase of class %d, the start is %d", need, start)
			}
		}
	})
}

func TestAChangeIsFollowedSoon(t *testing.T) {
	const trials = 200
	total := 0
	for seed := range uint64(trials) {
		s, at := newSimulation(seed), siteNumber(0)
		for range 100 {
			s.run(at, k4)
		}
		for ; s.lookup(at).start() != k64; total++ {
			s.run(at, k64)
		}
	}
	if mean := total / trials; mean > 3*probeEvery {
		t.Errorf("it took %d goroutines on average", mean)
	}
}

func TestAStartWasNeededAndWastesLittle(t *testing.T) {
	anyClass := rapid.Custom(func(t *rapid.T) class { return class(rapid.IntRange(1, 8).Draw(t, "class")) })
	rapid.Check(t, func(t *rapid.T) {
		needs := rapid.SliceOfN(anyClass, 0, historyLen).Draw(t, "needs")
		var h history
		for _, need := range needs {
			h = h.with(need)
		}
		start := startClass(h, anyClass.Draw(t, "current")-1, k2)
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
	shared := new(table)
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			s := simulation{shared, rand.New(rand.NewPCG(seed, 0))}
			for i := range 100000 {
				s.run(siteNumber(i%100), k4+class(i%5))
			}
		})
	}
	wg.Wait()
	for i := range 100 {
		if got, want := shared.lookup(siteNumber(i)).start(), k4+class(i%5); got != want {
			t.Errorf("site %d starts at class %d, want %d", i, got, want)
		}
	}
}

func TestClassOf(t *testing.T) {
	for size, want := range map[uint64]class{0: 0, 2047: 0, 2048: k2, 4095: k2, 65536: k64, 1 << 50: largestClass} {
		if got := classOf(size); got != want {
			t.Errorf("classOf(%d) = %d, want %d", size, got, want)
		}
	}
}
