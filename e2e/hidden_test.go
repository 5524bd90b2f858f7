package e2e

import (
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/scenario"
)

// hiddenPointers has each way to hold one while packing moves its stack.
var hiddenPointers = []gauge.Scenario[scenario.HiddenResult]{
	scenario.HiddenOnStack, scenario.HiddenFarDown, scenario.HiddenOnHeap,
	scenario.HiddenInSend, scenario.HiddenCompared, scenario.HiddenByNeighbours, scenario.HiddenAfterWaking,
	scenario.HiddenInGaps,
}

func TestHiddenPointersAreAsHarmlessAsInStockGo(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		p := asUsersGet.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain})
		for _, holding := range append(hiddenPointers, scenario.HiddenBesideLeases) {
			stock, sized := runBoth(p, holding)
			p.equal(toolchain+", "+holding.Name+", stock's intact", stock.Intact, 3000)
			p.equal(toolchain+", "+holding.Name+", intact", sized.Intact, 3000)
		}
		p.equal(toolchain+", intact in large starting stacks", runSized(p, scenario.HiddenInLargeStarts).Intact, 16)
	}
}

func TestHiddenPointersStayHarmlessWhenPacked(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		p := fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain})
		for _, holding := range hiddenPointers {
			p.equal(toolchain+", "+holding.Name+", intact", runSized(p, holding).Intact, 3000)
		}
		given := runSized(p, scenario.GivenAway)
		p.between(toolchain+", placeholders given away", given.Placeholders, 50, 100)
		p.equal(toolchain+", those that their new owner's growth changed", given.Changed, 0)
	}
}

// Where a stranded pointer lands is chance, so a scenario gets several tries to crash.
func TestHiddenPointersCrashWithoutTheirFeature(t *testing.T) {
	parallelIfShort(t)
	p := fullest.buildPair(t, scenarios, []string{"GOFLAGS=-ldflags=-X=runtime.presizeDanglingDisabled=1"})
	for _, holding := range hiddenPointers {
		if holding == scenario.HiddenInSend {
			continue // Packing itself leaves such a sender alone.
		}
		hasCrashed := false
		for try := 0; try < 10 && !hasCrashed; try++ {
			out, _ := Command(nil, command(p, p.sized, holding)...).CombinedOutput()
			hasCrashed = strings.Contains(string(out), "goroutine ")
		}
		if !hasCrashed {
			t.Errorf("%s passes without the feature, so it proves nothing", holding.Name)
		}
	}
}
