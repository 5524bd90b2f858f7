package core

// The harsh mode is for presize's own tests. Each feature keeps its part in a file of this name, which
// is added to the runtime only when go runs with PRESIZE_HARSH=1. Such a build checks the patch's
// invariants as it goes. If it is also linked with -X=runtime.presizeHarsh=1, every feature acts at
// every chance, whatever it has learnt, and a collection starts every few milliseconds.

// harsh is set by the linker.
var harsh string

// IsHarsh says that features are to act at every chance. The bounds on memory still hold.
var IsHarsh bool

// InitHarsh follows Init.
func InitHarsh() {
	IsHarsh = harsh != "" && !Config.Off
	if IsHarsh {
		// This is short enough to catch most waits, and still leaves the program time to run.
		forcegcperiod = 5_000_000
	}
}

// Check crashes the program unless an invariant holds.
//
//go:nosplit
func Check(holds bool, invariant string) {
	if !holds {
		fail(invariant)
	}
}

func fail(invariant string) {
	print("presize: this should hold, and does not: ", invariant, "\n")
	throw("presize: an invariant is broken")
}
