package stacks

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that sizes stacks.
func Feature() patch.Feature {
	return patch.Feature{Name: "stacks", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "stacks", Prefix: "presizeStacks", Source: source, Dir: "."}},
		Patch: patch.Patch{
			Fields: []patch.Field{
				{Struct: "g", Decl: "presizeStack presizeStacksState"},
				{Struct: "mcache", Decl: "presizeStacks presizeStacksCache"},
			},
			Funcs:   editedFuncs,
			Callers: knownCallers,
		},
		Harsh: harshPatch,
	}}}
}

var knownCallers = []patch.Callers{
	{
		Of:       "stackfree",
		Only:     []string{"copystack", "gfput", "gfget", "markrootFreeGStacks", "allocm", "mexit"},
		Protects: "a stack must not be freed without ending its lease",
	},
	{
		Of:       "copystack",
		Only:     []string{"newstack", "shrinkstack"},
		Protects: "a stack must not be moved without ending its lease",
	},
	{
		Of:       "gfput",
		Only:     []string{"gdestroy"},
		Protects: "a dead goroutine's lease must end before its stack is reused or freed",
	},
	{
		Of:       "newproc1",
		Only:     []string{"newproc", "newcoro", "synctestRun", "debugCallWrap"},
		Protects: "nothing may point into a goroutine's stack before it first runs",
	},
}

const movedWhenUnstarted = "an unstarted goroutine is moved by hand, which adjusts only sched.sp and stktopsp"

// floorSize is the least size for a new stack, for one that shrinks, and for the size that Go adapts new ones to.
const floorSize = "presizeStacksConfig.floor"

const sameSize = "the short cut must grow a stack to the size that Go would"

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeStacksInit(goexperiment.CgoCheck2 || goexperiment.RuntimeSecret)"},
	}},
	{Name: "setMaxStack", Params: "int", Edits: []patch.Edit{
		{Anchor: "maxstacksize = uintptr(in)", After: "presizeStacksMaxStackChanged()"},
	}},
	{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
		{Anchor: "malg(stackMin)", Replace: "malg(int32(" + floorSize + " - stackSystem))"},
		{
			Anchor:   "totalSize := uintptr(4*goarch.PtrSize + sys.MinFrameSize)",
			Protects: "the highest word of a stack must be unused, since a lease keeps its twin there",
		},
		{Anchor: "newg.stktopsp = sp", Protects: movedWhenUnstarted},
		{Anchor: "gostartcallfn(&newg.sched, fn)", Protects: movedWhenUnstarted},
		{Anchor: "newg.gopc = callerpc", Protects: "the site is found from gopc"},
		{Anchor: "newg.startpc = fn.fn", Protects: "the site is found from startpc"},
		{Anchor: "isSystemGoroutine(newg, false)", Replace: "presizeStacksClassify(newg, callergp)"},
		{
			Anchor: "gcController.addScannableStack(pp, int64(newg.stack.hi-newg.stack.lo))",
			After:  "presizeStacksSpawn(newg, parked)",
		},
		{
			Anchor:   "casgstatus(newg, _Gdead, status)",
			Protects: "the collector must not scan a coroutine while it is given its stack",
		},
	}},
	{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
		{
			Anchor: "casgstatus(gp, _Grunnable, _Grunning)",
			After:  "if gp.presizeStack.flags&presizeStacksUnstarted != 0 { presizeStacksStart(gp) }",
		},
		{Anchor: "gogo(&gp.sched)", Protects: "a goroutine must get its stack before it runs"},
	}},
	{Name: "gdestroy", Params: "*g", Edits: []patch.Edit{
		{
			Anchor: "casgstatus(gp, _Grunning, _Gdead)",
			After:  "if gp.presizeStack.flags != 0 || gp.presizeStack.lease != 0 { presizeStacksExit(gp) }",
		},
		{
			Anchor:   "gcController.addScannableStack(pp, -int64(gp.stack.hi-gp.stack.lo))",
			Protects: "the pacer must be told of the stack that the goroutine is left with",
		},
		{
			Anchor:  "isSystemGoroutine(gp, false)",
			Replace: "(gp.presizeStack.site == 0 && isSystemGoroutine(gp, false))",
		},
	}},
	// A lease is given back by whoever ends it, and Exit may leave a goroutine with no stack.
	{Name: "stackfree", Params: "stack", Prologue: "if stk.lo == 0 || presizeStacksIsInPool(stk.lo) { return }"},
	// These two tell Go's memory from any other by its span, which a lease lacks.
	{Name: "reflect_verifyNotInHeapPtr", Params: "uintptr", Prologue: "if presizeStacksIsInPool(p) { return false }"},
	{
		Name: "cgoIsGoPointer", Params: "unsafe.Pointer",
		Prologue: "if presizeStacksIsInPool(uintptr(p)) { return true }",
	},
	{Name: "newstack", Edits: []patch.Edit{
		{
			Anchor: "oldsize := gp.stack.hi - gp.stack.lo",
			Before: "if gp.presizeStack.lease != 0 && stackguard0 != stackForceMove && " +
				"presizeStacksGrowInPlace(gp) { gogo(&gp.sched) }",
		},
		{Anchor: "newsize := oldsize * 2", Protects: sameSize},
		{Anchor: "max := uintptr(funcMaxSPDelta(f))", Protects: sameSize},
		{Anchor: "needed := max + stackGuard", Protects: sameSize},
		{Anchor: "used := gp.stack.hi - gp.sched.sp", Protects: sameSize},
		{Anchor: "newsize *= 2", Protects: sameSize},
		{Anchor: "copystack(gp, newsize)", Replace: "presizeStacksGrow(gp, newsize)"},
	}},
	{Name: "scanstack", Params: "*g, *gcWork", Prologue: "if gp.presizeStack.lease != 0 { presizeStacksScanned(gp) }"},
	{Name: "shrinkstack", Params: "*g", Edits: []patch.Edit{
		{Anchor: "newsize := oldsize / 2", After: "if newsize < " + floorSize + " { return }"},
		{Anchor: "copystack(gp, newsize)", Replace: "presizeStacksMove(unsafe.Pointer(gp), newsize)"},
	}},
	{Name: "stackcache_clear", Params: "*mcache", Prologue: "presizeStacksDrain(&c.presizeStacks)"},
	{Name: "gcMarkTermination", Params: "worldStop", Edits: []patch.Edit{
		{Anchor: "mp = nil", After: "presizeStacksRelease(presizeStacksKeptFor)"},
	}},
	{Name: "mheap.scavengeAll", Prologue: "presizeStacksRelease(0)"},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{
			Anchor: "gcComputeStartingStackSize()",
			After:  "startingStackSize = max(startingStackSize, uint32(" + floorSize + "))",
		},
	}},
}

var harshPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
		{Anchor: "newg.trackingSeq = uint8(cheaprand())", After: "presizeStacksMislead(newg)"},
	}},
	{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
		{Anchor: "gp.waitsince = 0", After: "presizeStacksCheckStack(gp)"},
	}},
	{Name: "scanstack", Params: "*g, *gcWork", Edits: []patch.Edit{
		{Anchor: "state.stack = gp.stack", Before: "presizeStacksCheckStack(gp)"},
	}},
	{Name: "newstack", Edits: []patch.Edit{
		{Anchor: "casgstatus(gp, _Grunning, _Gcopystack)", Before: "presizeStacksCheckGrowth(gp, newsize)"},
		{Anchor: "casgstatus(gp, _Gcopystack, _Grunning)", Before: "presizeStacksCheckStack(gp)"},
	}},
	{Name: "copystack", Params: "*g, uintptr", Prologue: "presizeStacksCheckMove(gp, newsize)"},
	{Name: "freeStackSpans", Prologue: "if presizeIsHarsh { presizeStacksRelease(0) }"},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeStacksCheckPool()"},
	}},
}}
