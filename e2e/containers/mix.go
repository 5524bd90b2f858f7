package containers

import (
	"bytes"
	"flag"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"

	"github.com/presize-dev/presize/e2e/gauge"
)

var noisy = flag.Bool("noisy", false, "for mix: also keep maps whose memory depends on their hash seeds")

// A maker fills a container of one kind with n items.
type maker struct {
	fill    func(n int) any
	clone   func(any) any // for maps
	largest int
}

func mapMaker[V any](largest int, value V) maker {
	return maker{
		fill: func(n int) any {
			m := map[int]V{}
			for i := range n {
				m[i] = value
			}
			return m
		},
		clone:   func(m any) any { return maps.Clone(m.(map[int]V)) },
		largest: largest,
	}
}

func sliceMaker[T any](largest int, element T) maker {
	return maker{largest: largest, fill: func(n int) any {
		var s []T
		for range n {
			s = append(s, element)
		}
		return s
	}}
}

var makers = []maker{
	mapMaker(850, 1),
	mapMaker(850, [8]int{1}),
	mapMaker(400, [20]int{1}), // kept outside the table
	mapMaker(6000, "value"),
	sliceMaker(30, new(int)),
	sliceMaker(5000, point{1, 2, 3}),
	sliceMaker(5000, point{}), // looks unused however full it is
	sliceMaker(50000, byte(1)),
	{largest: 20000, fill: func(n int) any {
		// A small one gets a payload in one piece, which is more than the large ones hold.
		var s []byte
		for range n {
			s = append(s, 1)
		}
		if n < 2000 {
			s = append(s, make([]byte, 25000)...)
		}
		return s
	}},
	{largest: 8000, fill: func(n int) any {
		var b bytes.Buffer
		for range n {
			b.WriteString("0123456789")
		}
		return b.Bytes()
	}},
	{largest: 8000, fill: func(n int) any {
		var b strings.Builder
		for range n {
			b.Grow(10)
			b.WriteString("0123456789")
		}
		return b.String()
	}},
}

// sites call a maker from different lines.
var sites = []func(m *maker, n int) any{
	func(m *maker, n int) any { return m.fill(n) },
	func(m *maker, n int) any { return m.fill(n) },
	func(m *maker, n int) any { return m.fill(n) },
}

// Mix runs phases that the seed draws, and gives the live heap after each. In a phase, one
// site makes containers of one size that die young, and a few of another size that are kept.
var Mix = gauge.Define("mix", func() (liveBytes [40]int) {
	random := rand.New(rand.NewPCG(*gauge.Seed, 2))
	var survivors [][]any
	var ballast []byte
	for phase := range liveBytes {
		survivors = append(survivors, runPhase(random))
		switch random.IntN(10) {
		case 0:
			survivors[random.IntN(len(survivors))] = nil
		case 1:
			// A bound that followed the heap would be broken when this goes.
			ballast = make([]byte, 200<<20)
		case 2, 3:
			ballast = nil
		}
		liveBytes[phase] = liveHeap()
		runtime.KeepAlive(ballast)
	}
	runtime.KeepAlive(survivors)
	return liveBytes
})

func runPhase(random *rand.Rand) (survivors []any) {
	m, site := &makers[random.IntN(len(makers))], sites[random.IntN(len(sites))]
	young := m.largest/2 + random.IntN(m.largest/2)
	// What is kept is far smaller, somewhat smaller, or only just larger.
	keptSize := []int{young/16 + 2, young / 3, young + young/30}[random.IntN(3)]
	if m.clone != nil && !*noisy {
		keptSize = clearOfSplits(keptSize)
	}
	keepEvery, clones := 10+random.IntN(30), 0
	if m.clone != nil && random.IntN(2) == 0 {
		clones = 1 + random.IntN(8)
	}

	const itemsInPhase = 1_500_000
	for range min(itemsInPhase/young, 20000) * *gauge.Scale {
		size, isKept := young, random.IntN(keepEvery) == 0
		if isKept {
			size = keptSize
		}
		container := site(m, size)
		if isKept {
			survivors = append(survivors, container)
			for range clones {
				survivors = append(survivors, m.clone(container))
			}
		}
	}
	return survivors
}

// clearOfSplits raises the size of a map past any range in which some of its tables have split and
// some have not. There a map's memory depends on its random hash seed, in stock Go too, so that two
// runs of one binary differ by megabytes.
func clearOfSplits(elements int) int {
	const inFullTable = 896
	for full := 2 * inFullTable; full < 2*elements; full *= 2 {
		// A seventh of a table is four to six standard deviations of its count.
		if margin := full / 7; full-margin < elements && elements < full+margin {
			return full + margin
		}
	}
	return elements
}
