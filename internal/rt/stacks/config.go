package stacks

import (
	"github.com/presize-dev/presize/internal/rt/core"
)

// config is read by every goroutine, and written almost never.
var config struct {
	_ [core.CacheLine]byte

	learning bool
	largest  class // to learn

	// minimum is the larger of fixedStack and minstack. floor is that, as far as debug.SetMaxStack allows.
	minimum, floor uintptr

	// The pool's addresses. poolBase is set once, under the pool's lock, at the first lease. Whoever has
	// an address in the pool has seen that write, and any other gets the same answer with it or without.
	poolBase, poolSize uintptr

	_ [core.CacheLine]byte
}

// Init runs once, before the first goroutine. It is told whether an experiment rules leases out. cgocheck2
// takes all memory outside Go's heap for C's, and runtimesecret erases the word that says where a twin is.
func Init(isRuledOut bool) {
	// OpenBSD ends a process whose stack is in memory that was not mapped as one.
	canHavePool := !isRuledOut && GOOS != "openbsd" && !core.StacksMustBeStock()
	config.learning = core.Config.Stacks && canHavePool
	config.largest = classOf(core.Config.MaxStack)
	initPool()
	config.minimum = fixedStack
	for uint64(config.minimum) < core.Config.MinStack {
		config.minimum *= 2
	}
	config.floor, startingStackSize = config.minimum, uint32(config.minimum)
}

// MaxStackChanged follows debug.SetMaxStack, on the caller's stack. Any floor and any startingStackSize
// are safe at any moment, and the next collection adapts the second.
func MaxStackChanged() {
	if config.minimum > fixedStack {
		floor := config.minimum
		for floor > max(maxstacksize, fixedStack) {
			floor /= 2
		}
		config.floor, startingStackSize = floor, uint32(floor)
	}
}
