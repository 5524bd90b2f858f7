package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/scenario"
)

// Goroutines that come and go leave a few more stacks in the runtime's own caches in one
// run than in another.
const cacheNoise = 256 * kib

// With presize, a site takes a handful of goroutines to learn, and each of those moves up to
// five times. A few more are in flight while it does.
const movesWhileLearning = 20

// A site gets no more leases once its idle ones take an eighth of the budget. This lets 500 have one.
const roomForIdleLeases = "budget=256m"

func (p pair) bursts(s gauge.Scenario[scenario.BurstsResult]) {
	stock, sized := runBoth(p, s)
	p.between("peak", sized.Peak, 0, stock.Peak*110/100)
	p.between("moves", sized.Moves, 0, stock.Moves/500)
}

// flood shows that idle leases take an eighth of the budget, and little more. The Ps each keep back a little
// of their count, and cache some free stacks.
func (p pair) flood(budget int, env ...string) {
	stock, sized := runBoth(p, scenario.Flood, env...)
	p.between("peak", sized.Peak, stock.Peak+budget/10, stock.Peak+budget/2+cacheNoise)
	p.between("bytes leased at the end", sized.Leased, budget/10, budget/4)
	p.between("moves at another site", sized.Moves, 0, 9)
}

// drain allows for the caches of two Ps.
func (p pair) drain() {
	stock, sized := runBoth(p, scenario.Drain)
	p.between("cached bytes", sized.Cached, stock.Cached+mib, stock.Cached+5*mib)
	p.between("drained bytes", sized.Drained, 0, stock.Drained+mib/2)
}

// movers cover each way in which a stack is moved, and are quick enough for an emulator.
var movers = behaviourSet{
	"a deep site stops growing": func(p pair) {
		stock, sized := runBoth(p, scenario.Steady, "PRESIZE="+roomForIdleLeases)
		// Each of 1,000 goroutines doubles to 64 KiB, from 2, 4 or 8.
		p.between("stock's moves", stock.Moves, 3000, 5000)
		p.between("first moves", sized.FirstMoves, 1, movesWhileLearning)
		p.equal("later moves", sized.Moves, 0)
		p.about("bytes each", sized.BytesEach, 64*kib)
	},
	"two kinds start small and grow once": func(p pair) {
		stock, sized := runBoth(p, scenario.TwoKinds)
		p.equal("most moves", sized.MostMoves, 1)
		p.about("bytes each", sized.BytesEach, stock.BytesEach)
	},
	"workers shrink as in stock Go, and regrow in one move": func(p pair) {
		stock, sized := runBoth(p, scenario.Workers)
		// Each of 2,000 jobs follows one or two halvings.
		p.between("stock's moves", stock.Moves, 3000, 6000)
		p.equal("moves", sized.Moves, 2000)
		p.between("idle bytes", sized.IdleBytes, 0, stock.IdleBytes+mib/2)
	},
}

// Without frame pointers, the callers of a wrapper share its site.
var throughWrappers = behaviourSet{
	"both through WaitGroup.Go":       func(p pair) { p.bursts(scenario.BurstsThroughWaitGroup) },
	"both through errgroup":           func(p pair) { p.bursts(scenario.BurstsThroughErrgroup) },
	"both through wrappers around it": func(p pair) { p.bursts(scenario.BurstsThroughWrappers) },
}

var behaviours = behaviourSet{
	"one batch learns from its own first goroutines": func(p pair) {
		p.between("moves", runSized(p, scenario.Batch).Moves, 1, 50)
	},
	"coroutines are sized": func(p pair) {
		p.between("moves", runSized(p, scenario.Coroutines).Moves, 1, movesWhileLearning)
	},
	"timers are sized": func(p pair) { p.between("moves", runSized(p, scenario.Timers).Moves, 1, movesWhileLearning) },
	"a site unlearns": func(p pair) {
		p.about("bytes each", runSized(p, scenario.Unlearn).BytesEach, runStock(p, scenario.Steady).BytesEach)
	},
	"a site learns more":                  func(p pair) { p.equal("moves", runSized(p, scenario.Deepen).Moves, 0) },
	"idle goroutines among bursts":        func(p pair) { p.bursts(scenario.Bursts) },
	"a flood stays in the default budget": func(p pair) { p.flood(64 * mib) },
	"a flood stays in a given budget":     func(p pair) { p.flood(4*mib, "PRESIZE=budget=4m") },
	"the budget follows the memory limit": func(p pair) { p.flood(20*mib, "GOMEMLIMIT=400MiB") },
	"a given budget outranks that default": func(p pair) {
		p.flood(48*mib, "GOMEMLIMIT=400MiB", "PRESIZE=budget=48m")
	},
	"leases in use can fill the budget, and take no more than stock's stacks": func(p pair) {
		stock, sized := runBoth(p, scenario.DeepCrowd)
		p.between("goroutines that never moved", sized.Unmoved, 1000, 64*mib/(64*kib))
		p.between("peak", sized.Peak, 0, stock.Peak*102/100)
	},
	"goroutines that stay leave most of the budget to others": func(p pair) {
		// Those of the last two collections don't count as idle yet.
		p.between("bytes leased", runSized(p, scenario.Lingering).Leased, 8*mib, 8*mib+60*64*kib)
	},
	"the pool keeps free memory for the next burst, unless it is asked for": func(p pair) {
		r := runSized(p, scenario.Released)
		p.between("bytes kept", r.Kept, 500*64*kib, 64*mib)
		p.between("bytes once freed", r.Freed, 0, runStock(p, scenario.Released).Freed+cacheNoise)
	},
	"there is no pool under ulimit, unless it is asked for": func(p pair) {
		if runtime.GOOS != "linux" {
			p.Skip("needs Linux")
		}
		p.emulator = []string{"sh", "-c", `ulimit -d 409600 && exec "$0" "$@"`}
		p.equal("the budget", runSized(p, scenario.MetricsWhenBusy).BudgetLimit, 0)
		p.between("sized", runSized(p, scenario.MetricsWhenBusy, "PRESIZE=budget=1m").Sized, 900, 1000)
	},
	"the pool leaves a heap that is near its limit room to grow": func(p pair) {
		// With the world stopped, the count depends only on that room.
		stock, sized := runBoth(p, scenario.Squeezed, "GOMAXPROCS=1", "GODEBUG=gcstoptheworld=2")
		p.between("collections", sized.Collections, 10, stock.Collections*9/8+1)
	},
	"a collection drains the caches": pair.drain,
	"off and stacks=0 are stock Go": func(p pair) {
		for _, set := range []string{"off", "stacks=0", "minstack=64k,off", "budget=0"} {
			stock, sized := runBoth(p, scenario.Steady, "PRESIZE="+set)
			p.equal("moves with "+set, sized.Moves, stock.Moves)
			p.about("bytes each with "+set, sized.BytesEach, stock.BytesEach)
		}
	},
	"minstack is a floor": func(p pair) {
		for _, set := range []string{"minstack=32k", "stacks=0,minstack=20000"} {
			sized := runSized(p, scenario.Minimum, "PRESIZE="+set)
			p.equal("moves", sized.Moves, 0)
			p.about("bytes of a new goroutine", sized.BytesEachNew, 32*kib)
			p.about("bytes after collections", sized.BytesEachOld, 32*kib)
		}
	},
	"maxstack is a ceiling": func(p pair) {
		sized := runSized(p, scenario.Steady, "PRESIZE=maxstack=20k,"+roomForIdleLeases)
		p.about("bytes each", sized.BytesEach, 16*kib)
		// Each of 1,000 goroutines doubles twice, from 16 KiB to 64.
		p.equal("moves", sized.Moves, 2000)
	},
	"a stack overflows where it would in stock Go": func(p pair) {
		for _, set := range []string{"PRESIZE=", "PRESIZE=minstack=64k"} {
			p.between("moves within the limit", runSized(p, scenario.Limit, set).Moves, 0, 10)
			out, err := Command([]string{set}, command(p, p.sized, scenario.Overflow)...).CombinedOutput()
			if err == nil || !strings.Contains(string(out), "stack overflow") {
				p.Errorf("with %s, no overflow: %v\n%s", set, err, out)
			}
		}
	},
}

func TestStacks(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			p := asUsersGet.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain})
			p.check(behaviours, throughWrappers, movers)
		})
	}
}

func TestStacksOnARM64(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || !Has("qemu-aarch64") {
		t.Skip("needs Linux and qemu-user, and is slow")
	}
	p := asUsersGet.buildPair(t, scenarios, []string{"GOARCH=arm64"}, "qemu-aarch64")
	p.check(movers, unenlarged, noCalls, behaviourSet{
		"both through wrappers around it": throughWrappers["both through wrappers around it"],
	})
}

func TestStacksOn386(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs linux/amd64, and is slow")
	}
	asUsersGet.buildPair(t, scenarios, []string{"GOARCH=386"}).check(behaviours, movers, unenlarged)
	fullest.buildPair(t, scenarios, []string{"GOARCH=386"}).check(behaviourSet{
		"held spans take at most 64 MiB of addresses": pair.holdsFewAddresses,
	})
}

func TestCgoChecksPointersOnALease(t *testing.T) {
	if !Has("gcc") {
		t.Skip("needs gcc")
	}
	if out := asUsersGet.run(t, nil, "run", "./testdata/cgocheck.go"); out != "100\n" {
		t.Errorf("it printed %q", out)
	}
}

func TestThePoolGivesBackWhatIsNotNeeded(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the real clock")
	}
	t.Parallel()
	p := asUsersGet.buildPair(t, scenarios, nil)
	want := runStock(p, scenario.Released).Freed
	p.between("bytes", runSized(p, scenario.Released.With("-wait")).Freed, 0, want+cacheNoise)
}

func TestTheBudgetFollowsTheCgroup(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	p := asUsersGet.buildInCgroup(t, scenarios, 160*mib)
	p.flood(8 * mib)
	p.flood(8*mib, "GOMEMLIMIT=400MiB")
}

// The stack memory of a seeded mix of depths, sleeps and collections is compared with
// stock's at every step.
func TestStacksStayWithinTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	for i, toolchain := range Toolchains {
		p := asUsersGet.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain})
		for seed := range 3 {
			mix := scenario.Mix.With(fmt.Sprint("-seed ", 10*i+seed))
			// On two Ps, stock Go's own stacks lie differently in their spans from run to run.
			stock := runStock(p, mix, "GOMAXPROCS=1")
			for _, budget := range []int{0, mib, 4 * mib, 64 * mib} {
				sized := runSized(p, mix, "GOMAXPROCS=1", fmt.Sprint("PRESIZE=budget=", budget))
				for step, bytes := range stock {
					if sized[step] > bytes+budget+cacheNoise {
						t.Errorf("%s, %s, budget %d: step %d has %d bytes, and stock has %d",
							toolchain, mix.Name, budget, step, sized[step], bytes)
					}
				}
			}
		}
	}
}

func TestAStableSiteWritesNoSharedWord(t *testing.T) {
	p := pair{T: t, sized: filepath.Join(t.TempDir(), "sized.exe")}
	asUsersGet.run(t, nil, "build", "-o", p.sized, scenarios)
	// The budget is 2,048 of its stacks.
	for _, inFlight := range []string{"100", "1000", "2000"} {
		r := runSized(p, scenario.SharedWrites.With("-inflight "+inFlight))
		p.between("writes", r.Writes, 0, r.Goroutines/200)
		p.equal("moves", r.Moves, 0)
	}
}

// manySites has more sites than the table has entries, and all of them grow.
const manySites = `package main

import "github.com/presize-dev/presize/e2e/gauge"

var done = make(chan bool)

func deep() { done <- gauge.Descend(20, nil) > 0 }

func main() {
	moved := 0
	for round := range 25 {
		for _, group := range groups {
			group()
			for range 20 {
				go deep()
				if <-done && round > 0 {
					moved++
				}
			}
		}
	}
	print(moved)
}
`

func TestHotSiteAmongManySites(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a large program")
	}
	const groups, perGroup, hotGoroutines = 200, 100, 24 * 200 * 20
	source := manySites + "var groups = []func(){\n" +
		strings.Repeat("func() {\n"+strings.Repeat("go deep(); <-done\n", perGroup)+"},\n", groups) + "}\n"
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	// The overlay puts the program in this module, where it may import gauge.
	overlay := fmt.Sprintf(`{"Replace": {"manysites/main.go": %q}}`, path)
	if err := os.WriteFile(path+".json", []byte(overlay), 0o666); err != nil {
		t.Fatal(err)
	}
	var moved int
	out := Output(t, nil, Presize(), "run", "-overlay", path+".json", "./manysites")
	if _, err := fmt.Sscan(out, &moved); err != nil || moved > hotGoroutines/100 {
		t.Errorf("of %d goroutines from the hot site, %s grew", hotGoroutines, out)
	}
}
