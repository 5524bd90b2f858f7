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

// budgetUnder returns the budget under a memory limit.
func budgetUnder(limit uint64) uintptr {
	size := Config.Budget
	if !Config.BudgetGiven {
		// A twentieth is small beside the margin that anyone leaves under a limit.
		size = min(size, limit/20)
	}
	// On 32 bits, sums of sizes must not overflow.
	return uintptr(min(size, uint64(^uintptr(0)/2)))
}

// UpdateBudget runs whenever Go's memory limit may have changed.
//
//go:noinline
func UpdateBudget() {
	bytes := min(LargestBudget, budgetUnder(uint64(max(gcController.memoryLimit.Load(), 0))))
	if bytes != Budget() {
		inForce.bytes.Store(bytes)
	}
}

// Charged is how much of the budget is in use, and MostCharged the most that has been. The pool of
// stacks writes them under its lock.
var Charged, MostCharged atomic.Uintptr
