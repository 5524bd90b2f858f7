package compare

import (
	"context"
	"errors"
	"math"
	"time"
)

var errFixedTime = errors.New("it runs for a fixed time, so a faster server does more work, and compare can't " +
	"tell how much: give it a fixed number of requests, use wrk, or have it print its count as a line " +
	"in Go's benchmark format")

// runsForAFixedTime stops the server for a third of a load. A load of fixed work then takes longer or, if it
// catches up, as much CPU time as usual. One of a fixed time does neither. Noise could look like that once.
func (r *run) runsForAFixedTime(ctx context.Context, s step, usual reading) bool {
	if usual[underLoad] < shortest.Seconds() {
		return false // so little could fall by chance
	}
	r.pause = time.Duration(usual[Wall] / 3 * float64(time.Second))
	defer func() { r.pause = 0 }()
	for range 2 {
		paused, err := r.perform(ctx, s, *r.Stock(), nil)
		r.tidy()
		endedOnTime := math.Abs(paused[Wall]-usual[Wall]) < r.pause.Seconds()/8
		// A load that fails has a timeout shorter than the pause, and so says nothing.
		if err != nil || !endedOnTime || paused[underLoad] >= 0.85*usual[underLoad] {
			return false
		}
	}
	return true
}

// pauseDuring stops a server for the second third of its load, if the run is to. It returns how to call that off.
func (r *run) pauseDuring(server *child) (cancel func()) {
	if r.pause == 0 {
		return func() {}
	}
	done, resumed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(resumed)
		for _, isPaused := range []bool{true, false} {
			select {
			case <-time.After(r.pause):
			case <-done:
			}
			setPaused(server, isPaused)
		}
	}()
	return func() {
		close(done)
		<-resumed
	}
}
