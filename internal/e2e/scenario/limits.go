package scenario

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/e2e/gauge"
)

// These scenarios are loads under which a feature could do worse than stock Go.

// heapGoal reads the goal with one P. While the scavenger is releasing a huge page on another,
// Go's own goal is too high by that page.
func heapGoal() int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return gauge.Metric("/gc/heap/goal:bytes")
}

var (
	keptAwake = flag.Int("awake", 0, "for wakelimit: keep one goroutine in so many awake")
	bySurvey  = flag.Bool("survey", false, "for wakelimit: pack with no collection")
)

// WakeUnderLimit lets garbage fill the heap to its goal while 30,000 goroutines sleep, under a
// memory limit, and then wakes them all. It gives the goal before and during their sleep.
var WakeUnderLimit = gauge.Define("wakelimit", func() (r struct{ Limit, GoalAwake, GoalAsleep, Peak int }) {
	r.Limit = 200 << 20
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(int64(r.Limit))
	s := newSleepers(30000)
	gauge.Collect(3)
	r.GoalAwake = heapGoal()
	gauge.Advance(time.Second)
	for i := 0; *keptAwake > 0 && i < len(s.alarms); i += *keptAwake {
		s.wake(i, 0)
	}
	gauge.AwaitOthers()
	if *bySurvey {
		gauge.SleepFor(0)
	} else {
		gauge.Collect(2)
	}
	r.GoalAsleep = heapGoal()

	// A collection that began before the goal would leave the heap empty again.
	for gauge.Metric("/memory/classes/heap/objects:bytes") < r.GoalAsleep*9/10 {
		garbage = make([]byte, 256<<10)
	}
	s.wakeAll()
	r.Peak = gauge.MappedBytes()
	return r
})

// othersWaitsSeen is presize's count of the sudogs of other goroutines that a move has looked at.
//
//go:linkname othersWaitsSeen runtime.presizeWaitersOthersWaitsSeen
var othersWaitsSeen atomic.Int64

var queueOn = flag.String("on", "mutex", "for queue: mutex, rwmutex or waitgroup")

// Queue has 5,000 goroutines packed while they wait for one lock.
var Queue = gauge.Define("queue", func() (r struct{ Packed, OthersWaitsSeen int }) {
	var mu sync.Mutex
	var rw sync.RWMutex
	var wg sync.WaitGroup
	mu.Lock()
	rw.Lock()
	wg.Add(1)
	wait := map[string]func(){"mutex": mu.Lock, "rwmutex": rw.RLock, "waitgroup": wg.Wait}[*queueOn]
	for range 5000 {
		go wait()
	}
	gauge.AwaitOthers()
	gauge.Collect(3)
	before := othersWaitsSeen.Load()
	gauge.Advance(time.Second)
	gauge.Collect(1)
	r.OthersWaitsSeen = int(othersWaitsSeen.Load() - before)
	r.Packed = readMetrics().Packed
	return r
})

var hugeTable [1 << 17]uint32

// halveTable's range copies 512 KiB into its frame, so its goroutine goes straight to a stack of 1 MiB.
//
//go:noinline
func halveTable() {
	for i, value := range hugeTable {
		hugeTable[i] = value / 2
	}
}

// HugeFrame runs 1,000 such goroutines from one site.
var HugeFrame = gauge.Define("hugeframe", func() Metrics {
	s := newSource()
	for range 1000 {
		s.start(halveTable)
		s.wg.Wait()
	}
	return readMetrics()
})

// TraceAllocations starts a trace of allocations after goroutines have slept. If GODEBUG
// didn't ask for that from the start, the program does so itself.
var TraceAllocations = gauge.Define("allocfree", func() Metrics {
	s := newSleepers(100)
	sleepFor(time.Second)
	m := readMetrics()
	must(0, os.Setenv("GODEBUG", "traceallocfree=1"))
	must(0, trace.Start(io.Discard))
	s.wakeAll()
	trace.Stop()
	return m
})

// Leaks has 1,000 goroutines leak, and be seen by a leak profile before they are packed. Then it
// takes many more profiles while collections run, and counts those that fail to show all that they found alike.
var Leaks = gauge.Define("leaks", func() (r struct{ Packed, WrongProfiles int }) {
	for range 1000 {
		go func() { <-make(chan int) }()
	}
	gauge.AwaitOthers()
	profile := pprof.Lookup("goroutineleak")
	must(0, profile.WriteTo(io.Discard, 0))
	sleepFor(time.Second)
	r.Packed = readMetrics().Packed

	runtime.GOMAXPROCS(2)
	go func() {
		for {
			runtime.GC()
		}
	}()
	for range 50 {
		var text strings.Builder
		must(0, profile.WriteTo(&text, 1))
		// Go doesn't promise to find every leak, since a stale pointer can keep a channel alive.
		var found, alike int
		_, err := fmt.Sscanf(text.String(), "goroutineleak profile: total %d\n%d @", &found, &alike)
		if err != nil || alike != found {
			r.WrongProfiles++
		}
	}
	return r
})

// waveOfStacks has some goroutines use kib KiB of stack each at once, and exit.
func waveOfStacks(goroutines, kib int) {
	gate := make(chan struct{})
	for range goroutines {
		go gauge.Descend(kib, func() { <-gate })
	}
	gauge.AwaitOthers()
	close(gate)
	gauge.AwaitOthers()
}

// burstOfStacks is a wave of 1,000 stacks of 64 KiB.
func burstOfStacks() { waveOfStacks(1000, 40) }

// StacksThenHeap needs 64 MiB for stacks and as much for the heap, in turn, with no collection
// between. It gives the memory that the limit counts at each step.
var StacksThenHeap = gauge.Define("stacksthenheap", func() (r struct{ Stacks, Heap, Again, Freed int }) {
	debug.SetGCPercent(-1)
	burstOfStacks()
	r.Stacks = gauge.StackBytes()
	var blocks [][]byte
	for range 256 {
		blocks = append(blocks, make([]byte, 256<<10))
	}
	r.Heap = gauge.MappedBytes()
	burstOfStacks()
	r.Again = gauge.MappedBytes()
	runtime.KeepAlive(blocks)
	debug.FreeOSMemory()
	burstOfStacks()
	gauge.Collect(1)
	debug.FreeOSMemory()
	r.Freed = gauge.MappedBytes()
	return r
})

// DeepInTurn has one goroutine at a time grow through every size up to 16 MiB, with no collection.
// It counts the goroutines after the first two that left memory released.
var DeepInTurn = gauge.Define("deepinturn", func() (r struct{ Releasing int }) {
	debug.SetGCPercent(-1)
	released := func() int { return gauge.Metric("/memory/classes/heap/released:bytes") }
	for round := range 10 {
		var deep sync.WaitGroup
		before, atBottom := released(), 0
		deep.Go(func() { gauge.Descend(12<<10, func() { atBottom = released() }) })
		deep.Wait()
		gauge.AwaitOthers()
		if round >= 2 && max(atBottom, released())-min(before, atBottom) > 1<<20 {
			r.Releasing++
		}
	}
	return r
})

// SizesInTurn needs 64 MiB of stacks at a time, in eight sizes in turn, twice over and with no
// collection. It gives the most memory that the limit counted, and the addresses that were taken.
var SizesInTurn = gauge.Define("sizesinturn", sizesInTurn)

func sizesInTurn() (r struct{ Peak, Addresses int }) {
	debug.SetGCPercent(-1)
	for turn := range 16 {
		kib := 128 << (turn % 8)
		gate := make(chan struct{})
		for range 64 << 10 / kib {
			go gauge.Descend(kib*3/4, func() { <-gate })
			gauge.AwaitOthers()
		}
		r.Peak = max(r.Peak, gauge.MappedBytes())
		close(gate)
		gauge.AwaitOthers()
	}
	r.Addresses = gauge.Metric("/memory/classes/total:bytes")
	return r
}

// SmallSizesInTurn needs 400 MiB of stacks at a time, in four sizes that presize may choose, with no
// collection. It gives the addresses that were taken.
var SmallSizesInTurn = gauge.Define("smallsizesinturn", func() (r struct{ Addresses int }) {
	debug.SetGCPercent(-1)
	for kib := 32; kib <= 256; kib *= 2 {
		waveOfStacks(400<<10/kib, kib*3/4)
	}
	r.Addresses = gauge.Metric("/memory/classes/total:bytes")
	return r
})

// LargeAfterStacks gives the memory that the limit counts after 64 MiB of stacks have exited, and
// then once one object of that size has been allocated.
var LargeAfterStacks = gauge.Define("largeafterstacks", func() (r struct{ Before, After int }) {
	debug.SetGCPercent(-1)
	burstOfStacks()
	r.Before = gauge.MappedBytes()
	garbage = make([]byte, 64<<20)
	r.After = gauge.MappedBytes()
	return r
})

// SmallAfterDeep gives the most bytes that one allocation of 128 KiB released, once a stack of 64 MiB has been freed.
var SmallAfterDeep = gauge.Define("smallafterdeep", func() (r struct{ MostReleased int }) {
	debug.SetGCPercent(-1)
	go gauge.Descend(48<<10, nil)
	gauge.AwaitOthers()
	blocks := make([][]byte, 1024)
	for i := range blocks {
		before := gauge.MappedBytes()
		blocks[i] = make([]byte, 128<<10)
		r.MostReleased = max(r.MostReleased, before+len(blocks[i])-gauge.MappedBytes())
	}
	return r
})

// NeverCollected has a burst under a GOGC so high that stock Go never collects, and goes quiet.
var NeverCollected = gauge.Define("nevercollected", func() TrimResult {
	debug.SetGCPercent(10000)
	return quietAfterBurst()
})
