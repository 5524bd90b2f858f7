//go:build linux

package cases

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/e2e/gauge"
)

// In these cases, stock Go never moves the stack of a goroutine that waits. Each returns how many moves there were.

// waitKiB is a depth that uses too much of the stack for Go to shrink it, and leaves room to park.
const waitKiB = 4

// holdHandle waits with a small integer in a pointer, as C's "void *userdata" invites. Go throws if it moves that.
//
//go:noinline
func holdHandle(id int, wait func()) (moves int) {
	handle := unsafe.Add(nil, id)
	before := addressOf(&id)
	wait()
	release(handle)
	if addressOf(&id) != before {
		return 1
	}
	return 0
}

//go:noinline
func release(handle unsafe.Pointer) { runtime.KeepAlive(handle) }

// SmallPointer holds handles through a sleep, with no collection.
var SmallPointer = gauge.Define("small-pointer", func() int {
	var moves atomic.Int64
	var holders sync.WaitGroup
	for id := range 50 {
		holders.Go(func() {
			gauge.Descend(2, nil) // This makes room for the first sleep, which allocates a timer.
			moves.Add(int64(holdHandle(1+id, sleep)))
		})
	}
	holders.Wait()
	return int(moves.Load())
})

// SmallPointerOnLargeStack holds one through some collections, in a goroutine whose site has learnt a deep stack.
var SmallPointerOnLargeStack = gauge.Define("small-pointer-on-large-stack", func() (moves int) {
	const deepOnes = 100
	collected, done := make(chan struct{}), make(chan struct{})
	for i := range deepOnes + 1 {
		go func() {
			if i < deepOnes {
				gauge.Descend(100, nil)
			} else {
				gauge.Descend(waitKiB, func() { moves = holdHandle(1, func() { <-collected }) })
			}
			done <- struct{}{}
		}()
		if i == deepOnes {
			gauge.AwaitOthers()
			gauge.Collect(4)
			close(collected)
		}
		<-done
	}
	return moves
})

// Workers is how many WakeBurst has.
const Workers = 100

// WakeBurst sends each of some workers a few messages in a row, after a long sleep.
var WakeBurst = gauge.Define("wake-burst", func() (moves int) {
	const messages = 30
	hasMoved := make(chan bool)
	var inboxes [Workers]chan struct{}
	for i := range inboxes {
		inbox := make(chan struct{})
		inboxes[i] = inbox
		go func() {
			gauge.Descend(waitKiB, nil)
			var local byte
			address := addressOf(&local)
			for range inbox {
				before := address
				address = addressOf(&local)
				hasMoved <- address != before
			}
		}()
	}
	gauge.AwaitOthers()
	sleep()
	for _, inbox := range inboxes {
		for range messages {
			inbox <- struct{}{}
			if <-hasMoved {
				moves++
			}
		}
	}
	return moves
})
