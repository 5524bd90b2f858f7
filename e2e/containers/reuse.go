package containers

import (
	"maps"
	"reflect"
	"runtime"
	"slices"

	"github.com/presize-dev/presize/e2e/gauge"
)

// WrongSkip gives the heap that small maps take when they follow large ones at one site, and
// then that of their clones.
var WrongSkip = gauge.Define("wrongskip", func() (r struct{ Skipped, Clones int }) {
	const small, large, clonesOfEach = 40, 600, 50
	var smalls [10]map[int]int
	clones := make([]map[int]int, 0, len(smalls)*clonesOfEach)
	start := liveHeap()
	for i := -500; i < len(smalls); i++ {
		size := large
		if i >= 0 {
			size = small
		}
		smalls[max(i, 0)] = fillMap(size).(map[int]int)
	}
	r.Skipped = liveHeap() - start

	for _, m := range smalls {
		for range clonesOfEach {
			clones = append(clones, maps.Clone(m))
		}
	}
	r.Clones = liveHeap() - start - r.Skipped
	runtime.KeepAlive(&smalls)
	runtime.KeepAlive(clones)
	return r
})

// RefilledClones gives the allocations for a clone of a map that has lost most of its elements, and for
// filling that again.
var RefilledClones = gauge.Define("refilledclones", func() (r struct{ Allocations []int }) {
	for _, peak := range []int{40, 200, 400, 600} {
		var m map[int]int
		for _, size := range append(slices.Repeat([]int{600}, 500), peak) {
			m = fillMap(size).(map[int]int)
		}
		for key := 5; key < peak; key++ {
			delete(m, key)
		}
		before := memStats().Mallocs
		refill(maps.Clone(m), peak)
		r.Allocations = append(r.Allocations, int(memStats().Mallocs-before))
	}
	return r
})

func deleteEach(m map[int]int) {
	for key := len(m) - 1; key >= 0; key-- {
		delete(m, key)
	}
}

// emptiers are the ways to make a map ready for its next use.
var emptiers = []struct {
	name  string
	empty func(map[int]int)
}{
	{"clear", func(m map[int]int) { clear(m) }},
	{"delete", deleteEach},
	{"delete, then clear", func(m map[int]int) { deleteEach(m); clear(m) }},
	{"reflect", func(m map[int]int) { reflect.ValueOf(m).Clear() }},
}

//go:noinline
func refill(m map[int]int, n int) {
	for i := range n {
		m[i] = i
	}
}

// A Reuse counts the allocations of maps in their first use, and in all later ones.
type Reuse struct {
	Emptier    string
	Elements   int
	Cold, Warm int
}

// ReusedMaps uses each of many maps for large and small loads in turn, with collections between some.
var ReusedMaps = gauge.Define("reuse", func() (reuses []Reuse) {
	for _, emptier := range emptiers {
		// One table holds the first, and four the second, whatever the hash seed. Fuller tables
		// would sometimes grow in stock Go too, for the slots that deleting leaves unusable.
		for _, elements := range []int{250, 2200} {
			r := Reuse{Emptier: emptier.name, Elements: elements}
			for i := range 100 {
				cold, warm := reuseOneMap(elements, emptier.empty, i%20 == 0)
				r.Cold, r.Warm = r.Cold+cold, r.Warm+warm
			}
			reuses = append(reuses, r)
		}
	}
	return reuses
})

func reuseOneMap(elements int, empty func(map[int]int), collect bool) (cold, warm int) {
	m := map[int]int{}
	last = m
	allocationsOf := func(load int) int {
		before := memStats().Mallocs
		refill(m, load)
		empty(m)
		return int(memStats().Mallocs - before)
	}
	cold = allocationsOf(elements)
	for _, load := range []int{5, elements, 40, elements} {
		if collect {
			runtime.GC()
		}
		warm += allocationsOf(load)
	}
	return cold, warm
}
