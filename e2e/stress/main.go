// Stress mixes all that can happen to a stack, by a seed, and fails if a frame's
// contents change or a lease is left over.
package main

import (
	"flag"
	"fmt"
	"io"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

var (
	seed   = gauge.Seed
	rounds = flag.Int("rounds", 200, "")
)

func leased() int { return gauge.Metric("/presize/budget/used:bytes") }

func main() {
	flag.Parse()
	must(pprof.StartCPUProfile(io.Discard))
	random := rand.New(rand.NewPCG(*seed, 0))

	var workers sync.WaitGroup
	jobs := make(chan job)
	for range 8 {
		workers.Go(func() {
			for j := range jobs {
				j.run()
			}
		})
	}

	sleepers := startSleepers()
	mostLeased := 0
	usual := [3]int{}
	for round := range *rounds {
		if round%20 == 0 {
			usual = [3]int{random.IntN(20), random.IntN(200), random.IntN(1500)}
		}
		var wg sync.WaitGroup
		for range 40 {
			next := func(depth int) job {
				if random.IntN(20) == 0 {
					depth = random.IntN(3000)
				}
				return job{depth, random.Uint64()}
			}
			wg.Go(next(usual[0]).runAndEnd)
			wg.Go(next(usual[1]).runAndEnd)
			wg.Go(next(usual[2]).runAndEnd)
			wg.Go(next(usual[random.IntN(3)]).runAndEnd)
			jobs <- next(usual[random.IntN(3)])
		}
		sleepers.wakeSome(random)
		disturb(random)
		mostLeased = max(mostLeased, leased())
		wg.Wait()
	}
	sleepers.stop()
	close(jobs)
	workers.Wait()
	trace.Stop()
	pprof.StopCPUProfile()

	// A goroutine that has signalled its end may not have exited yet. Those that go on keep their
	// leases if no collection may move a stack.
	leasesEnd := os.Getenv("GODEBUG") != "gcshrinkstackoff=1"
	for tries := 0; leasesEnd && leased() != 0; tries++ {
		if tries == 1000 {
			log.Fatalf("%d bytes are still leased", leased())
		}
		runtime.GC()
	}
	fmt.Println("most leased:", mostLeased)
}

func disturb(random *rand.Rand) {
	switch random.IntN(9) {
	case 0, 1:
		runtime.GC()
	case 2:
		runtime.GOMAXPROCS(1 + random.IntN(8))
	case 3:
		runtime.ReadMemStats(new(runtime.MemStats))
	case 4:
		must(pprof.Lookup("goroutine").WriteTo(io.Discard, 1+random.IntN(2)))
	case 5:
		debug.SetMemoryLimit(64 << 20 << random.IntN(6))
	case 6:
		debug.SetGCPercent(10 + random.IntN(200))
	case 7:
		if trace.IsEnabled() {
			trace.Stop()
		} else {
			must(trace.Start(io.Discard))
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type job struct {
	depth int
	seed  uint64
}

// A frame points to its caller's, and to the heap, so that a bad copy or a
// missed scan shows.
type frame struct {
	caller *frame
	heap   *uint64
	words  [8]uint64
}

var sink atomic.Pointer[uint64]

func (j job) runAndEnd() {
	j.run()
	switch j.seed % 61 {
	case 0:
		runtime.LockOSThread()
	case 1, 2:
		dive(j.depth, j.seed, nil, runtime.Goexit)
	}
}

func (j job) run() {
	random := rand.New(rand.NewPCG(j.seed, 1))
	again := func() { dive(j.depth/2, j.seed+1, nil, func() {}) }
	if random.IntN(8) == 0 {
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
	}
	defer func() {
		if r := recover(); r != nil && r != any(j) {
			panic(r)
		}
		again()
	}()
	dive(j.depth, j.seed, nil, func() {
		switch random.IntN(24) {
		case 0, 1, 2:
			panic(j)
		case 3, 4:
			throughC(again)
		case 5:
			fromCThread(again)
		case 6, 7:
			receiveOntoStack(j.seed)
		case 8, 9:
			pullFrom(j)
		case 10, 11, 12:
			runtime.Gosched()
		}
	})
}

//go:noinline
func dive(depth int, value uint64, caller *frame, atBottom func()) {
	f := frame{caller: caller}
	for i := range f.words {
		f.words[i] = value + uint64(i)
	}
	if depth%16 == 0 {
		f.heap = new(value)
		sink.Store(f.heap)
	}
	if depth > 0 {
		dive(depth-1, value*31+7, &f, atBottom)
	} else {
		atBottom()
	}
	ok := (f.heap == nil || *f.heap == value) && (caller == nil || f.caller.words[0]*31+7 == value)
	for i, word := range f.words {
		ok = ok && word == value+uint64(i)
	}
	if !ok {
		log.Fatalf("seed %d: a frame has changed", *seed)
	}
}

// receiveOntoStack parks with another goroutine holding a pointer to this stack.
func receiveOntoStack(value uint64) {
	c := make(chan [16]uint64)
	go func() {
		time.Sleep(time.Millisecond)
		c <- [16]uint64{15: value}
	}()
	if got := <-c; got[15] != value {
		log.Fatalf("seed %d: a received value was lost", *seed)
	}
}

func pullFrom(j job) {
	next, stop := iter.Pull(func(yield func(uint64) bool) {
		dive(j.depth, j.seed, nil, func() { yield(j.seed) })
	})
	got, _ := next()
	stop()
	if got != j.seed {
		log.Fatalf("seed %d: a coroutine's value was lost", *seed)
	}
}
