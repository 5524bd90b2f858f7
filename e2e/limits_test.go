package e2e

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

// With one P, stock Go lays its stacks out in the same way in every run. The pool has a bound of its own.
var onePWithoutPool = []string{"GOMAXPROCS=1", "PRESIZE=budget=0"}

// holdsFewAddresses is for where they are scarce. The heap takes them 4 MiB at a time.
func (p pair) holdsFewAddresses() {
	stock, sized := runBoth(p, scenario.SizesInTurn.With("-sleep"), onePWithoutPool...)
	p.between("packed", sized.Packed, 1000, math.MaxInt)
	p.between("bytes of addresses", sized.Addresses, scenario.WaveBytes, stock.Addresses+64*mib+8*mib)
}

var noWorseThanStock = behaviourSet{
	"the memory limit holds when all sleepers wake": func(p pair) {
		r := runSized(p, scenario.WakeUnderLimit)
		p.between("bytes after waking", r.Peak, r.Limit/2, r.Limit*103/100)
	},
	"what is owed is not counted twice": func(p pair) {
		// Those that stay awake keep every span, so the sleepers' old stacks are still in the pool.
		stock, sized := runBoth(p, scenario.WakeUnderLimit.With("-awake 4"))
		p.between("the heap's goal", sized.GoalAsleep, stock.GoalAsleep*95/100, stock.GoalAsleep*105/100)
		p.between("bytes after waking", sized.Peak, 0, sized.Limit*103/100)
	},
	"spans that packing has not touched go to the heap": func(p pair) {
		stock, sized := runBoth(p, scenario.SizesInTurn, onePWithoutPool...)
		p.between("bytes of addresses", sized.Addresses, scenario.WaveBytes, stock.Addresses+8*mib)
	},
	"held spans take the addresses of one wave, and no more memory": func(p pair) {
		stock, sized := runBoth(p, scenario.SizesInTurn.With("-sleep"), onePWithoutPool...)
		p.between("packed", sized.Packed, scenario.WaveBytes/(32*kib), math.MaxInt)
		p.between("bytes of addresses", sized.Addresses, stock.Addresses, stock.Addresses+scenario.WaveBytes+64*mib)
		p.between("bytes at the peak", sized.Peak, scenario.WaveBytes, stock.Peak+8*mib)
	},
	"under ulimit they take at most 64 MiB": func(p pair) {
		if runtime.GOOS != "linux" {
			p.Skip("needs Linux")
		}
		p.emulator = []string{"sh", "-c", `ulimit -d 409600 && exec "$0" "$@"`}
		p.holdsFewAddresses()
	},
	"a survey releases no more than packing has freed": func(p pair) {
		for _, settings := range []string{"PRESIZE=", "PRESIZE=budget=0"} {
			r := runSized(p, scenario.BurstsBesideSleepers, settings)
			// The 20 new sleepers have 8 KiB each, and the last span may take that a little further.
			p.between("bytes with "+settings, r.MostReleased, 0, 20*8*kib+cacheNoise)
		}
	},
	"a large allocation releases as much as it takes": func(p pair) {
		r := runSized(p, scenario.LargeAfterStacks.With("-sleep"), "PRESIZE=budget=0")
		p.between("bytes afterwards", r.After, 64*mib, r.Before+4*mib)
	},
	"held spans are free memory, and make room for the heap": func(p pair) {
		stock, sized := runBoth(p, scenario.StacksThenHeap.With("-sleep"), "PRESIZE=budget=0")
		p.between("bytes of stacks", sized.Stacks, 0, stock.Stacks+cacheNoise)
		// The heap takes addresses 4 MiB at a time, and each has some bookkeeping.
		p.between("bytes with the heap", sized.Heap, 64*mib, stock.Heap+2*mib)
		p.between("bytes with both", sized.Again, 128*mib, stock.Again+2*mib)
		p.between("bytes once freed", sized.Freed, 0, stock.Freed+2*mib)
	},
	"a move looks at one other waiter of a lock, however many there are": func(p pair) {
		for _, lock := range []string{"mutex", "rwmutex", "waitgroup"} {
			r := runSized(p, scenario.Queue.With("-on "+lock))
			p.equal("packed on a "+lock, r.Packed, 5000)
			// The last in the queue has none behind it.
			p.equal("others seen on a "+lock, r.OthersWaitsSeen, 4999)
		}
	},
	"a site that needs more than maxstack is left alone": func(p pair) {
		p.equal("sized", runSized(p, scenario.HugeFrame).Sized, 0)
	},
	"its report gives the maxstack that sizes it": func(p pair) {
		dir := p.TempDir()
		runSized(p, scenario.HugeFrame, "PRESIZE=record="+dir)
		if r := reportOn(p.T, dir); r.Costliest("stack").Goroutines.Needed != mib {
			p.Errorf("the report has %+v, and advises %s", r.Costliest("stack"), strings.Join(r.Advice, " "))
		}
		p.between("sized", runSized(p, scenario.HugeFrame, "PRESIZE=maxstack=1m").Sized, 900, 1000)
	},
	"a trace of allocations turns packing off, or puts up with it": func(p pair) {
		p.equal("packed", runSized(p, scenario.TraceAllocations, "GODEBUG=traceallocfree=1").Packed, 0)
		p.equal("packed before it is set", runSized(p, scenario.TraceAllocations).Packed, 100)
	},
}

func TestNoWorseThanStock(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(noWorseThanStock)
		})
	}
}

// Go 1.26 has the leak profile only as an experiment. Packing eagerly moves each leaked
// goroutine at every collection, while the profile reads it.
func TestLeakedGoroutinesArePackedAndProfiled(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Go 1.27")
	}
	p := fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + Toolchains[1], "GOFLAGS=-ldflags=" + packEagerly})
	r := runSized(p, scenario.Leaks, "GODEBUG=clobberfree=1")
	p.equal("packed", r.Packed, 1000)
	p.equal("wrong profiles", r.WrongProfiles, 0)
}
