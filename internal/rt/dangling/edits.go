package dangling

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that keeps hidden pointers harmless.
func Feature() patch.Feature {
	return patch.Feature{Name: "dangling", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added:      []patch.Folder{{Name: "dangling", Prefix: "presizeDangling", Source: source, Dir: "."}},
		Patch: patch.Patch{
			Fields: []patch.Field{{Struct: "mspan", Decl: "presizeHolding presizeDanglingSpanState"}},
			Funcs:  editedFuncs,
			Callers: []patch.Callers{{
				Of:       "osStackFree",
				Only:     []string{"stackpoolfree", "stackfree", "freeStackSpans"},
				Protects: "a span of stacks must not go back to the heap while a hidden pointer is aimed at it",
			}},
		},
		Amendments: patch.Patch{Funcs: []patch.Func{
			{Name: "presizeDanglingGuard", Params: "uintptr", Prologue: ifDisabled + "{ return true }"},
			{
				Name: "presizeDanglingMove.Of", Params: "uintptr",
				Prologue: ifDisabled + "&& m.OldHi-pointer-1 < m.OldSize { return m.NewHi - (m.OldHi - pointer) }",
			},
		}},
	}}}
}

const (
	ifDisabled  = `if presizeDanglingDisabled != "" `
	holdIfFound = "if presizeDanglingMustBeHeld(s) { osStackFree(s); presizeDanglingFreeSpan(s); s = next; continue }"
)

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeDanglingInit()"},
	}},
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
	{Name: "mheap.allocSpan", Params: "uintptr, spanAllocType, spanClass", Edits: []patch.Edit{
		{Anchor: "forceScavenge := false", Before: "if scav != 0 { presizeDanglingRelease(scav) }"},
	}},
	{Name: "mheap.scavengeAll", Prologue: "presizeDanglingRelease(^uintptr(0))"},
	{Name: "mheap.freeSpanLocked", Params: "*mspan, spanAllocType", Edits: []patch.Edit{
		{Anchor: "nbytes := s.npages * pageSize", After: "nbytes -= presizeDanglingAlreadyFree(s)"},
		{
			Anchor: "h.pages.free(s.base(), s.npages)",
			After:  "if typ == spanAllocStack { presizeDanglingPagesFreed(s) }",
		},
	}},
}
