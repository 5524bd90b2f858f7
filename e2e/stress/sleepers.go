package main

import (
	"log"
	"math/rand/v2"
	"os"
	"sync"
	"time"
)

// A wait blocks until its wake is called with a value. Where it can, it checks that the
// value reached its stack.
type wait struct {
	block func(want uint64)
	wake  func(value uint64)
}

func check(got, want uint64) {
	if got != want {
		log.Fatalf("seed %d: a sleeper woke with %d, want %d", *seed, got, want)
	}
}

// waits has one of each kind that can be packed. Each may be woken before it blocks.
var waits = []func() wait{
	func() wait {
		c := make(chan [8]uint64)
		return wait{
			block: func(want uint64) { check((<-c)[7], want) },
			wake:  func(value uint64) { c <- [8]uint64{7: value} },
		}
	},
	func() wait {
		c := make(chan [8]uint64)
		return wait{
			block: func(want uint64) { c <- [8]uint64{7: want} },
			wake:  func(value uint64) { check((<-c)[7], value) },
		}
	},
	func() wait {
		pointers, never := make(chan *uint64), make(chan [4]uint64)
		return wait{
			block: func(want uint64) {
				select {
				case got := <-pointers:
					check(*got, want)
				case never <- [4]uint64{want}:
				case <-time.After(time.Hour):
				}
			},
			wake: func(value uint64) { pointers <- &value },
		}
	},
	func() wait {
		c := make(chan uint64)
		return wait{block: func(uint64) { check(<-c, 0) }, wake: func(uint64) { close(c) }}
	},
	func() wait {
		var mu sync.RWMutex
		mu.Lock()
		return wait{block: func(uint64) { mu.RLock() }, wake: func(uint64) { mu.Unlock() }}
	},
	func() wait {
		var mu sync.Mutex
		mu.Lock()
		return wait{block: func(uint64) { mu.Lock() }, wake: func(uint64) { mu.Unlock() }}
	},
	func() wait {
		var wg sync.WaitGroup
		wg.Add(1)
		return wait{block: func(uint64) { wg.Wait() }, wake: func(uint64) { wg.Done() }}
	},
	func() wait {
		cond, value := sync.NewCond(new(sync.Mutex)), uint64(0)
		return wait{
			block: func(want uint64) {
				cond.L.Lock()
				defer cond.L.Unlock()
				for value != want {
					cond.Wait()
				}
			},
			wake: func(to uint64) {
				cond.L.Lock()
				defer cond.L.Unlock()
				value = to
				cond.Signal()
			},
		}
	},
	func() wait {
		r, w, err := os.Pipe()
		must(err)
		return wait{
			block: func(want uint64) {
				var got [1]byte
				_, err := r.Read(got[:])
				must(err)
				check(uint64(got[0]), want%256)
				must(r.Close())
			},
			wake: func(value uint64) {
				_, err := w.Write([]byte{byte(value)})
				must(err)
				must(w.Close())
			},
		}
	},
	func() wait {
		return wait{
			block: func(want uint64) { time.Sleep(time.Duration(want%50) * time.Millisecond) },
			wake:  func(uint64) {},
		}
	},
}

// sleepers wait at some depth, across rounds and so across collections.
type sleepers struct {
	wakes []func()
	ended sync.WaitGroup
}

func startSleepers() *sleepers {
	s := &sleepers{wakes: make([]func(), 300)}
	random := rand.New(rand.NewPCG(*seed, 2))
	for i := range s.wakes {
		s.start(i, random)
	}
	return s
}

func (s *sleepers) start(i int, random *rand.Rand) {
	w, value := waits[random.IntN(len(waits))](), random.Uint64()|1
	depth, depthBefore := random.IntN(1+random.IntN(40)), random.IntN(200)
	s.wakes[i] = func() { w.wake(value) }
	s.ended.Go(func() {
		dive(depthBefore, value, nil, func() {})
		dive(depth, value, nil, func() {
			defer dive(depthBefore, value, nil, func() {})
			w.block(value)
		})
	})
}

// wakeSome replaces a few sleepers.
func (s *sleepers) wakeSome(random *rand.Rand) {
	for range 30 {
		i := random.IntN(len(s.wakes))
		s.ended.Go(s.wakes[i])
		s.start(i, random)
	}
}

func (s *sleepers) stop() {
	for _, wake := range s.wakes {
		wake()
	}
	s.ended.Wait()
}
