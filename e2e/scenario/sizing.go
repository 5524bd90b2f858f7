package scenario

import (
	"flag"
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// warmUp is enough goroutines for a site to learn, or unlearn, by its probes.
const warmUp = 2000

// Steady runs 100 deep goroutines from a site, then 1,000, and then starts some idle ones there.
var Steady = gauge.Define("steady", func() (r struct{ FirstMoves, Moves, BytesEach int }) {
	s := newSource()
	r.FirstMoves = s.dive(100, deepKiB)
	r.Moves = s.dive(1000, deepKiB)
	r.BytesEach = bytesEach(s.start)
	return r
})

// Batch starts all of its goroutines before any has ended.
var Batch = gauge.Define("batch", func() (r struct{ Moves int }) {
	var moves atomic.Int64
	var wg sync.WaitGroup
	for range 5000 {
		wg.Go(func() { moves.Add(int64(gauge.Descend(deepKiB, nil))) })
	}
	wg.Wait()
	r.Moves = int(moves.Load())
	return r
})

// Coroutines goes deep inside iter.Pull.
var Coroutines = gauge.Define("coroutines", func() (r struct{ Moves int }) {
	for range 1000 {
		next, stop := iter.Pull(func(yield func(int) bool) { yield(gauge.Descend(deepKiB, nil)) })
		moves, _ := next()
		r.Moves += moves
		stop()
	}
	return r
})

// Timers goes deep inside time.AfterFunc.
var Timers = gauge.Define("timers", func() (r struct{ Moves int }) {
	moves := make(chan int)
	for range 1000 {
		time.AfterFunc(0, func() { moves <- gauge.Descend(deepKiB, nil) })
		r.Moves += <-moves
	}
	return r
})

// Unlearn has a site go from deep to shallow.
var Unlearn = gauge.Define("unlearn", func() (r struct{ BytesEach int }) {
	s := newSource()
	s.dive(warmUp, deepKiB)
	s.dive(warmUp, 0)
	r.BytesEach = bytesEach(s.start)
	return r
})

// Deepen has a site go from shallow to deep.
var Deepen = gauge.Define("deepen", func() (r struct{ Moves int }) {
	s := newSource()
	s.dive(warmUp, 5)
	s.dive(warmUp, deepKiB)
	r.Moves = s.dive(1000, deepKiB)
	return r
})

// TwoKinds has one deep goroutine in ten at a site.
var TwoKinds = gauge.Define("twokinds", func() (r struct{ MostMoves, BytesEach int }) {
	s := newSource()
	for round := range 1100 {
		s.dive(9, 0)
		if moves := s.dive(1, deepKiB); round >= 100 {
			r.MostMoves = max(r.MostMoves, moves)
		}
	}
	r.BytesEach = bytesEach(s.start)
	return r
})

// Flood sends idle goroutines from a site that deep ones keep teaching. It gives the most stack memory, and
// the bytes that are leased in the end. Moves are those of another site afterwards, which needs
// some of the budget to be free.
var Flood = gauge.Define("flood", func() (r struct{ Peak, Leased, Moves int }) {
	debug.SetGCPercent(-1)
	s, c := newSource(), newCrowd()
	for wave := range 12 {
		s.dive(warmUp/2, deepKiB)
		c.add(2500, s.start)
		r.Peak = max(r.Peak, gauge.StackBytes())
		if wave%3 == 2 {
			gauge.Collect(1)
		}
	}
	gauge.Collect(2)
	r.Leased = readMetrics().BudgetUsed
	// One site in 256 shares the first one's tally of idle leases, so this tries two.
	r.Moves = min(movesOnceLearnt(func(f func()) { go f() }), movesOnceLearnt(func(f func()) { go f() }))
	return r
})

func movesOnceLearnt(start func(func())) (moves int) {
	done := make(chan int)
	for i := range warmUp + 1000 {
		start(func() { done <- gauge.Descend(deepKiB, nil) })
		if n := <-done; i >= warmUp {
			moves += n
		}
	}
	return moves
}

// DeepCrowd has more goroutines deep at once than the budget can lease to. It counts those that never moved.
var DeepCrowd = gauge.Define("deepcrowd", func() (r struct{ Peak, Unmoved int }) {
	debug.SetGCPercent(-1)
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	var unmoved atomic.Int64
	for range 3000 {
		c.add(1, func(idle func()) {
			s.start(func() {
				if gauge.Descend(deepKiB, idle) == 0 {
					unmoved.Add(1)
				}
			})
		})
	}
	r.Peak = gauge.StackBytes()
	close(c.leave)
	s.wg.Wait()
	r.Unmoved = int(unmoved.Load())
	return r
})

// Lingering has goroutines use their leases and then stay, with a collection after every few. It gives the
// bytes that are leased in the end.
var Lingering = gauge.Define("lingering", func() (r struct{ Leased int }) {
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	for range 50 {
		c.add(20, func(idle func()) { s.start(func() { gauge.Descend(deepKiB, idle) }) })
		gauge.Collect(1)
	}
	r.Leased = readMetrics().BudgetUsed
	return r
})

// burstOfLeases has 500 goroutines of a site that has learnt their size go deep at once, and exit.
func burstOfLeases() {
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	for range 500 {
		c.add(1, func(idle func()) { s.start(func() { gauge.Descend(deepKiB, idle) }) })
	}
	close(c.leave)
	s.wg.Wait()
}

// Released gives the memory that the limit counts for 500 deep goroutines: after they have ended and a
// collection has run, and once the program has asked for memory to be freed.
var Released = gauge.Define("released", func() (r struct{ Kept, Freed int }) {
	poolAndThreads := func() int { return gauge.Metric("/memory/classes/os-stacks:bytes") + gauge.StackBytes() }
	burstOfLeases()
	gauge.Collect(1)
	r.Kept = poolAndThreads()
	if *waitsForRelease {
		time.Sleep(11 * time.Second)
		// The release may still be under way when the first of these returns.
		gauge.Collect(2)
	} else {
		debug.FreeOSMemory()
	}
	r.Freed = poolAndThreads()
	return r
})

// Squeezed has a burst of deep goroutines, and then makes garbage beside a live heap that nearly fills a
// memory limit. It counts the collections that this takes.
var Squeezed = gauge.Define("squeezed", func() (r struct{ Collections int }) {
	burstOfLeases()
	debug.SetMemoryLimit(100 << 20)
	live := make([]byte, 70<<20)
	gauge.Collect(2)
	before := gauge.Collections()
	for range 1 << 14 {
		garbage = make([]byte, 32<<10)
	}
	r.Collections = gauge.Collections() - before
	runtime.KeepAlive(live)
	return r
})

var waitsForRelease = flag.Bool("wait", false, "for released: wait for a later collection, and don't ask")

// Drain gives the stack memory after 25 deep goroutines have ended, and after two collections.
var Drain = gauge.Define("drain", func() (r struct{ Cached, Drained int }) {
	debug.SetGCPercent(-1)
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	c.add(25, func(idle func()) { s.start(func() { gauge.Descend(deepKiB, idle) }) })
	close(c.leave)
	s.wg.Wait()
	r.Cached = gauge.StackBytes()
	gauge.Collect(2)
	r.Drained = gauge.StackBytes()
	return r
})

// Workers swing between deep and shallow, with collections in between, and then go idle.
var Workers = gauge.Define("workers", func() (r struct{ Moves, IdleBytes int }) {
	const n = 100
	var jobs [n]chan struct{}
	moves := make(chan int)
	for i := range jobs {
		jobs[i] = make(chan struct{})
		go func() {
			for range jobs[i] {
				moves <- gauge.Descend(deepKiB, nil)
			}
		}()
	}
	for round := range 22 {
		for _, job := range jobs {
			job <- struct{}{}
			if m := <-moves; round >= 2 {
				r.Moves += m
			}
		}
		gauge.Collect(1 + round%2)
	}
	gauge.Collect(4)
	r.IdleBytes = gauge.StackBytes()
	return r
})

// Minimum gives the stack of an idle goroutine, old and new, and the moves on the way to 20 KiB.
var Minimum = gauge.Define("minimum", func() (r struct{ BytesEachOld, BytesEachNew, Moves int }) {
	s, c := newSource(), newCrowd()
	// No goroutine may end before this is measured, since each P keeps up to 63 dead ones
	// with their stacks.
	c.add(500, s.start)
	gauge.Collect(6)
	r.BytesEachOld = gauge.StackBytes() / 500
	r.BytesEachNew = bytesEach(s.start)
	r.Moves = s.dive(100, 20)
	return r
})

func learnAboveSetMaxStack() *source {
	s := newSource()
	s.dive(100, deepKiB)
	debug.SetMaxStack(20 << 10)
	return s
}

// Limit goes as deep as debug.SetMaxStack allows, at a site that has learnt more.
var Limit = gauge.Define("limit", func() (r struct{ Moves int }) {
	r.Moves = learnAboveSetMaxStack().dive(10, 10)
	return r
})

// Overflow goes deep at such a site, and so must crash.
var Overflow = gauge.Define("overflow", func() (r struct{ Moves int }) {
	r.Moves = learnAboveSetMaxStack().dive(1, deepKiB)
	return r
})

// GSize finds the size class of a g, as the largest of which each new goroutine takes one.
var GSize = gauge.Define("gsize", func() (r struct{ Bytes int }) {
	const n = 10000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	newCrowd().add(n, func(f func()) { go f() })
	runtime.ReadMemStats(&after)
	for i, class := range after.BySize {
		if class.Mallocs-before.BySize[i].Mallocs >= n*9/10 {
			r.Bytes = int(class.Size)
		}
	}
	return r
})
