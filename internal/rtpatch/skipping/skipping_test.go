package skipping

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"
)

// A site simulates containers that grow one element at a time.
type site struct {
	*Table
	random *rand.Rand
	id     uint64
	unit   uintptr
	step   func(uintptr) uintptr

	allocated, kept           float64
	stockAllocated, stockKept float64
	largestSkip               uintptr // in bytes
	furthest                  float64 // times the stock size, beyond smallSkip
}

func doubling(size uintptr) uintptr { return 2 * size }

// slowing is near enough to append, with its rounding.
func slowing(size uintptr) uintptr { return min(2*size, size*4/3+192) }

func newSite(seed uint64, unit uintptr, step func(uintptr) uintptr) *site {
	random := rand.New(rand.NewPCG(seed, 0))
	return &site{Table: new(Table), random: random, id: random.Uint64(), unit: unit, step: step}
}

func (s *site) fill(n int) (size uintptr) {
	for size = 1; size < uintptr(n); s.stockAllocated += float64(size) {
		size = s.step(size)
	}
	s.stockKept += float64(size)

	var probe Probe
	for size = 1; size < uintptr(n); s.allocated += float64(size) {
		stock := s.step(size)
		if size, probe = s.Outgrew(probe, size, size+1, stock); probe == 0 {
			size, probe = s.Next(s.id, stock, s.unit, s.random.Uint32())
		}
		s.Got(probe, size)
		if size > stock && size*s.unit > smallSkip {
			s.largestSkip, s.furthest = max(s.largestSkip, size*s.unit), max(s.furthest, float64(size)/float64(stock))
		}
	}
	s.kept += float64(size)
	return size
}

func (s *site) run(containers int, size func() int) (allocated, kept float64) {
	s.allocated, s.kept, s.stockAllocated, s.stockKept = 0, 0, 0, 0
	for range containers {
		s.fill(size())
	}
	return s.allocated / s.stockAllocated, s.kept / s.stockKept
}

func always(n int) func() int { return func() int { return n } }

func TestSteadySizesTakeLessThanStock(t *testing.T) {
	for n := 100; n < 100000; n += n / 3 {
		s := newSite(uint64(n), 24, slowing)
		if allocated, kept := s.run(300, always(n)); kept > 1 || allocated > 0.62 {
			t.Errorf("%d elements: %.2f of stock's bytes, keeping %.2f", n, allocated, kept)
		}
	}
}

func TestASteadySizeIsTrimmedAndGrowsBack(t *testing.T) {
	s := newSite(1, 8, doubling)
	for _, n := range []int{300, 400, 512} {
		s.run(1000, always(n))
		if allocated, kept := s.run(1000, always(n)); kept*512 > float64(n)*1.15 || allocated > 0.6 {
			t.Errorf("%d elements keep %.0f, with %.2f of stock's bytes", n, kept*512, allocated)
		}
	}
}

func TestVaryingSizesKeepLittleMoreThanStock(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) float64{
		"a quarter":  func(r *rand.Rand) float64 { return 0.75 + r.Float64()/2 },
		"uniform":    func(r *rand.Rand) float64 { return 2 * r.Float64() },
		"narrow log": func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64() / 2) },
		"log-normal": func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64()) / 2 },
		"bimodal":    func(r *rand.Rand) float64 { return []float64{0.02, 1}[r.IntN(2)] },
		"near modes": func(r *rand.Rand) float64 { return []float64{0.5, 1, 1, 1, 1}[r.IntN(5)] },
		"1% huge":    func(r *rand.Rand) float64 { return []float64{0.01, 1}[r.IntN(100)/99] },
	} {
		var worst, bytes, runs float64
		for usual := 40.0; usual < 40000; usual *= 1.23 {
			for _, step := range []func(uintptr) uintptr{doubling, slowing} {
				s := newSite(uint64(usual), 24, step)
				allocated, kept := s.run(3000, func() int { return 1 + int(usual*draw(s.random)) })
				if kept > 1.15 || allocated > 1.02 {
					t.Errorf("%s around %.0f: %.2f of stock's bytes, keeping %.2f", name, usual, allocated, kept)
				}
				worst, bytes, runs = max(worst, kept), bytes+allocated, runs+1
			}
		}
		t.Logf("%-10s allocates %.2f of stock's bytes, and keeps at most %.3f", name, bytes/runs, worst)
	}
}

func TestAFallIsSoonUnlearntAndARiseLearntAgain(t *testing.T) {
	const large, sites = 30000, 40
	// The plan for a stop and the plan from there each wait for a probe of their own.
	// A slight fall takes several to show.
	for small, most := range map[int]int{3: 2, 100: 200 + 50, large / 10: 2 * 50, large * 2 / 3: 5 * 50} {
		for seed := range uint64(sites) {
			oversized := 0
			s := newSite(seed, 24, slowing)
			stock := s.fill(small)
			// While sizes vary, plans are made for every size on the way.
			s.run(1000, func() int { return []int{s.random.IntN(50), large}[s.random.IntN(2)] })
			s.run(1000, always(large))
			for range 2000 {
				if size := s.fill(small); size > stock && size*s.unit > smallSkip {
					oversized++
				}
			}
			if oversized > most {
				t.Errorf("after a fall to %d elements, %d containers were too large", small, oversized)
			}
			s.run(2000, always(large))
			if allocated, _ := s.run(300, always(large)); allocated > 0.5 {
				t.Errorf("back from %d elements, it allocates %.2f of stock's bytes", small, allocated)
			}
		}
	}
}

// Sites that share a table oust and race each other, and must stay in bounds.
func TestSkipsAreBounded(t *testing.T) {
	table := new(Table)
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			s := newSite(seed, 0, slowing)
			s.Table = table
			for range 3000 {
				s.id, s.unit = s.random.Uint64(), 1<<s.random.IntN(18)
				s.run(12, always(1<<s.random.IntN(22)/int(s.unit)*8))
			}
			if s.largestSkip > LargestSkip || s.largestSkip < LargestSkip/2 || s.furthest > reach {
				t.Errorf("skips went to %d bytes, and to %.0f times the stock size", s.largestSkip, s.furthest)
			}
		})
	}
	wg.Wait()
}

func TestFollowed(t *testing.T) {
	var f Followed
	f.Put(1000, 1)
	f.Put(2000, 2)
	f.Keep(func(key uintptr) bool { return key == 2000 })
	if f.Take(1000) != 0 || f.Take(2000) != 2 || f.Take(2000) != 0 {
		t.Error("a dead or taken probe is still followed, or a live one is not")
	}
}
