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

	"github.com/presize-dev/presize/e2e/gauge"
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

// NeverCollected has a burst under a GOGC so high that stock Go never collects, and goes quiet.
var NeverCollected = gauge.Define("nevercollected", func() TrimResult {
	debug.SetGCPercent(10000)
	return quietAfterBurst()
})
