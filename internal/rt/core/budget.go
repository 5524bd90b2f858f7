package core

import "sync/atomic"

// account.bytes is how much of the budget is charged, and account.peak the most that
// has ever been.
var account struct {
	_           [CacheLine]byte
	bytes, peak atomic.Uintptr
	_           [CacheLine]byte
}

// Budget is worked out each time, since debug.SetMemoryLimit can move it.
func Budget() uintptr {
	size := Config.Budget
	if !Config.BudgetGiven {
		limit := min(uint64(max(gcController.memoryLimit.Load(), 0)), CgroupLimit)
		// A twentieth is small beside the margin that anyone leaves under a limit.
		size = min(size, limit/20)
	}
	// On 32 bits, a charge must not overflow when it is added.
	return uintptr(min(size, uint64(^uintptr(0)/2)))
}

// Charged returns how much of the budget is in use.
func Charged() uintptr { return account.bytes.Load() }

// MostCharged returns the most that has been.
func MostCharged() uintptr { return account.peak.Load() }

// Charge takes size bytes from the budget, and reports whether it had them.
func Charge(size uintptr) bool {
	limit := Budget()
	for {
		before := account.bytes.Load()
		if before+size > limit {
			return false
		}
		if account.bytes.CompareAndSwap(before, before+size) {
			// The peak is only reported, so a race that loses one does no harm.
			if before+size > account.peak.Load() {
				account.peak.Store(before + size)
			}
			return true
		}
	}
}

// Refund gives size bytes back to the budget.
func Refund(size uintptr) { account.bytes.Add(-size) }
