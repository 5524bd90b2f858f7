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
				{Struct: "mspan", Decl: "presizeMarks presizeDanglingSpanState"},
			},
			Funcs: editedFuncs,
			Callers: []patch.Callers{{
				Of:       "osStackFree",
				Only:     []string{"stackpoolfree", "stackfree", "freeStackSpans"},
				Protects: "a span of stacks must not go back to the heap while a hidden pointer is aimed at it",
			}},
		},
	}}}
}

const (
	outOfReach = "adjinfo.presizeMove.IsOutOfReach(p)"
	adjust     = "presizeDanglingAdjust(adjinfo, unsafe.Pointer(pp), p)"
)

var editedFuncs = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeDanglingInit()"},
	}},
	{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
		{Anchor: "adjinfo.delta = new.hi - old.hi", After: "adjinfo.presizeMove = presizeDanglingMoving(old, newsize)"},
	}},
	{Name: "adjustpointer", Params: "*adjustinfo, unsafe.Pointer", Edits: []patch.Edit{
		{Anchor: "p := *pp", After: "if " + outOfReach + " { " + adjust + "; return }"},
	}},
	{Name: "adjustpointers", Params: "unsafe.Pointer, *bitvector, *adjustinfo, funcInfo", Edits: []patch.Edit{{
		Anchor: "pp := (*uintptr)(add(scanp, (i+j)*goarch.PtrSize))",
		After:  "if p := *pp; " + outOfReach + " { " + adjust + "; continue }",
	}}},
	{Name: "findObject", Params: "uintptr, uintptr, uintptr", Edits: []patch.Edit{
		{Anchor: "s = spanOf(p)", After: "if s != nil && s.state.get() == mSpanManual { presizeDanglingFound(s, p) }"},
	}},
	{Name: "scanConservative", Params: "uintptr, uintptr, *uint8, *gcWork, *stackScanState", Edits: []patch.Edit{
		{Anchor: "val := *(*uintptr)(unsafe.Pointer(b + i))", After: "presizeDanglingFoundConservatively(val)"},
	}},
	{Name: "stackpoolfree", Params: "gclinkptr, uint8", Edits: []patch.Edit{
		{Anchor: "stackpool[order].item.span.remove(s)", Before: "if presizeDanglingHoldEmptied(s) { return }"},
	}},
	{Name: "stackfree", Params: "stack", Edits: []patch.Edit{{
		Anchor: "osStackFree(s)",
		Before: "if presizeDanglingHoldEmptied(s) { presizeDanglingCacheLarge(s); return }",
	}}},
	{Name: "freeStackSpans", Edits: []patch.Edit{
		{Anchor: "list.remove(s)", Before: "if presizeDanglingHoldAfterMarking(s) { s = next; continue }"},
		{Anchor: "stackLarge.free[i].remove(s)", Before: "if presizeDanglingHoldAfterMarking(s) { s = next; continue }"},
	}},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeDanglingCollected()"},
	}},
}
