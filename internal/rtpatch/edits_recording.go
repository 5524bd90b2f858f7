package rtpatch

import "github.com/presize-dev/presize/internal/patch"

// The hooks that only recording needs. With it off, each costs a load and a branch.

var recordingFuncs = []patch.Func{
	{Name: "main", Params: "", Edits: []patch.Edit{
		{Anchor: "maxstackceiling = 2 * maxstacksize", After: "presizeStartRecording()"},
	}},
	{Name: "sysmon", Params: "", Edits: []patch.Edit{
		{Anchor: "usleep(delay)", After: "if presizeRecording { presizeTick(false) }"},
	}},
	{Name: "runExitHooks", Params: "int", Prologue: "if presizeRecording { presizeTick(true) }"},
	{Name: "growslice", Params: "unsafe.Pointer, int, int, int, *_type", Edits: []patch.Edit{
		{Anchor: "var p unsafe.Pointer", Before: "timer := presizeTimeSlice(oldCap, capmem)"},
		{
			Anchor: "memmove(p, oldPtr, lenmem)",
			After:  "if presizeRecording { presizeSliceGrew(timer, oldPtr, oldCap, et.Size_, lenmem, capmem) }",
		},
	}},
}

func timed(call string) string {
	return "var timer uint64; if presizeRecording { timer = " + call + " }"
}

func mapsPatch(string) *patch.Patch {
	grew := func(timer, moved string) string {
		return "if presizeRecording { presizeMapGrew(" + timer + ", uintptr(m.used), uintptr(" + moved + "), typ.GroupSize) }"
	}
	return &patch.Patch{
		Funcs: []patch.Func{
			{Name: "Map.growToSmall", Params: "*abi.MapType", Edits: []patch.Edit{
				{Anchor: "g.ctrls().setEmpty()", After: grew("0", "0")},
			}},
			{Name: "Map.growToTable", Params: "*abi.MapType", Prologue: timed("presizeTimeGrowth(0)"), Edits: []patch.Edit{
				{Anchor: "m.globalShift = depthToShift(m.globalDepth)", After: grew("timer", "m.used")},
			}},
			{Name: "table.rehash", Params: "*abi.MapType, *Map", Prologue: timed("presizeTimeGrowth(^uintptr(0))"), Edits: []patch.Edit{
				{Anchor: "t.grow(typ, m, newCapacity)", After: grew("timer", "t.used")},
				{Anchor: "t.split(typ, m)", After: grew("timer", "t.used")},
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
	}}
}

func stringsPatch(string) *patch.Patch {
	return &patch.Patch{Funcs: []patch.Func{
		{Name: "Builder.grow", Params: "int", Prologue: timed("presizeTimeGrowth(uintptr(2*cap(b.buf) + n))"), Edits: []patch.Edit{
			{Anchor: "b.buf = buf", Before: "if presizeRecording { presizeBufferGrew(timer, cap(b.buf), len(buf), cap(buf)) }"},
		}},
	}}
}

// pprofPatch hooks the handler of named profiles, so that the route also works on
// a program's own mux.
func pprofPatch(string) *patch.Patch {
	return &patch.Patch{Funcs: []patch.Func{{
		Name: "handler.ServeHTTP", Params: "http.ResponseWriter, *http.Request",
		Prologue: `if name == "growth" && pprof.Lookup("growth") == nil { presizeServe(w, r); return }`,
	}}}
}
