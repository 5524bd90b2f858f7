package trim

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go measuring/*.go sparse/*.go
var source embed.FS

// Feature returns the part of the patch that gives memory back after a peak.
func Feature() patch.Feature {
	folder := func(name, dir string) []patch.Folder {
		return []patch.Folder{{Name: name, Prefix: "presizeTrim", Source: source, Dir: dir}}
	}
	return patch.Feature{Name: "trim", Targets: []patch.Target{
		{ImportPath: "runtime", Patch: runtimePatch, Added: folder("trim", ".")},
		{ImportPath: "internal/runtime/maps", Patch: mapsPatch, Added: folder("sparse", "sparse")},
		{ImportPath: "testing", Patch: testingPatch, Added: folder("measuring", "measuring")},
	}}
}

var runtimePatch = patch.Patch{Funcs: []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeTrimInit()"},
	}},
	{Name: "sysmon", Edits: []patch.Edit{
		{Anchor: "sleep := forcegcperiod / 2", After: "sleep = presizeTrimSysmonSleep(sleep, now)"},
		{Anchor: "unlock(&sched.sysmonlock)", Before: "presizeTrimStartIfDue(now)"},
	}},
	{Name: "forcegchelper", Edits: []patch.Edit{{
		Anchor: "goparkunlock(&forcegc.lock, waitReasonForceGCIdle, traceBlockSystemGoroutine, 1)",
		After:  "presizeTrimHelp()",
	}}},
}}

const isLarge = "m.dirLen >= presizeTrimFewestTables"

var mapsPatch = patch.Patch{
	Structs: []patch.Struct{{
		Name:     "Map",
		Fields:   "used seed dirPtr dirLen globalDepth globalShift writing tombstonePossible clearSeq",
		Protects: "a map's history of shrinking is kept in the padding before clearSeq",
	}},
	Funcs: []patch.Func{
		{Name: "Map.Delete", Params: "*abi.MapType, unsafe.Pointer", Edits: []patch.Edit{
			{
				Anchor: "idx := m.directoryIndex(hash)",
				After:  "if " + isLarge + " { presizeTrimDeleting(typ, m, m.directoryAt(idx)) }",
			},
			{Anchor: "m.seed = uintptr(rand())", After: "if presizeTrimHasShrunk(m) { m.clearSeq++ }"},
		}},
		{
			Name: "Iter.grownKeyElem", Params: "unsafe.Pointer, uintptr",
			Prologue: "if presizeTrimWasEmptied(it) { return nil, nil, false }",
		},
		{
			Name: "table.rehash", Params: "*abi.MapType, *Map",
			Prologue: "if presizeTrimHasShrunk(m) && presizeTrimRegrow(typ, m, t) { return }",
		},
		{
			Name: "Iter.Elem",
			Prologue: "if it.elem != nil && it.tab != nil && it.tab.index == -1 && presizeTrimHasShrunk(it.m) { " +
				"return presizeTrimMovedElement(it) }",
		},
		{Name: "table.grow", Params: "*abi.MapType, *Map, uint16", Edits: []patch.Edit{
			{Anchor: "newTable := newTable(typ, uint64(newCapacity), t.index, t.localDepth)", Protects: growCanShrink},
			{Anchor: "m.replaceTable(newTable)", Protects: growCanShrink},
			{Anchor: "t.index = -1", Protects: growCanShrink},
		}},
	},
}

const growCanShrink = "a table is shrunk by the function that grows one, which must take any size and tell iterators"

var testingPatch = patch.Patch{Funcs: []patch.Func{
	{
		Name: "AllocsPerRun", Params: "int, func()",
		Prologue: "presizeTrimCountMeasuring(1); defer presizeTrimCountMeasuring(-1)",
	},
}}
