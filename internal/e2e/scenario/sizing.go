package scenario

import (
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/presize-dev/presize/internal/e2e/gauge"
)

// warmUp is enough goroutines for a site to learn, or unlearn, by its probes.
const warmUp = 2000

// Steady runs 100 deep goroutines from a site, then 1,000, and then starts idle ones there.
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

// Flood sends idle goroutines from a site that deep ones keep teaching. Moves are those of
// another site afterwards, which needs the budget to be free again.
var Flood = gauge.Define("flood", func() (r struct{ Peak, Final, Moves int }) {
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
	r.Final = gauge.StackBytes()
	other := newSource()
	other.dive(warmUp, deepKiB)
	r.Moves = other.dive(1000, deepKiB)
	return r
})

// DeepCrowd has more goroutines deep at once than the budget could lease to.
var DeepCrowd = gauge.Define("deepcrowd", func() (r struct{ Peak, Moves int }) {
	debug.SetGCPercent(-1)
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	var moves atomic.Int64
	c.add(3000, func(idle func()) {
		s.start(func() { moves.Add(int64(gauge.Descend(deepKiB, idle))) })
	})
	r.Peak = gauge.StackBytes()
	close(c.leave)
	s.wg.Wait()
	r.Moves = int(moves.Load())
	return r
})

// Drain gives the stack memory after 100 deep goroutines have ended, and after two collections.
var Drain = gauge.Define("drain", func() (r struct{ Cached, Drained int }) {
	debug.SetGCPercent(-1)
	s, c := newSource(), newCrowd()
	s.dive(100, deepKiB)
	c.add(100, func(idle func()) { s.start(func() { gauge.Descend(deepKiB, idle) }) })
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

// Limit starts idle goroutines at a site that has learnt more than debug.SetMaxStack allows.
var Limit = gauge.Define("limit", func() (r struct{ BytesEach int }) {
	r.BytesEach = bytesEach(learnAboveSetMaxStack().start)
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
