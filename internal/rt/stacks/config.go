package stacks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// config is read by every goroutine, and written almost never.
var config struct {
	_ [core.CacheLine]byte

	learning bool
	largest  class // to learn

	// floor is the smallest stack: fixedStack, or minstack as far as
	// debug.SetMaxStack allows.
	floor atomic.Uintptr

	watching  atomic.Bool
	measuring atomic.Bool // every new lease, as a probe's is

	_ [core.CacheLine]byte
}

// Init runs once, before the first goroutine.
func Init() {
	config.learning = core.Config.Stacks && !core.StacksMustBeStock()
	config.largest = classOf(core.Config.MaxStack)
	setFloor(largestClass.size())
}

func setFloor(limit uintptr) {
	floor := fit(uintptr(core.Config.MinStack), fixedStack)
	for floor > limit && floor > fixedStack {
		floor /= 2
	}
	config.floor.Store(floor)
	startingStackSize = uint32(floor)
}

// MaxStackChanged follows debug.SetMaxStack, on the caller's stack. Any value of
// startingStackSize is safe at any moment, and the next collection adapts it.
func MaxStackChanged() {
	if core.Config.MinStack != 0 {
		setFloor(maxstacksize)
	}
}

// FirstSize is the stack that a newly allocated g gets, in malg's terms.
func FirstSize() int32 {
	return int32(config.floor.Load() - stackSystem)
}

// Collected runs at the end of marking, with the world stopped, after the runtime
// has adapted startingStackSize.
func Collected() {
	startingStackSize = max(startingStackSize, uint32(config.floor.Load()))
	core.Refund(freedWhileMarking.Load())
	freedWhileMarking.Store(0)
	config.measuring.Store(owesTooMuch())
	if mayStopWatching(core.Charged(), gcController.maxStackScan.Load(), core.Budget()) {
		config.watching.Store(false)
	}
}
