package waiters

import (
	"embed"
	"slices"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that lets others move waiting goroutines.
func Feature() patch.Feature {
	return patch.Feature{Name: "waiters", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "waiters", Prefix: "presizeWaiters", Source: source, Dir: "."}},
		Patch: patch.Patch{
			Fields: []patch.Field{{Struct: "g", Decl: "presizeAnnex presizeWaitersNarrowAnnex"}},
			Funcs:  slices.Concat(births, moves, debts),
		},
		Amendments: patch.Patch{Funcs: []patch.Func{{
			Name: "presizeWaitersIsAnothersWait", Params: "*sudog, *g",
			Prologue: "if wait.g != gp { presizeWaitersOthersWaitsSeen.Add(1) }",
		}}},
	}}}
}

var births = []patch.Func{
	{Name: "allgadd", Params: "*g", Edits: []patch.Edit{
		{
			Anchor: "allgs = append(allgs, gp)",
			Before: "presizeWaitersAnnexOf(unsafe.Pointer(gp)).Index = uint32(len(allgs))",
		},
	}},
	{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
		{Anchor: "newg.startpc = fn.fn", After: "presizeWaitersSpawn(newg)"},
	}},
}

var moves = []patch.Func{
	{Name: "adjustsudogs", Params: "*g, *adjustinfo", Edits: []patch.Edit{
		{
			Anchor: "adjustpointer(adjinfo, unsafe.Pointer(&s.elem.vu))",
			Before: "if presizeWaitersIsAnothersWait(s, gp) { break }",
		},
	}},
	{
		Name: "goroutineLeakProfileWithLabelsConcurrent", Params: "[]profilerecord.StackRecord, []unsafe.Pointer",
		Edits: []patch.Edit{{
			Anchor: "saveg(^uintptr(0), ^uintptr(0), gp1, &p[offset], pcbuf)",
			Before: "presizeStatus := presizeWaitersPinLeaked(gp1)",
			After:  "presizeWaitersUnpin(unsafe.Pointer(gp1), presizeStatus)",
		}},
	},
}

// Each free stack in the pool pays for one that is owed.
const (
	spanAdded   = "presizeWaitersOwe(s.elemsize, -_StackCacheSize)"
	spanRemoved = "presizeWaitersOwe(s.elemsize, _StackCacheSize)"
)

var debts = []patch.Func{
	{Name: "gcControllerState.memoryLimitHeapGoal", Edits: []patch.Edit{
		{
			// The runtime's tests make pacers of their own.
			Anchor: "nonHeapMemory := mappedReady - heapFree - heapAlloc",
			After:  "if c == &gcController { nonHeapMemory += presizeWaitersOwed() }",
		},
	}},
	{Name: "stackpoolalloc", Params: "uint8", Edits: []patch.Edit{
		{Anchor: "s.elemsize = fixedStack << order", After: spanAdded},
		{Anchor: "s.allocCount++", After: "presizeWaitersOwe(s.elemsize, int64(s.elemsize))"},
	}},
	{Name: "stackpoolfree", Params: "gclinkptr, uint8", Edits: []patch.Edit{
		{Anchor: "s.allocCount--", After: "presizeWaitersOwe(s.elemsize, -int64(s.elemsize))"},
		{Anchor: "s.manualFreeList = 0", After: spanRemoved},
	}},
	{Name: "freeStackSpans", Edits: []patch.Edit{{Anchor: "s.manualFreeList = 0", After: spanRemoved}}},
}
