package containers

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go buffers/*.go tables/*.go
var source embed.FS

// Feature returns the part of the patch that sizes maps, slices and buffers.
func Feature() patch.Feature {
	folder := func(name, dir string) []patch.Folder {
		return []patch.Folder{{Name: name, Prefix: "presizeContainers", Source: source, Dir: dir}}
	}
	return patch.Feature{Name: "containers", Targets: []patch.Target{
		{ImportPath: "runtime", Patch: runtimePatch, Added: folder("containers", ".")},
		{ImportPath: "internal/runtime/maps", Patch: mapsPatch, Added: folder("tables", "tables")},
		{ImportPath: "bytes", Patch: bytesPatch, Added: folder("buffers", "buffers")},
		{ImportPath: "strings", Patch: stringsPatch, Added: folder("buffers", "buffers")},
	}}
}

// Where the ledger refuses an array that has skipped, here and in the buffers, the growth
// starts again. The second try finds the allowance spent, or gets another address.
var runtimePatch = patch.Patch{Funcs: []patch.Func{
	{Name: "growslice", Params: "unsafe.Pointer, int, int, int, *_type", Edits: []patch.Edit{
		{
			Anchor: "newcap := nextslicecap(newLen, oldCap)",
			After: "var ticket presizeContainersTicket; if presizeContainersSizesSlices() && oldCap != 0 { " +
				"newcap, ticket = presizeContainersSliceSize(oldPtr, oldCap, newLen, num, newcap, et, " +
				"sys.GetCallerPC()) }",
		},
		{
			Anchor:   "memclrNoHeapPointers(add(p, newlenmem), capmem-newlenmem)",
			Protects: "a slice's unused capacity is told by its being zero",
		},
		{
			Anchor: "memmove(p, oldPtr, lenmem)",
			After: "if ticket != 0 && " +
				"!presizeContainersFollowArray(ticket, (*byte)(p), newLen, newcap, et.Size_, !et.Pointers()) { " +
				"return growslice(oldPtr, newLen, oldCap, num, et) }",
		},
	}},
	{Name: "gcMarkDone", Edits: []patch.Edit{
		{Anchor: "gcComputeStartingStackSize()", After: "presizeContainersCollected()"},
		{Anchor: "gcMarkTermination(stw)", Protects: "dead containers must be forgotten before they are swept"},
	}},
}}

var mapsPatch = patch.Patch{
	Structs: []patch.Struct{
		{
			Name:     "Map",
			Fields:   "used seed dirPtr dirLen globalDepth globalShift writing tombstonePossible clearSeq",
			After:    "type mapType = abi.MapType",
			Protects: "the ledger knows a map by its directory of tables",
		},
		{
			Name:   "table",
			Fields: "used capacity growthLeft localDepth index groups",
			Protects: "the ledger reads a table's count of elements from its first two bytes, " +
				"and its peak is kept in the padding after localDepth",
		},
	},
	Funcs: []patch.Func{
		{Name: "table.rehash", Params: "*abi.MapType, *Map", Edits: []patch.Edit{
			{Anchor: "newCapacity := 2 * t.capacity", Protects: "the stock size is twice that of a full table"},
			{Anchor: "t.grow(typ, m, newCapacity)", Replace: "presizeContainersGrow(typ, m, t)"},
		}},
		{
			Name: "table.Delete", Params: "*abi.MapType, *Map, uintptr, unsafe.Pointer",
			Prologue: "presizeContainersLosing(t)",
		},
		{Name: "table.Clear", Params: "*abi.MapType", Prologue: "presizeContainersLosing(t)"},
		{Name: "Map.Clone", Params: "*abi.MapType", Edits: []patch.Edit{
			{
				Anchor: "m2 := new(Map)",
				Before: "if clone := presizeContainersTightClone(typ, m); clone != nil { return clone }",
			},
		}},
	},
}

var bytesPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "growSlice", Params: "[]byte, int", Edits: []patch.Edit{{
		Anchor: "b2 := append([]byte(nil), make([]byte, c)...)",
		Before: "c, ticket := presizeContainersBufferSize(b, n, c, 0)",
		After: "if ticket != 0 && !presizeContainersFollowArray(ticket, &b2[0], len(b)+n, cap(b2), 1, true) { " +
			"return growSlice(b, n) }",
	}}},
}}

var stringsPatch = patch.Patch{Funcs: []patch.Func{{
	Name: "Builder.grow", Params: "int",
	Prologue: "size, ticket := presizeContainersBufferSize(b.buf, n, 2*cap(b.buf)+n, n)",
	Edits: []patch.Edit{
		{Anchor: "bytealg.MakeNoZero(2*cap(b.buf) + n)", Replace: "bytealg.MakeNoZero(size)"},
		{
			Anchor: "copy(buf, b.buf)",
			After: "if ticket != 0 { clear(buf[len(buf):cap(buf)]) }; " +
				"if ticket != 0 && " +
				"!presizeContainersFollowArray(ticket, &buf[:1][0], len(buf)+n, cap(buf), 1, true) { " +
				"b.grow(n); return }",
		},
	},
}}}
