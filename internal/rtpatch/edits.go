package rtpatch

import (
	"slices"

	"github.com/presize-dev/presize/internal/patch"
)

// runtimePatch says which hook goes where. A name that starts with "presize" is
// one of package hooks.
func runtimePatch(goos string) *patch.Patch {
	return &patch.Patch{
		// Only ever at the end: debuggers and eBPF agents know the other offsets.
		Fields: []patch.Field{
			{Struct: "g", Decl: "presize presizeGoroutine"},
			{Struct: "mcache", Decl: "presize presizeCache"},
		},
		Funcs: slices.Concat([]patch.Func{
			{Name: "schedinit", Params: "", Edits: []patch.Edit{
				{Anchor: "goenvs()"},
				{Anchor: "secure()"},
				{Anchor: "gcinit()", After: "presizeInit()"},
			}},
			{Name: "setMaxStack", Params: "int", Edits: []patch.Edit{
				{Anchor: "maxstacksize = uintptr(in)", After: "presizeMaxStackChanged()"},
			}},
			{Name: "dopanic_m", Params: "*g, uintptr, uintptr, *synctestBubble", Edits: []patch.Edit{
				{Anchor: "printDebugLog()", After: "presizeCrashed()"},
			}},
			signalCrash(goos),
			growslice,
		}, stackFuncs, recordingFuncs),

		// A new caller of one of these could free or copy a stack that has a
		// reserve, or run a goroutine that has not been through Start.
		Callers: map[string][]string{
			"stackfree": {"copystack", "gfput", "gfget", "markrootFreeGStacks", "allocm", "mexit"},
			"copystack": {"newstack", "shrinkstack"},
			"gfput":     {"gdestroy"},
			"newproc1":  {"newproc", "newcoro", "synctestRun", "debugCallWrap"},
		},
	}
}

var stackFuncs = []patch.Func{
	{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
		{Anchor: "malg(stackMin)", Replace: "malg(presizeFirstStackSize())"},
		{Anchor: "newg.stktopsp = sp"},
		{Anchor: "gostartcallfn(&newg.sched, fn)"},
		{Anchor: "newg.gopc = callerpc"},
		{Anchor: "newg.startpc = fn.fn"},
		{Anchor: "isSystemGoroutine(newg, false)", Replace: "presizeClassify(newg, callergp)"},
		{Anchor: "gcController.addScannableStack(pp, int64(newg.stack.hi-newg.stack.lo))", After: "presizeSpawn(newg, parked)"},
		{Anchor: "newg.goid = pp.goidcache", After: "if presizeObserving && parked { presizeObserveStart(newg) }"},
		{Anchor: "casgstatus(newg, _Gdead, status)"},
	}},
	{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
		{
			Anchor: "casgstatus(gp, _Grunnable, _Grunning)",
			After:  "if gp.presize.flags&presizeUnstarted != 0 { presizeStart(gp) }",
		},
		{Anchor: "gogo(&gp.sched)"},
	}},
	{Name: "gdestroy", Params: "*g", Edits: []patch.Edit{
		{Anchor: "casgstatus(gp, _Grunning, _Gdead)", After: "if gp.presize.flags != 0 { presizeExit(gp) }"},
		{Anchor: "gcController.addScannableStack(pp, -int64(gp.stack.hi-gp.stack.lo))"},
		{Anchor: "isSystemGoroutine(gp, false)", Replace: "(gp.presize.site == 0 && isSystemGoroutine(gp, false))"},
	}},
	{Name: "newstack", Params: "", Edits: []patch.Edit{
		{Anchor: "casgstatus(gp, _Grunning, _Gcopystack)"},
		{Anchor: "copystack(gp, newsize)", Replace: "presizeGrow(gp, newsize)"},
		{Anchor: "casgstatus(gp, _Gcopystack, _Grunning)"},
	}},
	{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
		{Anchor: "old := gp.stack", Before: "timer := presizeBeforeCopy()"},
		{Anchor: "stackalloc(uint32(newsize))", Replace: "presizeCopyTarget(uint32(newsize))"},
		{Anchor: "stackfree(old)", After: "if presizeObserving { presizeAfterCopy(gp, old.hi-old.lo, timer) }"},
	}},
	{Name: "scanstack", Params: "*g, *gcWork", Edits: []patch.Edit{
		{Anchor: "scannedSize := gp.stack.hi - sp", After: "presizeScanned(gp, scannedSize)"},
		{Anchor: "shrinkstack(gp)"},
	}},
	{Name: "shrinkstack", Params: "*g", Edits: []patch.Edit{
		{Anchor: "oldsize := gp.stack.hi - gp.stack.lo", Before: "if presizeShrink(gp) { return }"},
		{Anchor: "copystack(gp, newsize)"},
	}},
	{Name: "stackcache_clear", Params: "*mcache", Prologue: "presizeDrain(&c.presize)"},
	{Name: "gcMarkDone", Params: "", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeCollected()"},
	}},
}

func signalCrash(goos string) patch.Func {
	if goos == "windows" {
		return patch.Func{Name: "winthrow", Params: "*windows.ExceptionRecord, *windows.Context, *g", Edits: []patch.Edit{
			{Anchor: "dumpregs(r)", After: "presizeCrashedBySignal(false)"},
		}}
	}
	return patch.Func{Name: "sighandler", Params: "uint32, *siginfo, unsafe.Pointer, *g", Edits: []patch.Edit{
		// The terminal's quit key comes from the kernel, not from a user process.
		{Anchor: "dumpregs(c)", After: "presizeCrashedBySignal(c.sigFromUser() || sig == _SIGQUIT)"},
	}}
}
