//go:build !pooldebug && !race

package pool_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/presize-dev/presize/pool"
	"github.com/presize-dev/presize/pool/bytebufferpool"
)

// Under the race detector, sync.Pool drops at random.

const kib, mib = 1 << 10, 1 << 20

var chunk = make([]byte, kib)

type buffer interface {
	io.Writer
	Reset()
}

// A load holds the last 256 buffers of one pool.
type load struct {
	get   func() buffer
	put   func(buffer)
	stats func() pool.Stats
	reset bool // before each Put

	held [256]buffer
	next int
}

// forEachPool runs a check on a new pool of each kind.
func forEachPool(t *testing.T, check func(*testing.T, *load)) {
	for _, reset := range []bool{false, true} {
		t.Run(fmt.Sprint("native, reset=", reset), func(t *testing.T) {
			p := new(pool.Buffers)
			check(t, &load{
				get:   func() buffer { return p.Get() },
				put:   func(b buffer) { p.Put(b.(*pool.Buffer)) },
				stats: p.Stats,
				reset: reset,
			})
		})
		t.Run(fmt.Sprint("drop-in, reset=", reset), func(t *testing.T) {
			p := new(bytebufferpool.Pool)
			check(t, &load{
				get:   func() buffer { return p.Get() },
				put:   func(b buffer) { p.Put(b.(*bytebufferpool.ByteBuffer)) },
				stats: p.Stats,
				reset: reset,
			})
		})
	}
}

func (l *load) run(n int, size func() int) {
	for range n {
		held := &l.held[l.next%len(l.held)]
		l.next++
		if *held != nil {
			if l.reset {
				(*held).Reset()
			}
			l.put(*held)
		}
		*held = l.get()
		for left := size(); left > 0; left -= kib {
			_, _ = (*held).Write(chunk[:min(left, kib)])
		}
	}
}

func memory() (s runtime.MemStats) {
	runtime.ReadMemStats(&s)
	return s
}

func liveHeap() int {
	runtime.GC()
	return int(memory().HeapAlloc)
}

func emptyHeap() int {
	runtime.GC()
	return liveHeap()
}

func TestHugeBuffersAreNotKeptForSmallWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes over 2 GiB")
	}
	forEachPool(t, func(t *testing.T, l *load) {
		before := emptyHeap()
		l.run(600, func() int { return mib })
		// The drop-in can't see how long a buffer was before its Reset, and so learns slowly.
		for i := 0; l.reset && i < 3; i++ {
			l.run(3000, func() int { return 512 })
			liveHeap()
		}
		var after int
		for range 2 {
			l.run(1000, func() int { return 512 })
			after = liveHeap()
		}
		if after-before > mib {
			t.Errorf("%d bytes are kept, with %+v", after-before, l.stats())
		}
		runtime.KeepAlive(l)
	})
}

func TestSteadyPayloadsAllocateNothing(t *testing.T) {
	for _, least := range []int{10, 1000, 20000, 100000} {
		forEachPool(t, func(t *testing.T, l *load) {
			random := rand.New(rand.NewPCG(1, 0))
			size := func() int { return least + random.IntN(least) }
			l.run(6000, size)
			before := memory()
			l.run(2000, size)
			// A mix of sizes now and then needs one more of some size than it has.
			after := memory()
			allocations, bytes := after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
			if allocations > 20 && bytes > uint64(2000*least/20) {
				t.Errorf("from %d bytes, 2,000 rounds made %d allocations of %d bytes in all, with %+v",
					least, allocations, bytes, l.stats())
			}
		})
	}
}

func TestEverLargerRepliesDoNotPileUp(t *testing.T) {
	forEachPool(t, func(t *testing.T, l *load) {
		before := emptyHeap()
		for size := 100 * kib; size < 100*mib; size += size / 3 {
			b := l.get()
			_, _ = b.Write(make([]byte, size))
			l.put(b)
		}
		if kept := liveHeap() - before; kept > mib {
			t.Errorf("%d bytes are kept", kept)
		}
		runtime.KeepAlive(l)
	})
}

func TestSizesAreLearnt(t *testing.T) {
	forEachPool(t, func(t *testing.T, l *load) {
		l.run(5000, func() int { return 6 * kib })
		if got := l.stats().StartSize; got != 8*kib {
			t.Errorf("for 6 KiB, StartSize is %d, want 8 KiB", got)
		}
		if got := l.stats().Hits; got < 4000 {
			t.Errorf("Hits is %d in 5,000 rounds, want at least 4,000", got)
		}
		// One in a hundred is large.
		l.run(20000, func() int { return []int{200, 300 * kib}[l.next%100/99] })
		if got := l.stats().StartSize; got > 512 {
			t.Errorf("for mostly 200 bytes, StartSize is %d, want at most 512", got)
		}
		if got := l.stats().JumpSize; got != 512*kib {
			t.Errorf("for now and then 300 KiB, JumpSize is %d, want 512 KiB", got)
		}
	})
}

func TestScatteredSizesHoldLittleMoreThanTheyUse(t *testing.T) {
	forEachPool(t, func(t *testing.T, l *load) {
		random, before := rand.New(rand.NewPCG(1, 0)), emptyHeap()
		var sizes [len(l.held)]int
		l.run(20000, func() int {
			sizes[l.next%len(sizes)] = int(4 * kib * math.Exp(1.5*random.NormFloat64()))
			return sizes[l.next%len(sizes)]
		})
		used := 0
		for _, size := range sizes {
			used += size
		}
		// The drop-in can't reuse an array that it outgrows, and so keeps larger ones.
		most := 4 * used
		if _, dropIn := l.held[0].(*bytebufferpool.ByteBuffer); dropIn {
			most = 7 * used
		}
		if held := liveHeap() - before; held > most {
			t.Errorf("%d bytes are held for %d", held, used)
		}
		runtime.KeepAlive(l)
	})
}

func TestGetAndPutAllocateNothing(t *testing.T) {
	var slices pool.Slices
	var objects pool.Objects[[100]int]
	for _, size := range []int{0, 1000, mib} {
		cycle := func() {
			_, loan := slices.Get(size)
			slices.Put(loan)
			objects.Put(objects.Get())
		}
		if n := testing.AllocsPerRun(1000, cycle); n != 0 {
			t.Errorf("%v allocations for %d bytes", n, size)
		}
	}
	// AllocsPerRun warms up with one more call. Each of the two small arrays may hold back 31 hits.
	const gets, heldBack = 3 * 1001, 2 * 31
	s := slices.Stats()
	if counted := s.Hits + s.Misses; counted > gets || counted < gets-heldBack {
		t.Errorf("%d Gets were counted, want %d to %d", counted, gets-heldBack, gets)
	}
	if s.Misses > 10 {
		t.Errorf("Misses is %d, want at most 10", s.Misses)
	}
}
