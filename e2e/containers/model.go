package containers

import (
	"bytes"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/presize-dev/presize/e2e/gauge"
)

// Model runs seeded random operations against models that never grow. Sizes
// hold steady for a while, so that sites learn and skip, and then change. It panics at a difference.
var Model = gauge.Define("model", func() (agreed bool) {
	var wg sync.WaitGroup
	for seed := range uint64(3) {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(seed, 1))
			for _, n := range []int{600, 20, 2500, 300, 100} {
				for round := range 25 {
					checkMap(random, n, func(i int) int { return i })
					checkMap(random, n, strconv.Itoa)
					checkMap(random, n, func(i int) [20]int { return [20]int{19: i} }) // kept outside the table
					// Now and then one is far smaller, and so has skipped wrongly.
					checkMap(random, []int{n, n, n, n/10 + 10}[round%4], func(i int) uint64 { return uint64(i) })
					checkNaNs(n)
					checkSlices(random, n)
					if round%8 == 0 {
						runtime.GC()
					}
				}
			}
		})
	}
	wg.Wait()
	return true
})

func check(holds bool, what string) {
	if !holds {
		log.Panic(what)
	}
}

// A mapModel holds the keys of 0 to n-1. A value of zero is none.
type mapModel[K comparable] struct {
	m       map[K]*int
	key     func(int) K
	values  []int
	deleted []bool // since the iteration began
	next    int
}

func (c *mapModel[K]) put(i int) {
	value := i + 1
	c.m[c.key(i)], c.values[i] = &value, value
}

// step adds the next key, and may do more.
func (c *mapModel[K]) step(random *rand.Rand) {
	c.put(c.next)
	c.next++
	switch i := random.IntN(c.next); random.IntN(40) {
	case 0:
		delete(c.m, c.key(i))
		c.values[i], c.deleted[i] = 0, true
	case 1:
		value := i + 1
		reflect.ValueOf(c.m).SetMapIndex(reflect.ValueOf(c.key(i)), reflect.ValueOf(&value))
		c.values[i] = value
	}
}

func (c *mapModel[K]) verify(m map[K]*int) {
	present := 0
	for i, want := range c.values {
		got, ok := m[c.key(i)]
		check(ok == (want != 0), "a lookup has the wrong presence")
		if ok {
			check(*got == want, "a lookup has the wrong value")
			present++
		}
	}
	check(len(m) == present && len(reflect.ValueOf(m).MapKeys()) == present, "a map's length is wrong")
}

// checkMap grows a map under an iterator, which starts at a random size.
func checkMap[K comparable](random *rand.Rand, n int, key func(int) K) {
	c := mapModel[K]{m: map[K]*int{}, key: key, values: make([]int, n), deleted: make([]bool, n)}
	for start := 1 + random.IntN(1+random.IntN(n))/4; c.next < start; {
		c.step(random)
	}
	before, seen := slices.Clone(c.values), make([]bool, n)
	clear(c.deleted)
	for k, value := range c.m {
		i := *value - 1
		check(k == key(i) && c.values[i] != 0, "iteration gave a deleted entry")
		check(!seen[i] || c.deleted[i], "iteration gave an entry twice")
		seen[i] = true
		for more := random.IntN(n / 4); more > 0 && c.next < n; more-- {
			c.step(random)
		}
	}
	for i := range seen {
		check(seen[i] || before[i] == 0 || c.deleted[i], "iteration missed an entry")
	}
	for c.next < n {
		c.step(random)
	}
	c.verify(c.m)
	clone := maps.Clone(c.m)
	for range c.m {
		// Clearing must end an iteration.
		check(len(c.m) > 0, "iteration went on after a clear")
		clear(c.m)
	}
	c.verify(clone)
	clear(c.values)
	c.put(random.IntN(n))
	c.verify(c.m)
}

func checkNaNs(n int) {
	m, sum := map[float64]int{}, 0
	for i := range n {
		m[math.NaN()] = i + 1
	}
	for _, value := range maps.Clone(m) {
		sum += value
	}
	check(len(m) == n && sum == n*(n+1)/2, "NaN keys were lost")
}

func checkSlices(random *rand.Rand, n int) {
	want := make([]byte, n+8)
	for i := range want {
		want[i] = byte(1 + random.IntN(255))
	}
	var (
		text     []byte
		pointers []*byte
		buffer   bytes.Buffer
		builder  strings.Builder
	)
	for len(text) < n {
		piece := want[len(text):][:1+random.IntN(8)]
		full, old := len(text)+len(piece) > cap(text), text
		switch random.IntN(8) {
		case 0:
			text = slices.Grow(text, len(piece))
			buffer.Grow(len(piece))
			builder.Grow(len(piece))
		case 1:
			reflect.ValueOf(&text).Elem().Grow(len(piece))
		}
		text = append(text, piece...)
		if len(old) > 0 {
			moved := &old[0] != &text[0]
			check(moved == full, "an append moved a slice that had capacity, or didn't move a full one")
		}
		if full {
			spare := text[len(text):cap(text)]
			check(len(bytes.Trim(spare, "\x00")) == 0, "spare capacity is not zero")
		}
		for _, b := range piece {
			pointers = append(pointers, &b)
		}
		buffer.Write(piece)
		builder.Write(piece)
	}
	want = want[:len(text)]
	check(bytes.Equal(text, want), "a slice lost bytes")
	check(bytes.Equal(buffer.Bytes(), want), "a bytes.Buffer lost bytes")
	check(builder.String() == string(want), "a strings.Builder lost bytes")
	check(slices.EqualFunc(pointers, want, func(p *byte, b byte) bool { return *p == b }), "pointers were lost")
}
