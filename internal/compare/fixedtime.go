package compare

import (
	"context"
	"errors"
	"time"
)

var errFixedTime = errors.New("it runs for a fixed time, so a faster server does more work, and compare can't " +
	"tell how much: give it a fixed number of requests, use wrk, or have it print its count as a line " +
	"in Go's benchmark format")

// runsForAFixedTime stops the server early in a load, until after the load usually ends. A load of fixed
// work then gets all of it done, only later. One of a fixed time gets a fifth done. Noise could halve the
// server's CPU time once, so the trial is made twice.
func (r *run) runsForAFixedTime(ctx context.Context, s step, usual reading) bool {
	if usual[underLoad] < shortest.Seconds() {
		return false // so little could fall by chance
	}
	r.pause = time.Duration(usual[Wall] * float64(time.Second))
	defer func() { r.pause = 0 }()
	for range 2 {
		paused, err := r.perform(ctx, s, *r.Stock(), nil)
		r.tidy()
		// A load that fails has a timeout shorter than the pause, and so says nothing.
		if err != nil || paused[underLoad] >= usual[underLoad]/2 {
			return false
		}
	}
	return true
}

// pauseDuring stops a server a fifth of the way into its load, if the run is to. It returns how to call that off.
func (r *run) pauseDuring(server *child) (cancel func()) {
	if r.pause == 0 {
		return func() {}
	}
	done, resumed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(resumed)
		setPausedAfter := func(wait time.Duration, isPaused bool) {
			select {
			case <-time.After(wait):
			case <-done:
			}
			setPaused(server, isPaused)
		}
		setPausedAfter(r.pause/5, true)
		setPausedAfter(r.pause, false)
	}()
	return func() {
		close(done)
		<-resumed
	}
}
