package checks

// This file lists all that checks uses of package runtime. It is left out of the patch.

type funcInfo struct {
	valid func() bool
	datap *struct{ text uintptr }
}

var (
	raceenabled bool
	rand        func() uint64
	findfunc    func(pc uintptr) funcInfo
)
