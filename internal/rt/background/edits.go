package background

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that runs background work and early collections.
func Feature() patch.Feature {
	return patch.Feature{Name: "background", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "background", Prefix: "presizeBackground", Source: source, Dir: "."}},
		Patch:      patch.Patch{Funcs: editedFuncs},
		Amendments: patch.Patch{Funcs: []patch.Func{
			{Name: "presizeBackgroundIsHarsh", Prologue: "return presizeIsHarsh"},
			{Name: "presizeBackgroundTestTime", Prologue: "return presizeBackgroundTestClock.Load()"},
		}},
	}}}
}

var editedFuncs = []patch.Func{
	{Name: "forcegchelper", Edits: []patch.Edit{
		{
			Anchor: `println("GC forced")`,
			Before: "if !(gcTrigger{kind: gcTriggerTime, now: nanotime()}).test() { continue }",
		},
		{
			Anchor:   "gcStart(gcTrigger{kind: gcTriggerTime, now: nanotime()})",
			Protects: "a helper that was woken for other work must collect only if that is due",
		},
	}},
	{Name: "gcTrigger.test", Edits: []patch.Edit{{
		Anchor: "lastgc := int64(atomic.Load64(&memstats.last_gc_nanotime))",
		After:  "if presizeBackgroundCollectionIsDue(t.now, lastgc) { return true }",
	}}},
	{Name: "sysmon", Edits: []patch.Edit{
		{Anchor: "sleep := forcegcperiod / 2", After: "sleep = presizeBackgroundSysmonSleep(sleep)"},
	}},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeBackgroundCollected()"},
	}},
}
