package marking

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that lets a collection mark with more of the CPUs.
func Feature() patch.Feature {
	return patch.Feature{Name: "marking", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "marking", Prefix: "presizeMarking", Source: source, Dir: "."}},
		Patch:      patch.Patch{Funcs: editedFuncs},
	}}}
}

// The runtime's tests make pacers and limiters of their own, which have test set.
var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{{Anchor: "gcinit()", After: "presizeMarkingInit()"}}},
	{Name: "gcControllerState.startCycle", Params: "int64, int, gcTrigger", Edits: []patch.Edit{{
		Anchor: "c.dedicatedMarkWorkersNeeded.Store(dedicatedMarkWorkersNeeded)",
		After:  "if !c.test { presizeMarkingStarting(procs, dedicatedMarkWorkersNeeded) }",
	}}},
	{Name: "gcControllerState.endCycle", Params: "int64, int, bool or int64, int", Edits: []patch.Edit{{
		Anchor: "utilization := gcBackgroundUtilization",
		After:  "if !c.test { utilization = presizeMarkingEnded(assistDuration * int64(procs)) }",
	}}},
	{Name: "gcControllerState.commit", Params: "bool", Edits: []patch.Edit{{
		Anchor: "c.runway.Store(uint64((c.consMark * (1 - gcGoalUtilization) / (gcGoalUtilization)) * " +
			"float64(c.lastHeapScan+c.lastStackScan.Load()+c.globalsScan.Load())))",
		After: "if !c.test { presizeMarkingCommitted() }",
	}}},
	{Name: "gcCPULimiterState.updateLocked", Params: "int64", Edits: []patch.Edit{{
		Anchor: "windowGCTime += int64(float64(windowTotalTime) * gcBackgroundUtilization)",
		After:  "if !l.test { windowGCTime += presizeMarkingExtraTime(windowTotalTime, idleTime) }",
	}}},
}
