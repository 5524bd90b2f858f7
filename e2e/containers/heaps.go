package containers

import (
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/presize-dev/presize/e2e/gauge"
)

// A Heap is the bytes that are live when one site has made containers of some sizes.
type Heap struct {
	Sizes string
	Bytes int
}

// Heaps teaches a site its usual size, and then gives it others.
var Heaps = gauge.Define("heaps", func() []Heap {
	return append(heapsOf("slices", fillSlice, 3000), heapsOf("maps", fillMap, 600)...)
})

func heapsOf(kind string, fill func(int) any, mean int) (heaps []Heap) {
	const tiny = 15
	random := rand.New(rand.NewPCG(1, 0))
	usual := func() int { return mean*3/4 + random.IntN(mean/2) }
	oneIn := func(n, rare, common int) int { return []int{common, rare}[random.IntN(n)/(n-1)] }
	for _, d := range []struct {
		name string
		kept int
		size func() int
	}{
		{"usual", 3000, usual},
		{"uniform", 3000, func() int { return random.IntN(2 * mean) }},
		{"log-normal", 3000, func() int { return int(float64(mean) / 2 * math.Exp(random.NormFloat64())) }},
		{"bimodal", 1000, func() int { return oneIn(2, mean, tiny) }},
		{"1% huge", 20000, func() int { return oneIn(100, mean, tiny) }},
		{"tenfold", 200, func() int { return 10 * usual() }},
		{"a tenth", 10000, func() int { return usual() / 10 }},
		{"tiny", 20000, func() int { return tiny }},
		{"a million tiny", 1000000, func() int { return 9 }},
	} {
		containers := make([]any, d.kept)
		before := liveHeap()
		// One call does both, since a site takes in its callers.
		for i := -200; i < d.kept; i++ {
			size := d.size
			if i < 0 {
				size = usual
			}
			containers[max(i, 0)] = fill(size())
		}
		heaps = append(heaps, Heap{kind + ", " + d.name, liveHeap() - before})
		runtime.KeepAlive(containers)
	}
	return heaps
}
