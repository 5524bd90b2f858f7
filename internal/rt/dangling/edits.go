package dangling

import (
	"embed"

	"github.com/presize-dev/presize/internal/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that keeps hidden pointers harmless.
func Feature() patch.Feature {
	return patch.Feature{Name: "dangling", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "dangling", Prefix: "presizeDangling", Source: source, Dir: "."}},
		Patch: patch.Patch{
			Fields: []patch.Field{
				{Struct: "adjustinfo", Decl: "presizeMove presizeDanglingMove"},
				{Struct: "mspan", Decl: "presizeHolding presizeDanglingSpanState"},
			},
			Funcs: editedFuncs,
			Callers: []patch.Callers{{
				Of:       "osStackFree",
				Only:     []string{"stackpoolfree", "stackfree", "freeStackSpans"},
				Protects: "a span of stacks must not go back to the heap while a hidden pointer is aimed at it",
			}},
		},
		Harsh: patch.Patch{Funcs: []patch.Func{
			{Name: "schedinit", Edits: []patch.Edit{{Anchor: "gcinit()", After: "presizeDanglingInitHarsh()"}}},
		}},
	}}}
}

const (
	outOfReach  = "adjinfo.presizeMove.IsOutOfReach(p)"
	adjust      = "presizeDanglingAdjust(adjinfo, unsafe.Pointer(pp), p)"
	holdIfFound = "if presizeDanglingWasFound(s) { osStackFree(s); presizeDanglingFreeSpan(s); s = next; continue }"
)

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeDanglingInit()"},
	}},
	{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
		{Anchor: "adjinfo.delta = new.hi - old.hi", After: "adjinfo.presizeMove = presizeDanglingMoving(gp, newsize)"},
	}},
	{Name: "adjustpointer", Params: "*adjustinfo, unsafe.Pointer", Edits: []patch.Edit{
		{Anchor: "p := *pp", After: "if " + outOfReach + " { " + adjust + "; return }"},
	}},
	{Name: "adjustpointers", Params: "unsafe.Pointer, *bitvector, *adjustinfo, funcInfo", Edits: []patch.Edit{{
		Anchor: "pp := (*uintptr)(add(scanp, (i+j)*goarch.PtrSize))",
		After:  "if p := *pp; " + outOfReach + " { " + adjust + "; continue }",
	}}},
	{Name: "findObject", Params: "uintptr, uintptr, uintptr", Edits: []patch.Edit{
		{Anchor: "s = spanOf(p)", After: "if s != nil && s.state.get() == mSpanManual { presizeDanglingFound(s) }"},
	}},
	{Name: "scanConservative", Params: "uintptr, uintptr, *uint8, *gcWork, *stackScanState", Edits: []patch.Edit{
		{Anchor: "val := *(*uintptr)(unsafe.Pointer(b + i))", After: "presizeDanglingFoundConservatively(val)"},
	}},
	{Name: "stackpoolalloc", Params: "uint8", Edits: []patch.Edit{{
		Anchor:  "mheap_.allocManual(_StackCacheSize>>gc.PageShift, spanAllocStack)",
		Replace: "presizeDanglingNewSpan(_StackCacheSize >> gc.PageShift)",
	}}},
	{Name: "stackalloc", Params: "uint32", Edits: []patch.Edit{
		{Anchor: "mheap_.allocManual(npage, spanAllocStack)", Replace: "presizeDanglingNewSpan(npage)"},
	}},
	{Name: "stackpoolfree", Params: "gclinkptr, uint8", Edits: []patch.Edit{
		{Anchor: "mheap_.freeManual(s, spanAllocStack)", Replace: "presizeDanglingFreeSpan(s)"},
	}},
	{Name: "stackfree", Params: "stack", Edits: []patch.Edit{
		{Anchor: "mheap_.freeManual(s, spanAllocStack)", Replace: "presizeDanglingFreeSpan(s)"},
	}},
	{Name: "freeStackSpans", Prologue: "presizeDanglingReview()", Edits: []patch.Edit{
		{Anchor: "s.manualFreeList = 0", After: holdIfFound},
		{Anchor: "stackLarge.free[i].remove(s)", After: holdIfFound},
	}},
	{Name: "mheap.alloc", Params: "uintptr, spanClass", Edits: []patch.Edit{{
		Anchor: "s = h.allocSpan(npages, spanAllocHeap, spanclass)",
		After:  "if s == nil && presizeDanglingGiveUp() { s = h.allocSpan(npages, spanAllocHeap, spanclass) }",
	}}},
	{Name: "mheap.allocSpan", Params: "uintptr, spanAllocType, spanClass", Edits: []patch.Edit{
		{
			Anchor: "forceScavenge := false",
			Before: "if scav != 0 && typ != spanAllocStack { presizeDanglingSpendOnHeap(scav) }",
		},
	}},
	{Name: "mallocgcLarge", Params: "uintptr, *_type, bool", Edits: []patch.Edit{
		{Anchor: "mp = acquirem()", Before: "presizeDanglingReleaseOverdue()"},
	}},
	{Name: "mheap.freeSpanLocked", Params: "*mspan, spanAllocType", Edits: []patch.Edit{
		{Anchor: "nbytes := s.npages * pageSize", After: "nbytes -= presizeDanglingAlreadyFree(s)"},
		{
			Anchor: "h.pages.free(s.base(), s.npages)",
			After:  "if typ == spanAllocStack { presizeDanglingPagesFreed(s) }",
		},
	}},
	{Name: "pageAlloc.scavenge", Params: "uintptr, func() bool, bool", Edits: []patch.Edit{{
		// The runtime's tests make page allocators of their own.
		Anchor: "ci, pageIdx := p.scav.index.find(force)",
		After:  "if ci == 0 && !p.test { released += presizeDanglingScavenge(nbytes-released, force) }",
	}}},
}
