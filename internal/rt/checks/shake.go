package checks

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// Shake returns the capacity for an append that returns to pc and needs least elements, of unit
// bytes each, where stock Go would give stock. It is nil while shake is off.
//
//go:linkname Shake
var Shake func(least, stock int, unit, pc uintptr) int

var shaker struct {
	seed uint64

	// calls counts each line's growths. With no state shared between lines, a seed
	// gives one the same capacities whatever the rest of the program does. There are
	// enough entries that few of a program's lines share one.
	calls [1 << 12]atomic.Uint32
}

// Init runs once, before the first goroutine.
func Init() {
	if core.Config.PoolCheck && !raceenabled {
		print("presize: ", settings.NeedsRace, "\n")
		core.Config.PoolCheck = false
	}
	if !core.Config.Shake {
		return
	}
	Shake, shaker.seed = nextCapacity, core.Config.Seed
	if !core.Config.SeedGiven {
		shaker.seed = rand() % 1e9 // short enough to type
	}
	print("presize: shaking capacities; to repeat them, set PRESIZE=shake=1,seed=", shaker.seed, "\n")
}

func nextCapacity(least, stock int, unit, pc uintptr) int {
	// The program may be loaded anywhere.
	if f := findfunc(pc); f.valid() {
		pc -= f.datap.text
	}
	calls := shaker.calls[core.Stir(0, pc)%uint64(len(shaker.calls))].Add(1)
	return shaken(least, stock, unit, core.Stir(core.Stir(shaker.seed*core.Golden, pc), uintptr(calls)))
}

func shaken(least, stock int, unit uintptr, random uint64) int {
	const (
		// Past this, spare elements could overflow, or be the end of the memory.
		largest = 1 << 30

		// A skip goes to at most so many times stock Go's capacity, and never past so many
		// bytes. The smallest slices may be shaken further, as a small array costs little.
		longestSkip, smallArray, largestSkip = 256, 8 << 10, 3 << 20
	)
	if least < 0 || stock < least || stock > largest || unit > largestSkip || uint64(stock)*uint64(unit) > largest {
		return stock
	}
	// One growth in eight is left full, one in eight gets less than stock Go's, and one in 32
	// gets as much as a skip can give, which is rare because it costs so much memory.
	choice, amount := random%32, random>>8
	var mostSpare uint64
	switch {
	case choice < 4 && stock > least:
		return least
	case choice < 8 && stock > least:
		return least + int(amount%uint64(stock-least))
	case choice == 31:
		mostSpare = min(max(uint64(stock)*longestSkip, smallArray/uint64(unit)), largestSkip/uint64(unit))
	default:
		// Mostly there are few, so that small slices stay small: up to 16, 64, 256 or 1,024, within 64 KiB.
		mostSpare = min(uint64(16)<<(choice%4*2), 64<<10/uint64(unit))
	}
	return stock + 1 + int(amount%(mostSpare+1))
}
