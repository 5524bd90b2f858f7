//go:build linux

package promise

import (
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/cases"
)

// Each pause is a little more than what the feature that once broke a case takes to act.
const (
	pauseForPacking = 3 * time.Second
	// A sleep this long ends the backoff of packing.
	pauseOfPing      = 8 * time.Second
	pauseForTrimming = 22 * time.Second
	// This is longer than the time after which Go collects a quiet program.
	pauseOfRareJob = 130 * time.Second
)

var withSmallBudget = fmt.Sprint("PRESIZE=budget=", smallBudget)

// sleepingCases all run at once.
var sleepingCases = map[string]func(*testing.T, pair){
	"a small pointer survives a sleep": func(t *testing.T, p pair) {
		checkNoMoves(t, p, pausing(t, cases.SmallPointer, pauseForPacking))
	},
	"a burst of messages moves no worker": func(t *testing.T, p pair) {
		checkNoMoves(t, p, pausing(t, cases.WakeBurst, pauseOfPing))
	},
	"io_uring reads into a sleeper's stack": func(t *testing.T, p pair) {
		stock, sized := mustRunBoth(t, p, pausing(t, cases.ReadByRing, pauseForPacking))
		if stock.Refusal != "" {
			t.Skip("the kernel refuses io_uring: ", stock.Refusal)
		}
		if stock.Read != cases.Message || sized != stock {
			t.Errorf("got %#v, and in stock Go %#v", sized, stock)
		}
	},
	"a quiet program keeps its lock": func(t *testing.T, p pair) {
		stock, sized := mustRunBoth(t, p, pausing(t, cases.LockFile, pauseForTrimming))
		if !stock.IsHeld || sized != stock {
			t.Errorf("got %+v, and in stock Go %+v", sized, stock)
		}
	},
	"bursts of requests reuse their pages": func(t *testing.T, p pair) {
		checkPagesReused(t, p, pausing(t, cases.PeriodicRequests, 4*time.Second))
	},
	"a periodic job reuses its pages": func(t *testing.T, p pair) {
		checkPagesReused(t, p.with(steadyPacing), pausing(t, cases.PeriodicJob, pauseForTrimming))
	},
	"a rare job reuses its pages": func(t *testing.T, p pair) {
		checkPagesReused(t, p.with(steadyPacing), pausing(t, cases.PeriodicJob, pauseOfRareJob))
	},
}

// busyCases run one by one meanwhile.
var busyCases = map[string]func(*testing.T, pair){
	"a small pointer survives on a large stack": func(t *testing.T, p pair) {
		checkNoMoves(t, p, cases.SmallPointerOnLargeStack)
	},
	"a hidden pointer outlives its goroutine's large stack": func(t *testing.T, p pair) {
		mustRunBoth(t, p.with("GOMAXPROCS=1"), cases.LabelsOfLargeStacks)
	},
	"a hidden pointer outlives its goroutine beside leases": func(t *testing.T, p pair) {
		mustRunBoth(t, p.with("GOMAXPROCS=1"), cases.LabelsBesideLeases)
	},
	"a hidden pointer outlives a large stack whose place the next would take": func(t *testing.T, p pair) {
		// Stock Go survives this only in most runs.
		for range 5 {
			if _, err := run(p.with("GOMAXPROCS=2").sized, cases.LabelBeforeLeases); err != nil {
				t.Fatal(err)
			}
		}
	},
	"waves of stacks fit under ulimit": func(t *testing.T, p pair) {
		needed, err := run(p.stock, cases.Waves)
		if err != nil {
			t.Fatal(err)
		}
		l := dataLimit(needed)
		stock, sized := mustRunBoth(t, p.under(l.String()), cases.Waves)
		atMost(t, "data", sized.Data, stock.Data, l.bytes)
		atMost(t, "peak", sized.Resident, stock.Resident, mostResident(stock.Resident, l.bytes/20))
	},
	"a buffer takes the pages that a stack has left": func(t *testing.T, p pair) {
		// In any Go, a small object sometimes lands in the gap that the buffer would have taken. The
		// peak is then far higher, so the best of some runs counts.
		const tries = 8
		got, want := math.MaxInt, math.MaxInt
		for try := 0; try < 2 || try < tries && got > mostResident(want, smallBudget); try++ {
			stock, sized := mustRunBoth(t, p.with(withSmallBudget, steadyPacing), cases.Alternate)
			got, want = min(got, sized.Resident), min(want, stock.Resident)
		}
		atMost(t, "peak", got, want, mostResident(want, smallBudget))
	},
	"a map is refilled in place": func(t *testing.T, p pair) {
		// This starts no goroutines, so the pool has no part in it.
		stock, sized := mustRunBoth(t, p, cases.RefillMap)
		atMost(t, "peak", sized.Resident, stock.Resident, mostResident(stock.Resident, 0))
	},
	"a small map is built with stock's allocations": func(t *testing.T, p pair) {
		checkAllocations(t, p, cases.MapOfTwoTables)
	},
	"a small map has no more to clone or range over": func(t *testing.T, p pair) {
		checkAllocations(t, p, cases.MapToClone)
	},
	"a first stack has stock's room": func(t *testing.T, p pair) {
		// A large stack from the pool would hide the growth, so it is looked for without them too.
		for _, settings := range []string{"PRESIZE=", "PRESIZE=stacks=0", "PRESIZE=off"} {
			stock, sized := mustRunBoth(t, p.with(settings), cases.RoomOnFirstStack)
			for work, want := range stock {
				if got := sized[work]; got < want || want == 0 {
					t.Errorf("with %s, %s grows the stack under %d frames, want %d", settings, work, got, want)
				}
			}
		}
	},
}

func TestCasesDoAsInStockGo(t *testing.T) {
	t.Parallel()
	// Parallel subtests would take turns, a few at a time, to do nothing.
	var sleepers sync.WaitGroup
	defer sleepers.Wait()
	for _, toolchain := range toolchains() {
		p := buildPair(t, toolchain)
		for name, test := range sleepingCases {
			sleepers.Go(func() { t.Run(toolchain+"/"+name, func(t *testing.T) { test(t, p) }) })
		}
	}
	for _, toolchain := range toolchains() {
		p := buildPair(t, toolchain)
		for name, test := range busyCases {
			t.Run(toolchain+"/"+name, func(t *testing.T) { test(t, p) })
		}
	}
}

// Go checks the order of its locks only in this experiment, so there is no quick form.
func TestMapsGrowWithLocksInOrder(t *testing.T) {
	if !*whole {
		t.Skip("needs -whole")
	}
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			ranked := build(t, []string{"GOTOOLCHAIN=" + toolchain, "GOEXPERIMENT=staticlockranking"},
				e2e.Presize(), "-set", "maps=1")
			if _, err := run(ranked, cases.MapsAtEveryDepth); err != nil {
				t.Error(err)
			}
		})
	}
}

// pausing gives a case its pause, or skips the test if this run has no time for that.
func pausing[Result any](t *testing.T, scenario gauge.Scenario[Result], pause time.Duration) gauge.Scenario[Result] {
	if pause > pauseForTrimming && !*whole {
		t.Skip("needs -whole")
	}
	if pause > pauseForPacking && testing.Short() {
		t.Skip("it sleeps")
	}
	return scenario.With(fmt.Sprint("-pause=", pause))
}

func mustRunBoth[Result any](t *testing.T, p pair, scenario gauge.Scenario[Result]) (stock, sized Result) {
	t.Helper()
	stock, sized, err := runBoth(p, scenario)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v, and in stock Go %+v", sized, stock)
	return stock, sized
}

func atMost(t *testing.T, what string, got, stock, most int) {
	t.Helper()
	if got > most {
		t.Errorf("%s: %s against stock Go's %s, want at most %s", what, inMiB(got), inMiB(stock), inMiB(most))
	}
}

func checkNoMoves(t *testing.T, p pair, scenario gauge.Scenario[int]) {
	t.Helper()
	if stock, sized := mustRunBoth(t, p, scenario); stock != 0 || sized != 0 {
		t.Errorf("%d moves, and in stock Go %d, want none", sized, stock)
	}
}

// checkPagesReused allows for a quarter of the pages to be faulted in again. Go's scavenger gives back some free
// memory in a pause, and how much depends on the machine. A runtime that lets go of a burst's memory faults in all.
func checkPagesReused(t *testing.T, p pair, scenario gauge.Scenario[cases.RepeatResult]) {
	t.Helper()
	stock, sized := mustRunBoth(t, p, scenario)
	atMost(t, "faulted in again", sized.Last, stock.Last, stock.Last+stock.First/4)
}

// checkAllocations allows a little in bytes, for the share of an allocation that the runtime made meanwhile.
func checkAllocations(t *testing.T, p pair, scenario gauge.Scenario[cases.Allocations]) {
	t.Helper()
	stock, sized := mustRunBoth(t, p, scenario)
	if sized.Count > stock.Count || sized.Bytes > stock.Bytes+kib {
		t.Errorf("got %+v, and in stock Go %+v", sized, stock)
	}
}
