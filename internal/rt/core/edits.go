package core

import (
	"embed"
	"slices"

	"github.com/presize-dev/presize/internal/patch"
)

//go:embed *.go settings/doc.go settings/settings.go settings/table.go settings/text.go settings/values.go
var source embed.FS

// Feature returns core's part of the patch, for a system.
func Feature(goos string) patch.Feature {
	return patch.Feature{Name: "core", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added: []patch.Folder{
			{Name: "core", Prefix: "presize", Source: source, Dir: "."},
			{Name: "settings", Prefix: "presizeSettings", Source: source, Dir: "settings"},
		},
		Patch: patch.Patch{
			// Fields go only at the end, since debuggers and eBPF agents know the other offsets.
			Fields: []patch.Field{
				{Struct: "m", Decl: "presizeCopyTarget stack"},
				{Struct: "g", Decl: "presizeAnnex presizeNarrowAnnex"},
			},
			Funcs: slices.Concat(
				[]patch.Func{schedinit, spawn, helper, announce, dopanic, signalCrash(goos)},
				moves, debts, earlyCollections,
			),
		},
	}}}
}

var schedinit = patch.Func{Name: "schedinit", Edits: []patch.Edit{
	{Anchor: "goenvs()", Protects: "PRESIZE can't be read before the environment is"},
	{Anchor: "secure()", Protects: "a setuid program must be known as one before PRESIZE is read"},
	{Anchor: "gcinit()", After: "presizeInit()"},
}}

var spawn = patch.Func{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
	{Anchor: "newg.startpc = fn.fn", After: "presizeSpawn(newg)"},
}}

var helper = patch.Func{Name: "forcegchelper", Edits: []patch.Edit{
	{
		Anchor: `println("GC forced")`,
		Before: "if !(gcTrigger{kind: gcTriggerTime, now: nanotime()}).test() { continue }",
	},
	{
		Anchor:   "gcStart(gcTrigger{kind: gcTriggerTime, now: nanotime()})",
		Protects: "a helper that was woken for other work must collect only if that is due",
	},
}}

var announce = patch.Func{
	Name: "Version", Prologue: `if presizeAnnouncedVersion != "" { return presizeAnnouncedVersion }`,
}

var moves = []patch.Func{
	{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
		{Anchor: "stackalloc(uint32(newsize))", Replace: "presizeNewStack(uint32(newsize))"},
	}},
	{Name: "adjustsudogs", Params: "*g, *adjustinfo", Edits: []patch.Edit{
		{
			Anchor: "adjustpointer(adjinfo, unsafe.Pointer(&s.elem.vu))",
			Before: "if presizeIsAnothersWait(s, gp) { break }",
		},
	}},
	{
		Name: "goroutineLeakProfileWithLabelsConcurrent", Params: "[]profilerecord.StackRecord, []unsafe.Pointer",
		Edits: []patch.Edit{{
			Anchor: "saveg(^uintptr(0), ^uintptr(0), gp1, &p[offset], pcbuf)",
			Before: "presizeStatus := presizePinLeaked(gp1)",
			After:  "presizeUnpin(unsafe.Pointer(gp1), presizeStatus)",
		}},
	},
}

// Each free stack in the pool pays for one that is owed.
const (
	spanAdded   = "presizeOwe(s.elemsize, -_StackCacheSize)"
	spanRemoved = "presizeOwe(s.elemsize, _StackCacheSize)"
)

var debts = []patch.Func{
	{Name: "gcControllerState.memoryLimitHeapGoal", Edits: []patch.Edit{
		{
			// The runtime's tests make pacers of their own.
			Anchor: "nonHeapMemory := mappedReady - heapFree - heapAlloc",
			After:  "if c == &gcController { nonHeapMemory += presizeOwed() }",
		},
	}},
	{Name: "stackpoolalloc", Params: "uint8", Edits: []patch.Edit{
		{Anchor: "s.elemsize = fixedStack << order", After: spanAdded},
		{Anchor: "s.allocCount++", After: "presizeOwe(s.elemsize, int64(s.elemsize))"},
	}},
	{Name: "stackpoolfree", Params: "gclinkptr, uint8", Edits: []patch.Edit{
		{Anchor: "s.allocCount--", After: "presizeOwe(s.elemsize, -int64(s.elemsize))"},
		{Anchor: "s.manualFreeList = 0", After: spanRemoved},
	}},
	{Name: "freeStackSpans", Edits: []patch.Edit{{Anchor: "s.manualFreeList = 0", After: spanRemoved}}},
}

var earlyCollections = []patch.Func{
	{Name: "gcTrigger.test", Edits: []patch.Edit{{
		Anchor: "lastgc := int64(atomic.Load64(&memstats.last_gc_nanotime))",
		After:  "if presizeCollectionIsDue(t.now, lastgc) { return true }",
	}}},
	{Name: "sysmon", Edits: []patch.Edit{
		{Anchor: "sleep := forcegcperiod / 2", After: "sleep = presizeSysmonSleep(sleep)"},
	}},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeCollected()"},
	}},
}

var dopanic = patch.Func{Name: "dopanic_m", Params: "*g, uintptr, uintptr, *synctestBubble", Edits: []patch.Edit{
	{Anchor: "printDebugLog()", After: "presizeCrashed()"},
}}

func signalCrash(goos string) patch.Func {
	if goos == "windows" {
		return patch.Func{
			Name: "winthrow", Params: "*windows.ExceptionRecord, *windows.Context, *g",
			Edits: []patch.Edit{{Anchor: "dumpregs(r)", After: "presizeCrashedBySignal(false)"}},
		}
	}
	return patch.Func{Name: "sighandler", Params: "uint32, *siginfo, unsafe.Pointer, *g", Edits: []patch.Edit{
		// The terminal's quit key comes from the kernel, not from a user process.
		{Anchor: "dumpregs(c)", After: "presizeCrashedBySignal(c.sigFromUser() || sig == _SIGQUIT)"},
	}}
}
