package hooks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rtpatch/skipping"
)

// Shaking says that appends get random spare capacity, and that none skips.
var Shaking bool

var shaker struct {
	seed uint64

	// calls counts each site's growths. With no state shared between sites, a seed
	// gives one the same capacities whatever the rest of the program does.
	calls [1 << 12]atomic.Uint32
}

func startShaking(seed uint64, given bool) {
	if !given {
		seed = rand() % 1e9
	}
	Shaking, shaker.seed = true, seed
	print("presize: shaking capacities; to repeat them, set PRESIZE=shake=1,seed=", seed, "\n")
}

// shake returns size with some spare, for an append that returns to pc.
func shake(size int, unit, pc uintptr) int {
	// Past this, spare elements could overflow, or be the end of the memory.
	const largest, mostSpare = 1 << 30, 64 << 10
	if size > largest || unit > skipping.LargestSkip || uint64(size)*uint64(unit) > largest {
		return size
	}
	// The program may be loaded anywhere.
	if f := findfunc(pc); f.valid() {
		pc -= f.datap.text
	}
	site := stir(0, pc)
	random := stir(stir(shaker.seed*golden, pc), uintptr(shaker.calls[site%uint64(len(shaker.calls))].Add(1)))
	// Often a few, so that small slices stay small, and now and then very many.
	most := min(uint64(16)<<(random%4*2), uint64(mostSpare/unit))
	return size + 1 + int(random>>8%(most+1))
}
