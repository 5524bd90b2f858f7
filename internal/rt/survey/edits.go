package survey

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that looks for sleepers.
func Feature() patch.Feature {
	return patch.Feature{Name: "survey", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "survey", Prefix: "presizeSurvey", Source: source, Dir: "."}},
		Patch:      patch.Patch{Funcs: editedFuncs},
		Amendments: patch.Patch{Funcs: []patch.Func{
			{Name: "presizeSurveyVisit", Params: "*g, bool, func()", Prologue: "presizeSurveyVisitsMade.Add(1)"},
		}},
	}}}
}

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{{Anchor: "gcinit()", After: "presizeSurveyInit()"}}},
	{Name: "park_m", Params: "*g", Edits: []patch.Edit{
		{Anchor: "casgstatus(gp, _Grunning, _Gwaiting)", After: "presizeNeedsSysmon := presizeSurveyParking(gp)"},
		{Anchor: "schedule()", Before: "if presizeNeedsSysmon { presizeBackgroundWakeSysmon() }"},
	}},
	{Name: "sysmon", Edits: []patch.Edit{
		{Anchor: "sched.sysmonwait.Store(true)", Protects: "whoever makes a survey due must see that sysmon sleeps"},
		{Anchor: "sleep := forcegcperiod / 2", After: "sleep = presizeSurveySysmonSleep(sleep, now)"},
		{Anchor: "unlock(&sched.sysmonlock)", Before: "presizeSurveyStartIfDue(now)"},
	}},
	{Name: "forcegchelper", Edits: []patch.Edit{{
		Anchor: "goparkunlock(&forcegc.lock, waitReasonForceGCIdle, traceBlockSystemGoroutine, 1)",
		After:  "presizeSurveyHelp()",
	}}},
}
