package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/presize-dev/presize/e2e/containers"
	sizing "github.com/presize-dev/presize/internal/rt/containers"
)

const (
	containerScenarios = "./containers/runner"
	withSlices         = "PRESIZE=slices=1"
)

func TestContainers(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, containerScenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(containerBehaviours)
		})
	}
}

var containerBehaviours = behaviourSet{
	"steady sizes are skipped to": func(p pair) {
		stock, sized := runBoth(p, containers.Allocations, withSlices)
		for i, cost := range stock.All {
			saving := cost.Bytes / 3
			if cost.Kind == "large map" { // only its first table skips
				saving = stock.Map.Bytes / 3
			}
			p.between("bytes of "+cost.Kind, sized.All[i].Bytes, 1, cost.Bytes-saving)
			p.between("allocations of "+cost.Kind, sized.All[i].Allocations, 1, cost.Allocations)
		}
		p.equal("allocations for 1 KiB", sized.KiB.Allocations, 2)
		p.between("bytes for 1 KiB", sized.KiB.Bytes, kib, kib*12/10)
	},
	"maps are sized apart from slices": func(p pair) {
		stock, sized := runBoth(p, containers.Allocations)
		p.between("bytes of a map", sized.Map.Bytes, 1, stock.Map.Bytes*2/3)
		p.equal("allocations of a slice", sized.Slice.Allocations, stock.Slice.Allocations)
		for _, settings := range []string{"maps=0", "slices=1,shake=1,off"} {
			unsized := runSized(p, containers.Allocations, "PRESIZE="+settings)
			p.equal("allocations of a map with "+settings, unsized.Map.Allocations, stock.Map.Allocations)
			p.equal("allocations of a slice with "+settings, unsized.Slice.Allocations, stock.Slice.Allocations)
		}
	},
	"capacities are stock's unless asked for, and make's always": func(p pair) {
		stock := runStock(p, containers.Capacities)
		for settings, same := range map[string]bool{"": true, "slices=1": false, "shake=1": false} {
			sized := runSized(p, containers.Capacities, "PRESIZE="+settings)
			if sized.Made != stock.Made || (sized.Grown == stock.Grown) != same {
				p.Errorf("with %q: %+v, and stock has %+v", settings, sized, stock)
			}
		}
	},
	"shake exposes aliasing": func(p pair) {
		p.equal("wrong results", runSized(p, containers.Alias), 0)
		p.equal("wrong results with shake", runSized(p, containers.Alias, "PRESIZE=shake=1"), 20)
	},
	"shake gives less capacity too, as skips can": func(p pair) {
		p.equal("in stock Go", runStock(p, containers.LessCapacity), 0)
		p.between("with skips", runSized(p, containers.LessCapacity, withSlices), 1, 200)
		p.between("with shake", runSized(p, containers.LessCapacity, "PRESIZE=shake=1,seed=1"), 1, 200)
	},
	"shake repeats itself from the seed that it prints": func(p pair) {
		printed := func(settings string) string {
			return Output(p, []string{"PRESIZE=" + settings}, command(p, p.sized, containers.Capacities)...)
		}
		first := printed("shake=1")
		if again := printed(regexp.MustCompile(`shake=1,seed=\d+`).FindString(first)); again != first {
			p.Errorf("first %s, then %s", first, again)
		}
		a := runSized(p, containers.Capacities, "PRESIZE=shake=1,seed=0")
		b := runSized(p, containers.Capacities, "PRESIZE=shake=1,seed=1")
		if a.Grown == b.Grown {
			p.Error("two seeds give the same capacities")
		}
	},
	"a clone does not copy a wrong skip": func(p pair) {
		// A thread that started for a second P would take 5 KiB of the heap that is measured.
		stock, sized := runBoth(p, containers.WrongSkip, "GOMAXPROCS=1")
		p.between("bytes of the maps", sized.Skipped, stock.Skipped*4, stock.Skipped*20)
		p.about("bytes of their clones", sized.Clones, stock.Clones)
	},
	"a clone has the room that it would have in stock Go": func(p pair) {
		stock, sized := runBoth(p, containers.RefilledClones, "GOMAXPROCS=1")
		for i, want := range stock.Allocations {
			p.between("allocations", sized.Allocations[i], 1, want)
		}
	},
	"a reused map allocates nothing once it is warm": func(p pair) {
		// The collector allocates too, so it runs only when the scenario asks.
		stock, sized := runBoth(p, containers.ReusedMaps, "GOMAXPROCS=1", "GOGC=off")
		for i, want := range stock {
			what := fmt.Sprintf("%d elements, emptied by %s", want.Elements, want.Emptier)
			p.between("first uses of "+what, sized[i].Cold, 1, want.Cold-1)
			p.equal("later uses of "+what, sized[i].Warm, 0)
		}
	},
	"skips go on between distant collections": func(p pair) {
		stock, sized := runBoth(p, containers.UnderBallast, withSlices)
		p.between("bytes of a slice", sized.Slice.Bytes, 1, stock.Slice.Bytes/2)
		p.between("bytes of a map", sized.Map.Bytes, 1, stock.Map.Bytes*2/3)
	},
	"they behave as the model does": func(p pair) {
		for _, settings := range []string{"slices=1", "slices=1,record=1", "shake=1,seed=1"} {
			runSized(p, containers.Model, "PRESIZE="+settings)
		}
	},
}

// The live heap of a seeded mix of sizes, lifetimes, clones and sites is compared with
// stock's after every collection.
func TestContainersStayWithinTheBound(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	for i, toolchain := range toolchainsIfWhole() {
		t.Run(toolchain, func(t *testing.T) {
			p := fullest.buildPair(t, containerScenarios, []string{"GOTOOLCHAIN=" + toolchain})
			for seed := range 2 {
				mix := containers.Mix.With(fmt.Sprint("-seed ", 10*i+seed))
				stock := runStock(p, mix)
				for _, settings := range []string{"PRESIZE=", withSlices} {
					for phase, bytes := range runSized(p, mix, settings) {
						what := fmt.Sprintf("%s, %s: live bytes after phase %d", mix.Name, settings, phase)
						p.between(what, bytes, 1, stock[phase]+sizing.Bound)
					}
				}
			}
		})
	}
}

// Probes are picked at random, so the runs on each toolchain are averaged.
func TestTheLiveHeapStaysNearStocks(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	ratios := map[string]float64{}
	for _, toolchain := range Toolchains {
		p := fullest.buildPair(t, containerScenarios, []string{"GOTOOLCHAIN=" + toolchain})
		stock, sized := runBoth(p, containers.Heaps, withSlices)
		for i, heap := range stock {
			ratios[heap.Sizes] += float64(sized[i].Bytes) / float64(heap.Bytes) / float64(len(Toolchains))
		}
	}
	for sizes, ratio := range ratios {
		if ratio > 1.15 || ratio < 0.5 {
			t.Errorf("%s: %.2f of stock's heap", sizes, ratio)
		}
	}
}

func TestContainersAgainstTheModelUnderRace(t *testing.T) {
	if testing.Short() || !Has("gcc") {
		t.Skip("needs gcc, and is slow")
	}
	for _, toolchain := range toolchainsIfWhole() {
		p := pair{T: t, sized: filepath.Join(t.TempDir(), "sized.exe")}
		fullest.run(t, []string{"GOTOOLCHAIN=" + toolchain}, "build", "-race", "-o", p.sized, containerScenarios)
		runSized(p, containers.Model, withSlices)
	}
}
