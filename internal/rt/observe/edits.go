package observe

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
	"github.com/presize-dev/presize/internal/rt/recording"
)

//go:embed *.go buffers/*.go route/*.go tables/*.go
var source embed.FS

// Feature returns the part of the patch that records and traces, for a system.
func Feature(goos string) patch.Feature {
	own := patch.Folder{Name: "observe", Prefix: "presizeObserve", Source: source, Dir: "."}
	buffers := patch.Folder{Name: "buffers", Prefix: "presizeObserve", Source: source, Dir: "buffers"}
	tables := patch.Folder{Name: "tables", Prefix: "presizeObserve", Source: source, Dir: "tables"}
	route := patch.Folder{Name: "route", Prefix: "presize", Source: source, Dir: "route"}
	// These constants are exported, so that net/http/pprof needs no copy of its own.
	layout := patch.Folder{Name: "layout", Prefix: "PresizeLayout", Source: recording.Source, Dir: "layout"}
	runtimesLayout := patch.Folder{Name: layout.Name, Prefix: layout.Prefix, In: "runtime"}
	reader := patch.Folder{Name: "recording", Prefix: "presizeRecording", Source: recording.Source, Dir: "."}
	return patch.Feature{Name: "observe", Targets: []patch.Target{
		{ImportPath: "runtime", Patch: runtimePatch, Added: []patch.Folder{own, layout}},
		{ImportPath: "runtime", Patch: signalPatch(goos)},
		{ImportPath: "internal/runtime/maps", Patch: mapsPatch, Added: []patch.Folder{tables}},
		{ImportPath: "bytes", Patch: bytesPatch, Added: []patch.Folder{buffers}},
		{ImportPath: "strings", Patch: stringsPatch, Added: []patch.Folder{buffers}},
		{ImportPath: "net/http/pprof", Patch: pprofPatch, Added: []patch.Folder{route, runtimesLayout, reader}},
	}}
}

func ifRecording(call string) string { return "if presizeObserveRecording { " + call + " }" }

func ifObserving(call string) string { return "if presizeObserveObserving { " + call + " }" }

func timed(call string) string { return "var timer uint64; " + ifRecording("timer = "+call) }

var runtimePatch = patch.Patch{
	Fields: []patch.Field{
		{Struct: "g", Decl: "presizeObserved presizeObserveState"},
		{Struct: "memRecord", Decl: "presizeSamples presizeObserveSamples"},
	},
	Funcs: []patch.Func{
		{Name: "schedinit", Edits: []patch.Edit{
			{Anchor: "gcinit()", After: "presizeObserveInit()"},
		}},
		{Name: "main", Edits: []patch.Edit{
			{Anchor: "maxstackceiling = 2 * maxstacksize", After: "presizeObserveStartRecording()"},
		}},
		{Name: "sysmon", Edits: []patch.Edit{
			{Anchor: "usleep(delay)", After: ifRecording("presizeObserveUpdateHeader(false)")},
		}},
		{Name: "gcMarkTermination", Params: "worldStop", Edits: []patch.Edit{
			{Anchor: "systemstack(gcControllerCommit)", After: ifRecording("presizeObserveCollected()")},
			{Anchor: "work.cpuStats.accumulate(now, true)", After: ifRecording("presizeObserveAccounted()")},
		}},
		{Name: "mProf_Malloc", Params: "*m, unsafe.Pointer, uintptr", Edits: []patch.Edit{
			{
				Anchor: "b := stkbucket(memProfile, size, mp.profStack[:nstk], true)",
				Before: "var counted uint32; " +
					ifRecording("counted, nstk = presizeObserveSampled(size, mp.profStack, nstk)"),
			},
			{Anchor: "mr := b.mp()", After: "if counted != 0 { mr.presizeSamples.latest.Store(counted) }"},
		}},
		{Name: "mProf_FlushLocked", Params: "uint32", Edits: []patch.Edit{
			{Anchor: "mp.active.add(mpc)", After: ifRecording("presizeObserveSwept(mp)")},
		}},
		{Name: "runExitHooks", Params: "int", Prologue: ifRecording("presizeObserveUpdateHeader(true)")},
		{Name: "dopanic_m", Params: "*g, uintptr, uintptr, *synctestBubble", Edits: []patch.Edit{
			{Anchor: "printDebugLog()", After: ifRecording("presizeObserveUpdateHeader(true)")},
		}},
		{Name: "newproc1", Params: "*funcval, *g, uintptr, bool, waitReason", Edits: []patch.Edit{
			{Anchor: "newg.startpc = fn.fn", After: ifObserving("presizeObserveSpawn(newg, callergp)")},
			// A coroutine's first run does not pass through execute.
			{Anchor: "newg.goid = pp.goidcache", After: ifObserving("if parked { presizeObserveRun(newg) }")},
		}},
		{Name: "execute", Params: "*g, bool", Edits: []patch.Edit{
			{Anchor: "casgstatus(gp, _Grunnable, _Grunning)", After: ifObserving("presizeObserveRun(gp)")},
		}},
		{Name: "gdestroy", Params: "*g", Edits: []patch.Edit{
			{Anchor: "casgstatus(gp, _Grunning, _Gdead)", After: ifObserving("presizeObserveExit(gp)")},
		}},
		{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
			{Anchor: "old := gp.stack", Before: timed("presizeObserveStartTimer()")},
			{Anchor: "stackfree(old)", After: ifObserving("presizeObserveStackMoved(gp, old.hi-old.lo, timer)")},
		}},
		{Name: "growslice", Params: "unsafe.Pointer, int, int, int, *_type", Edits: []patch.Edit{
			{
				Anchor: "var p unsafe.Pointer",
				Before: "var timer uint64; " +
					ifRecording("if oldCap > 0 { timer = presizeObserveTimeGrowth(capmem) }"),
			},
			{
				Anchor: "memmove(p, oldPtr, lenmem)",
				After:  ifRecording("presizeObserveSliceGrew(timer, oldPtr, oldCap, et.Size_, lenmem, capmem)"),
			},
		}},
	},
}

func signalPatch(goos string) patch.Patch {
	if goos != "linux" && goos != "android" && goos != "darwin" && goos != "ios" {
		return patch.Patch{}
	}
	return patch.Patch{Funcs: []patch.Func{
		{Name: "sighandler", Params: "uint32, *siginfo, unsafe.Pointer, *g", Edits: []patch.Edit{{
			Anchor: "c := &sigctxt{info, ctxt}",
			After:  "if sig == _SIGBUS && !c.sigFromUser() && presizeObserveLostFile(uintptr(c.fault())) { return }",
		}}},
	}}
}

func mapGrew(timer, moved string) string {
	return ifRecording("presizeObserveMapGrew(" + timer + ", uintptr(m.used), uintptr(" + moved + "), typ.GroupSize)")
}

var mapsPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "Map.growToSmall", Params: "*abi.MapType", Edits: []patch.Edit{
		{Anchor: "g.ctrls().setEmpty()", After: mapGrew("0", "0")},
	}},
	{
		Name: "Map.growToTable", Params: "*abi.MapType", Prologue: timed("presizeObserveTimeGrowth(0)"),
		Edits: []patch.Edit{{Anchor: "m.globalShift = depthToShift(m.globalDepth)", After: mapGrew("timer", "m.used")}},
	},
	{
		Name: "table.rehash", Params: "*abi.MapType, *Map", Prologue: timed("presizeObserveTimeGrowth(^uintptr(0))"),
		Edits: []patch.Edit{
			{Anchor: "t.grow(typ, m, newCapacity)", After: mapGrew("timer", "t.used")},
			{Anchor: "t.split(typ, m)", After: mapGrew("timer", "t.used")},
		},
	},
}}

var bytesPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "Buffer.grow", Params: "int", Edits: []patch.Edit{
		{
			Anchor: "b.buf = make([]byte, n, smallBufferSize)",
			After:  ifRecording("presizeObserveBufferGrew(0, 0, 0, smallBufferSize)"),
		},
		{
			Anchor: "b.buf = growSlice(b.buf[b.off:], b.off+n)",
			Before: timed("presizeObserveTimeBuffer(uintptr(max(2*c, m+n)), true)"),
			After:  ifRecording("presizeObserveBufferGrew(timer, c, m, cap(b.buf))"),
		},
	}},
}}

var stringsPatch = patch.Patch{Funcs: []patch.Func{{
	Name: "Builder.grow", Params: "int", Prologue: timed("presizeObserveTimeBuffer(uintptr(2*cap(b.buf)+n), false)"),
	Edits: []patch.Edit{
		{Anchor: "b.buf = buf", Before: ifRecording("presizeObserveBufferGrew(timer, cap(b.buf), len(buf), cap(buf))")},
	},
}}}

var pprofPatch = patch.Patch{Funcs: []patch.Func{{
	Name: "handler.ServeHTTP", Params: "http.ResponseWriter, *http.Request",
	Edits: []patch.Edit{{
		Anchor: "p := pprof.Lookup(string(name))",
		After:  `if p == nil && name == "growth" { presizeServeGrowth(w, r); return }`,
	}},
}}}
