package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestContainers(t *testing.T) {
	for _, toolchain := range Toolchains {
		p := buildPair(t, "./containers", []string{"GOTOOLCHAIN=" + toolchain})
		for name, check := range containerBehaviours {
			t.Run(toolchain+"/"+name, func(t *testing.T) {
				p.T = t
				check(p)
			})
		}
	}
}

var containerBehaviours = map[string]func(pair){
	"steady sizes are skipped to": func(p pair) {
		stock, sized := p.both("allocations", "PRESIZE=slices=1")
		for name, bytes := range stock {
			if strings.HasSuffix(name, " bytes") {
				p.within(sized, name, 0, bytes*2/3)
			}
		}
		p.within(sized, "1 KiB", 2, 2)
		p.within(sized, "1 KiB bytes", kib, kib*12/10)
	},
	"only maps are by default": func(p pair) {
		stock, sized := p.both("allocations")
		p.within(sized, "map bytes", 0, stock["map bytes"]*2/3)
		p.within(sized, "slice", stock["slice"], stock["slice"])
		for _, settings := range []string{"maps=0", "slices=1,shake=1,off"} {
			unsized := p.run(p.sized, "allocations", "PRESIZE="+settings)
			p.within(unsized, "map", stock["map"], stock["map"])
			p.within(unsized, "slice", stock["slice"], stock["slice"])
		}
	},
	"capacities are stock's unless asked for, and make's always": func(p pair) {
		stock := p.run(p.stock, "capacities")
		for settings, same := range map[string]bool{"": true, "slices=1": false, "shake=1": false} {
			sized := p.run(p.sized, "capacities", "PRESIZE="+settings)
			if sized["made"] != stock["made"] || (sized["grown"] == stock["grown"]) != same {
				p.Errorf("with %q: %v, and stock has %v", settings, sized, stock)
			}
		}
	},
	"shake exposes aliasing": func(p pair) {
		p.within(p.run(p.sized, "alias"), "wrong", 0, 0)
		p.within(p.run(p.sized, "alias", "PRESIZE=shake=1"), "wrong", 20, 20)
	},
	"shake repeats itself from the seed that it prints": func(p pair) {
		run := func(settings string) string { return Output(p, []string{"PRESIZE=" + settings}, p.sized, "capacities") }
		first := run("shake=1")
		if again := run(regexp.MustCompile(`shake=1,seed=\d+`).FindString(first)); again != first {
			p.Errorf("first %s, then %s", first, again)
		}
		if a, b := p.run(p.sized, "capacities", "PRESIZE=shake=1,seed=0"), p.run(p.sized, "capacities", "PRESIZE=shake=1,seed=1"); a["grown"] == b["grown"] {
			p.Error("two seeds give the same capacities")
		}
	},
	"they behave as the model does": func(p pair) {
		for _, settings := range []string{"slices=1", "slices=1,record=1", "shake=1,seed=1"} {
			p.within(p.run(p.sized, "model", "PRESIZE="+settings), "checked", 1, 1)
		}
	},
}

// Probes are picked at random, so the runs on each toolchain are averaged.
func TestTheLiveHeapStaysNearStocks(t *testing.T) {
	ratios := map[string]float64{}
	for _, toolchain := range Toolchains {
		stock, sized := buildPair(t, "./containers", []string{"GOTOOLCHAIN=" + toolchain}).both("heaps", "PRESIZE=slices=1")
		for name, bytes := range stock {
			ratios[name] += float64(sized[name]) / float64(bytes) / float64(len(Toolchains))
		}
	}
	for name, ratio := range ratios {
		if ratio > 1.15 || ratio < 0.5 {
			t.Errorf("%s: %.2f of stock's heap", name, ratio)
		}
	}
}

func TestContainersAgainstTheModelUnderRace(t *testing.T) {
	if !Has("gcc") {
		t.Skip("needs gcc")
	}
	for _, toolchain := range Toolchains {
		p := pair{T: t, sized: filepath.Join(t.TempDir(), "sized.exe")}
		Output(t, []string{"GOTOOLCHAIN=" + toolchain}, Presize(), "-set", "slices=1", "build", "-race", "-o", p.sized, "./containers")
		p.within(p.run(p.sized, "model"), "checked", 1, 1)
	}
}
