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
}

// pprofPatch hooks the handler of named profiles, so that the route also works on
// a program's own mux.
func pprofPatch(string) *patch.Patch {
	return &patch.Patch{Funcs: []patch.Func{{
		Name: "handler.ServeHTTP", Params: "http.ResponseWriter, *http.Request",
		Prologue: `if name == "growth" && pprof.Lookup("growth") == nil { presizeServe(w, r); return }`,
	}}}
}
