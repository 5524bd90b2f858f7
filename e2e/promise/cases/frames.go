//go:build linux

package cases

import (
	"os"
	"runtime/debug"

	"github.com/presize-dev/presize/e2e/gauge"
)

// under does some work beneath a number of the smallest frames.
//
//go:noinline
func under(frames int, work func()) {
	if frames > 0 {
		under(frames-1, work)
		return
	}
	work()
}

// grown puts the slices on the heap.
var grown []int

// RoomOnFirstStack finds, for some kinds of work, under how many frames each outgrows a goroutine's first stack.
// Where a larger frame of Go's own makes that sooner, a program that is near the edge has twice the stacks.
var RoomOnFirstStack = gauge.Define("room-on-first-stack", func() map[string]int {
	debug.SetGCPercent(-1) // A collection may change the size of a first stack.
	zeroes, err := os.Open("/dev/zero")
	check(err)
	buffer := make([]byte, 1)
	return map[string]int{
		"read": framesThatOutgrow(func() {
			_, err := zeroes.Read(buffer)
			check(err)
		}),
		"append": framesThatOutgrow(func() { grown = append(grown[:0:0], 1, 2, 3) }),
	}
})

func framesThatOutgrow(work func()) (frames int) {
	const most = 200 // These fill a first stack by themselves.
	for frames < most && !usuallyOutgrows(frames, work) {
		frames++
	}
	return frames
}

// usuallyOutgrows takes a vote, since any allocation may be the rare one that goes deep to get more memory.
func usuallyOutgrows(frames int, work func()) bool {
	const tries = 15
	moves := 0
	hasMoved := make(chan bool)
	for range tries {
		go func() {
			var local byte
			before := addressOf(&local)
			under(frames, work)
			hasMoved <- addressOf(&local) != before
		}()
		if <-hasMoved {
			moves++
		}
	}
	return moves > tries/2
}
