// Package scenario has shapes of goroutine use, for tests to run in stock Go and with presize.
// Each measures what any program can: whether its locals moved, and the runtime's stack memory.
// The folder runner has their main package.
package scenario

import (
	"log"
	"sync"
	"sync/atomic"

	"github.com/presize-dev/presize/e2e/gauge"
)

// deepKiB needs a stack of 64 KiB on every architecture.
const deepKiB = 40

// A source starts goroutines from one site, whoever calls it and whatever they
// are to do.
type source struct {
	jobs chan func()
	wg   sync.WaitGroup
}

func newSource() *source {
	s := &source{jobs: make(chan func())}
	go func() {
		for job := range s.jobs {
			go func() {
				job()
				s.wg.Done()
			}()
		}
	}()
	return s
}

func (s *source) start(job func()) {
	s.wg.Add(1)
	s.jobs <- job
}

// dive runs n goroutines in turn, and returns how often their stacks moved.
func (s *source) dive(n, kib int) int {
	var moves atomic.Int64
	done := make(chan struct{})
	for range n {
		s.start(func() {
			moves.Add(int64(gauge.Descend(kib, nil)))
			done <- struct{}{}
		})
		<-done
	}
	return int(moves.Load())
}

// A crowd is idle goroutines.
type crowd struct {
	arrived sync.WaitGroup
	leave   chan struct{}
}

func newCrowd() *crowd { return &crowd{leave: make(chan struct{})} }

func (c *crowd) idle() {
	c.arrived.Done()
	<-c.leave
}

// add starts n idle goroutines, and waits until they have all run.
func (c *crowd) add(n int, start func(func())) {
	c.arrived.Add(n)
	idle := c.idle
	for range n {
		start(idle)
	}
	c.arrived.Wait()
}

// bytesEach returns the stack memory that each of many idle goroutines takes.
func bytesEach(start func(func())) int {
	const n = 500
	c := newCrowd()
	defer close(c.leave)
	gauge.Collect(2)
	before := gauge.StackBytes()
	c.add(n, start)
	return (gauge.StackBytes() - before) / n
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
