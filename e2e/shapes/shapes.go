package main

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	ints  []int64
	table map[int64]int64
	done  = make(chan struct{})
)

//go:noinline
func keep(string) {}

// dive uses a little over half a KiB of stack for each frame.
//
//go:noinline
func dive(frames int) byte {
	var frame [512]byte
	frame[frames%len(frame)]++
	if frames == 1 {
		return 0
	}
	return dive(frames-1) + frame[1]
}

func counted() {
	for range 10 {
		countedStacks()
		countedAppend()
		countedMap()
		countedBuffer()
		countedBuilder()
		countedGrow()
	}
}

// parallel has four Ps count at the same call stacks, for long enough to make tallies.
func parallel() {
	runtime.GOMAXPROCS(4)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 2500 {
				countedStacks()
				countedBuffer()
			}
		})
	}
	wg.Wait()
}

// 2, 4, 8, 16 and 32 KiB, through errgroup.
func countedStacks() {
	var group errgroup.Group
	group.Go(func() error { dive(40); return nil })
	_ = group.Wait()
}

// Capacities 1, 2, 4 ... 256.
func countedAppend() {
	ints = nil
	for i := range int64(256) {
		ints = append(ints, i)
	}
}

// A group of 8 slots, tables of 16 ... 1,024, and one split.
func countedMap() {
	table = map[int64]int64{}
	for i := range int64(1000) {
		table[i] = i
	}
}

// Capacities 64, 128 ... 1,024.
func countedBuffer() {
	var b bytes.Buffer
	for range 1024 {
		b.WriteByte('x')
	}
	keep(b.String())
}

func countedBuilder() {
	var b strings.Builder
	b.Grow(8)
	b.WriteString("12345678")
	b.Grow(100)
	keep(b.String())
}

func countedGrow() {
	ints = slices.Grow(ints[:3], 1000)
}

// requests each start five deep goroutines, and a shallow one.
func requests() {
	for range 200 {
		var wg sync.WaitGroup
		startDeep(&wg)
		wg.Go(func() {})
		wg.Wait()
	}
}

func startDeep(wg *sync.WaitGroup) {
	for range 5 {
		wg.Go(func() { dive(40) })
	}
}

// In wrappers, the function that crosses the limit is not the one to blame.
func wrappers() {
	for range 100 {
		go heavyHandler()
		<-done
	}
}

//go:noinline
func heavyHandler() {
	var scratch [2900]byte
	thinWrapper(20, scratch[:])
	done <- struct{}{}
}

//go:noinline
func thinWrapper(n int, scratch []byte) {
	scratch[n]++
	if n > 0 {
		thinWrapper(n-1, scratch)
	}
}

func typeSwitch() {
	for i := range 100 {
		go func() {
			toField(i)
			done <- struct{}{}
		}()
		<-done
	}
}

type field [150]int

//go:noinline
func fieldOf(int) field { return field{} }

//go:noinline
func use(...*field) {}

//go:noinline
func toField(value any) {
	var a, b, c, d field
	switch v := value.(type) {
	case int:
		a = fieldOf(v)
	case int32:
		b = fieldOf(int(v))
	case uint8:
		c = fieldOf(int(v))
	case string:
		d = fieldOf(len(v))
	}
	use(&a, &b, &c, &d)
}

// relays never end.
func relays() {
	for i := range 50 {
		go relay(i)
		<-done
	}
}

//go:noinline
func relay(i int) {
	var buffer [16 << 10]byte
	thinWrapper(0, buffer[i:])
	done <- struct{}{}
	select {}
}

// preGrow asks for a large stack only after decoding has grown it.
func preGrow() {
	for range 2000 {
		go func() {
			dive(12)
			dive(60)
			done <- struct{}{}
		}()
		<-done
	}
}

func swing() {
	jobs := make(chan int)
	go func() {
		for frames := range jobs {
			dive(frames)
			done <- struct{}{}
		}
	}()
	for range 20 {
		jobs <- 100
		<-done
		runtime.GC()
	}
}

// queued starts goroutines on a stack that collections have made large, and collects while
// they wait for their first turn.
func queued() {
	runtime.GOMAXPROCS(1)
	relays()
	runtime.GC()
	debug.SetGCPercent(1)
	var wg sync.WaitGroup
	for range 1000 {
		wg.Go(func() { dive(200) })
		ints = make([]int64, 10000)
	}
	wg.Wait()
}

type emitter struct {
	events []field
	head   int
}

// queue's head advances, and it is never reset. Beside it, something else makes
// many more first allocations.
func queue() {
	e := new(emitter)
	for range 5000 {
		e.emit()
		for range 10 {
			ints = append([]int64(nil), 1, 2, 3, 4, 5)
		}
	}
}

//go:noinline
func (e *emitter) emit() {
	e.events = append(e.events, field{})
	e.head++
}

// mixed runs for long enough to be profiled.
func mixed() {
	debug.SetGCPercent(100)
	for start := time.Now(); time.Since(start) < time.Second; {
		go func() {
			dive(200)
			done <- struct{}{}
		}()
		<-done
		countedAppend()
		countedMap()
	}
}

// manyStacks grows slices under more call stacks than a recording has room for.
func manyStacks() { fork(18) }

//go:noinline
func fork(depth int) {
	if depth == 0 {
		ints = append(make([]int64, 1), 1)
		ints = append(ints[:1:1], 1)
		return
	}
	fork(depth - 1)
	fork(depth - 1)
}
