package rtpatch

import "github.com/presize-dev/presize/internal/patch"

// The hooks that size and record slices, buffers and maps.

var growslice = patch.Func{Name: "growslice", Params: "unsafe.Pointer, int, int, int, *_type", Edits: []patch.Edit{
	{
		Anchor: "newcap := nextslicecap(newLen, oldCap)",
		After: "var probe presizeSkippingProbe; if presizeResizingSlices && presizeWantsCap(oldCap, et, sys.GetCallerPC()) { " +
			"newcap, probe = presizeSliceCap(oldPtr, oldCap, newLen, newcap, et, sys.GetCallerPC()) }",
	},
	{Anchor: "var p unsafe.Pointer", Before: "timer := presizeTimeSlice(oldCap, capmem)"},
	{
		Anchor: "memmove(p, oldPtr, lenmem)",
		After: "if probe != 0 { presizeFollowArray(probe, uintptr(p), newcap, et.Size_) }; " +
			"if presizeRecording { presizeSliceGrew(timer, oldPtr, oldCap, et.Size_, lenmem, capmem) }",
	},
}}

func timed(call string) string {
	return "var timer uint64; if presizeRecording { timer = " + call + " }"
}

func mapsPatch(string) *patch.Patch {
	grew := func(timer, moved string) string {
		return "if presizeRecording { presizeMapGrew(" + timer + ", uintptr(m.used), uintptr(" + moved + "), typ.GroupSize) }"
	}
	return &patch.Patch{
		Structs: []patch.Struct{
			// Spreading a table sets these itself, and would miss a new one.
			{Name: "Map", Fields: "used seed dirPtr dirLen globalDepth globalShift writing tombstonePossible clearSeq", After: "type mapType = abi.MapType"},
			{Name: "table", Fields: "used capacity growthLeft localDepth index groups"},
		},
		Funcs: []patch.Func{
			{Name: "Map.growToSmall", Params: "*abi.MapType", Edits: []patch.Edit{
				{Anchor: "g.ctrls().setEmpty()", After: grew("0", "0")},
			}},
			{Name: "Map.growToTable", Params: "*abi.MapType", Prologue: timed("presizeTimeGrowth(0)"), Edits: []patch.Edit{
				{Anchor: "newTable(typ, 2*abi.MapGroupSlots, 0, 0)", Replace: "newTable(typ, presizeFirstCapacity(typ, m, 2*abi.MapGroupSlots), 0, 0)"},
				{Anchor: "m.globalShift = depthToShift(m.globalDepth)", After: grew("timer", "m.used")},
			}},
			{Name: "table.rehash", Params: "*abi.MapType, *Map", Prologue: timed("presizeTimeGrowth(^uintptr(0))"), Edits: []patch.Edit{
				{Anchor: "newCapacity := 2 * t.capacity", Before: "if presizeRegrow(typ, m, t) { " + grew("timer", "t.used") + "; return }"},
				{Anchor: "t.grow(typ, m, newCapacity)", After: grew("timer", "t.used")},
				{Anchor: "t.split(typ, m)", After: grew("timer", "t.used")},
			}},
			{Name: "table.split", Params: "*abi.MapType, *Map", Edits: []patch.Edit{
				{Anchor: "hash := typ.Hasher(key, m.seed)"},
				{Anchor: "m.installTableSplit(t, left, right)"},
				{Anchor: "t.index = -1"},
			}},
		},
	}
}

func bytesPatch(string) *patch.Patch {
	return &patch.Patch{Funcs: []patch.Func{
		{Name: "Buffer.grow", Params: "int", Edits: []patch.Edit{
			{
				Anchor: "b.buf = make([]byte, n, smallBufferSize)",
				After:  "if presizeRecording { presizeBufferGrew(0, 0, 0, smallBufferSize) }",
			},
			{
				Anchor: "b.buf = growSlice(b.buf[b.off:], b.off+n)",
				Before: timed("presizeTimeBuffer(uintptr(max(2*c, m+n)))"),
				After:  "if presizeRecording { presizeBufferGrew(timer, c, m, cap(b.buf)) }",
			},
		}},
		{Name: "growSlice", Params: "[]byte, int", Edits: []patch.Edit{
			{Anchor: "b2 := append([]byte(nil), make([]byte, c)...)", Before: "c, probe := presizeCap(b, n, c)", After: "presizeGrown(probe, b2)"},
		}},
	}}
}

func stringsPatch(string) *patch.Patch {
	return &patch.Patch{Funcs: []patch.Func{{
		Name: "Builder.grow", Params: "int",
		Prologue: "size, probe := presizeCap(b.buf, n, 2*cap(b.buf)+n); " + timed("presizeTimeGrowth(uintptr(size))"),
		Edits: []patch.Edit{
			{Anchor: "bytealg.MakeNoZero(2*cap(b.buf) + n)", Replace: "bytealg.MakeNoZero(size)"},
			{Anchor: "b.buf = buf", Before: "presizeGrown(probe, buf); if presizeRecording { presizeBufferGrew(timer, cap(b.buf), len(buf), cap(buf)) }"},
		},
	}}}
}
