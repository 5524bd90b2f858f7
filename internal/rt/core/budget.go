package core

import "sync/atomic"

// LargestBudget is what the budget is while the program has no memory limit of Go's. Init writes it.
var LargestBudget uintptr

// inForce is the budget. It is read whenever a goroutine is given a stack, and written only when it changes.
var inForce struct {
	_     [CacheLine]byte
	bytes atomic.Uintptr
	_     [CacheLine]byte
}

// Budget returns it in bytes.
func Budget() uintptr { return inForce.bytes.Load() }

func initBudget() {
	size := Config.Budget
	switch {
	case Config.BudgetGiven || Config.Off:
	case isUnderUlimit(readSystemFile):
		// Such a limit also counts the heap's free pages, from which stock Go would take a stack.
		// So any memory beside the heap could be what ends the program.
		size = 0
	default:
		size = min(size, CgroupLimit/shareOfLimit)
	}
	// On 32 bits, sums of sizes must not overflow.
	LargestBudget = uintptr(min(size, uint64(^uintptr(0)/2)))
	UpdateBudget()
}

// The default budget is at most a twentieth of a limit. Under Go's own limit it comes out of the room
// that the heap has to grow in, so a sixteenth of that bounds the rise in the number of collections.
const shareOfLimit, shareOfRoom = 20, 16

// UpdateBudget runs after each collection, and when the memory limit is set.
//
//go:noinline
func UpdateBudget() {
	size, c := uint64(LargestBudget), &gcController
	if !Config.BudgetGiven {
		room := max(c.memoryLimitHeapGoal(), c.heapMarked) - c.heapMarked
		size = min(size, uint64(max(c.memoryLimit.Load(), 0))/shareOfLimit, room/shareOfRoom)
	}
	if uintptr(size) != Budget() {
		inForce.bytes.Store(uintptr(size))
	}
}

// Charged is how much of the budget is in use, and MostCharged is the most that has been. The pool of
// stacks writes them under its lock.
var Charged, MostCharged atomic.Uintptr //nolint:revive // one comment is for both
