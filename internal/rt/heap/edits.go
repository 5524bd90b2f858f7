package heap

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that gives a small heap headroom.
func Feature() patch.Feature {
	return patch.Feature{Name: "heap", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "heap", Prefix: "presizeHeap", Source: source, Dir: "."}},
		Patch:      patch.Patch{Funcs: editedFuncs},
	}}}
}

var editedFuncs = []patch.Func{
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeHeapCollected()"},
		{Anchor: "gcMarkTermination(stw)", Protects: "a cycle must be measured before the pacer starts the next"},
	}},
	{Name: "gcControllerState.commit", Params: "bool", Edits: []patch.Edit{{
		Anchor: "c.gcPercentHeapGoal.Store(gcPercentHeapGoal)",
		// The runtime's tests make pacers of their own.
		After: "if !c.test { presizeHeapCommitted(gcPercentHeapGoal) }",
	}}},
	{Name: "gcControllerState.trigger", Edits: []patch.Edit{{
		Anchor: "triggerLowerBound := ((goal-c.heapMarked)/triggerRatioDen)*minTriggerRatioNum + c.heapMarked",
		After:  "if !c.test { triggerLowerBound = presizeHeapEarliestStart(triggerLowerBound, goal) }",
	}, {
		Anchor:   "maxTrigger = max(maxTrigger, minTrigger)",
		Protects: "the earliest start of a collection must win over the latest",
	}}},
	{Name: "gcControllerState.revise", Edits: []patch.Edit{{
		Anchor: "heapRemaining := heapGoal - int64(live)",
		Before: "if !c.test { heapGoal = int64(presizeHeapLatestEnd(uint64(heapGoal))) }",
	}}},
	{Name: "gcControllerState.heapGoalInternal", Edits: []patch.Edit{
		{Anchor: "goal = c.gcPercentHeapGoal.Load()", After: "if !c.test { goal = presizeHeapGoal(goal) }"},
		{Anchor: "goal = newGoal", Protects: "the headroom must yield to the memory limit"},
		{Anchor: "goal = c.triggered + minRunway", Protects: "a goal that falls must leave marking time to end"},
	}},
	{Name: "freeSpecial", Params: "*special, unsafe.Pointer, uintptr", Prologue: "presizeHeapSwept(s.kind)"},
}
