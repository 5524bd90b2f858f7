package main

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/presize-dev/presize/bench/idlework/control"
)

// useStack calls itself down to a depth, in frames of about 250 bytes.
//
//go:noinline
func useStack(depth int) byte {
	var frame [200]byte
	at := depth % len(frame)
	frame[at] = 1
	if depth > 0 {
		frame[at] += useStack(depth - 1)
	}
	return frame[at]
}

// sessions are a live heap full of pointers, which makes a collection as costly as a real server's.
var sessions []map[int]*int

// heartbeat has goroutines that each wake every 25 s, spread evenly over that time.
func heartbeat(n int) error {
	const period, sessionEntries = 25 * time.Second, 40
	for i := range n {
		entries := map[int]*int{}
		for key := range sessionEntries {
			entries[key] = new(int)
		}
		sessions = append(sessions, entries)
		go func() {
			useStack(20)
			time.Sleep(time.Duration(i) * period / time.Duration(n))
			for beats := time.NewTicker(period); ; {
				<-beats.C
				useStack(10)
			}
		}()
	}
	return rest()
}

// sleepBesideTickers has a few goroutines that keep the process awake, among n that never wake.
func sleepBesideTickers(n int) error {
	const tickers, period = 100, 100 * time.Millisecond
	for range n {
		go time.Sleep(time.Hour)
	}
	for range tickers {
		go func() {
			for ticks := time.NewTicker(period); ; {
				<-ticks.C
			}
		}()
	}
	return rest()
}

// sleeperDepth leaves a goroutine with a stack of 4 KiB, as decoding a small JSON message does.
const sleeperDepth = 10

// A broadcast wakes all who wait for it, and tells them which to wait for next.
type broadcast struct {
	sent chan struct{}
	next *broadcast
}

// wakeAll answers by waking every sleeper at once, with the seconds until the last has run.
func wakeAll(n int) error {
	current := &broadcast{sent: make(chan struct{})}
	var ran sync.WaitGroup
	ran.Add(n)
	for range n {
		go func(awaited *broadcast) {
			useStack(sleeperDepth)
			for ; ; awaited = awaited.next {
				ran.Done()
				<-awaited.sent
			}
		}(current)
	}
	ran.Wait()
	return control.Attend(0, func() (float64, error) {
		current.next = &broadcast{sent: make(chan struct{})}
		ran.Add(n)
		start := time.Now()
		close(current.sent)
		ran.Wait()
		current = current.next
		return time.Since(start).Seconds(), nil
	})
}

// wakeOneAtATime answers by waking each sleeper in turn, with the median seconds until one runs.
func wakeOneAtATime(n int) error {
	inboxes, latencies := make([]chan time.Time, n), make(chan time.Duration)
	for i := range inboxes {
		inbox := make(chan time.Time)
		inboxes[i] = inbox
		go func() {
			useStack(sleeperDepth)
			for sent := range inbox {
				latencies <- time.Since(sent)
			}
		}()
	}
	// In the order of their creation, each sleeper would warm the cache for the next.
	rand.New(rand.NewPCG(1, 0)).Shuffle(n, func(i, j int) { inboxes[i], inboxes[j] = inboxes[j], inboxes[i] })
	samples := make([]time.Duration, n)
	return control.Attend(0, func() (float64, error) {
		for i, inbox := range inboxes {
			inbox <- time.Now()
			samples[i] = <-latencies
		}
		slices.Sort(samples)
		return samples[n/2].Seconds(), nil
	})
}
