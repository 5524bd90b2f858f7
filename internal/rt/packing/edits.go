package packing

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that packs the stacks of sleeping goroutines.
func Feature() patch.Feature {
	return patch.Feature{Name: "packing", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "packing", Prefix: "presizePacking", Source: source, Dir: "."}},
		Patch: patch.Patch{
			Fields: []patch.Field{
				{Struct: "g", Decl: "presizePacked presizePackingState"},
				{Struct: "mcache", Decl: "presizePacking presizePackingCache"},
				{Struct: "p", Decl: "presizeLayouts presizePackingLayouts"},
				{Struct: "adjustinfo", Decl: "presizeLayout uintptr"},
			},
			Funcs:   editedFuncs,
			Callers: knownCallers,
		},
		Harsh: patch.Patch{Funcs: []patch.Func{
			{Name: "park_m", Params: "*g", Edits: []patch.Edit{
				{Anchor: "schedule()", Before: "if presizeIsHarsh { presizePackingPackAtOnce(gp) }"},
			}},
			{Name: "scanstack", Params: "*g, *gcWork", Edits: []patch.Edit{
				{Anchor: "state.stack = gp.stack", Before: "presizePackingCheckSlot(gp)"},
			}},
			{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
				{Anchor: "gogo(&gp.sched)", Before: "presizePackingCheckAwake(gp)"},
			}},
			{Name: "coroswitch_m", Params: "*g", Edits: []patch.Edit{
				{Anchor: "gogo(&gnext.sched)", Before: "presizePackingCheckAwake(gnext)"},
			}},
		}},
		Amendments: patch.Patch{Funcs: []patch.Func{
			{Name: "presizePackingIsEager", Prologue: `return presizeIsHarsh || presizePackingEagerly != ""`},
			{Name: "presizePackingAdjustFrames", Params: "*g, *adjustinfo", Edits: []patch.Edit{
				{Anchor: "l := presizePackingLayoutOf(gp, info)", After: "presizePackingCheckLayout(gp, info, l)"},
			}},
		}},
	}}}
}

var knownCallers = []patch.Callers{
	{
		// The others resume a coroutine, or the goroutine that was running already.
		Of:       "gogo",
		Only:     []string{"execute", "coroswitch_m", "recovery", "newstack", "gdestroy", "goschedguarded_m"},
		Protects: "a packed goroutine must not run until execute has unpacked it",
	},
	{
		Of:       "copystack",
		Only:     []string{"newstack", "shrinkstack"},
		Protects: "only packing may move a packed goroutine",
	},
}

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizePackingInit()"},
	}},
	{Name: "scanstack", Params: "*g, *gcWork", Edits: []patch.Edit{
		{Anchor: "shrinkstack(gp)", After: "presizePackingScanning(gp)"},
		{Anchor: "state.stack = gp.stack", Protects: "a stack must be moved before it is scanned, not during that"},
	}},
	{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
		{Anchor: "newg.startpc = fn.fn", After: "presizePackingSpawn(newg)"},
	}},
	{Name: "park_m", Params: "*g", Edits: []patch.Edit{
		{Anchor: "casgstatus(gp, _Grunning, _Gwaiting)", Before: "presizePackingParking(gp)"},
	}},
	{Name: "shrinkstack", Params: "*g", Prologue: "if gp.presizePacked.stockSize != 0 { return }"},
	{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
		{Anchor: "u.init(gp, 0)", Replace: "presizePackingStartWalk(&u, gp, &adjinfo)"},
		{Anchor: "adjustframe(&u.frame, &adjinfo)", Protects: "packing does only this to each frame"},
		{Anchor: "stackfree(old)", Replace: "presizePackingFreeOld(gp, old)"},
	}},
	{
		Name: "adjustpointer", Params: "*adjustinfo, unsafe.Pointer",
		Prologue: "if adjinfo.presizeLayout != 0 { presizePackingAddPointer(adjinfo, uintptr(vpp)); return }",
	},
	{Name: "adjustpointers", Params: "unsafe.Pointer, *bitvector, *adjustinfo, funcInfo", Edits: []patch.Edit{{
		Anchor: "pp := (*uintptr)(add(scanp, (i+j)*goarch.PtrSize))",
		After: "if adjinfo.presizeLayout != 0 { " +
			"presizePackingAddPointer(adjinfo, uintptr(unsafe.Pointer(pp))); continue }",
	}}},
	{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
		{
			Anchor:   "tryRecordGoroutineProfile(gp, nil, osyield)",
			Protects: "a goroutine profile must be done with a stack before it is unpacked",
		},
		{Anchor: "mp.curg = gp", Before: "if presizePackingHasBeenVisited(gp) { presizePackingWake(gp) }"},
	}},
	{Name: "coroswitch_m", Params: "*g", Edits: []patch.Edit{
		{Anchor: "gp.waitreason = waitReasonCoroutine", Protects: "a coroutine's wait must never be taken for a sleep"},
	}},
	{Name: "traceSnapshotMemory", Params: "uintptr", Edits: []patch.Edit{{
		// A program can set traceallocfree as it runs, and a slot has no size that a trace can give.
		Anchor: "trace.GoroutineStackExists(gp.stack.lo, gp.stack.hi-gp.stack.lo)",
		Before: "if gp.presizePacked.stockSize != 0 { return }",
	}}},
	{Name: "stackcache_clear", Params: "*mcache", Prologue: "presizePackingDrain(&c.presizePacking, false)"},
	{Name: "freemcache", Params: "*mcache", Edits: []patch.Edit{
		{Anchor: "stackcache_clear(c)", Before: "presizePackingDrain(&c.presizePacking, true)"},
	}},
	{Name: "sysmon", Edits: []patch.Edit{
		{Anchor: "usleep(delay)", After: "presizePackingUpdateClock()"},
		{Anchor: "sched.sysmonwait.Store(true)", After: "presizePackingStopClock()"},
	}},
}
