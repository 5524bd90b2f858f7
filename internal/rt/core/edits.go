package core

import (
	"embed"
	"fmt"

	"github.com/presize-dev/presize/internal/rt/core/settings"
	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go settings/doc.go settings/extras.go settings/settings.go settings/table.go
//go:embed settings/text.go settings/values.go
var source embed.FS

// Feature returns core's part of the patch, for a system and the parts that are built in.
func Feature(goos string, builtIn settings.Parts) patch.Feature {
	return patch.Feature{Name: "core", Targets: []patch.Target{{
		ImportPath: "runtime",
		Added: []patch.Folder{
			{Name: "core", Prefix: "presize", Source: source, Dir: "."},
			{Name: "settings", Prefix: "presizeSettings", Source: source, Dir: "settings"},
		},
		Patch: patch.Patch{
			// Fields go only at the end, since debuggers and eBPF agents know the other offsets.
			Fields: []patch.Field{{Struct: "m", Decl: "presizeCopyTarget stack"}},
			Funcs:  []patch.Func{schedinit(builtIn), commit, move, announce, dopanic, signalCrash(goos)},
		},
		Harsh: harshPatch,
	}}}
}

func schedinit(builtIn settings.Parts) patch.Func {
	return patch.Func{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "goenvs()", Protects: "PRESIZE can't be read before the environment is"},
		{Anchor: "secure()", Protects: "a setuid program must be known as one before PRESIZE is read"},
		{Anchor: "gcinit()", After: fmt.Sprintf("presizeInit(%d)", builtIn)},
	}}
}

var commit = patch.Func{Name: "gcControllerCommit", Prologue: "presizeUpdateBudget()"}

var move = patch.Func{Name: "copystack", Params: "*g, uintptr", Edits: []patch.Edit{
	{Anchor: "stackalloc(uint32(newsize))", Replace: "presizeNewStack(uint32(newsize))"},
}}

var announce = patch.Func{
	Name: "Version", Prologue: `if presizeAnnouncedVersion != "" { return presizeAnnouncedVersion }`,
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

var harshPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{{Anchor: "gcinit()", After: "presizeInitHarsh()"}}},
	{Name: "gcTrigger.test", Edits: []patch.Edit{{
		// Go makes no timed collection before its first.
		Anchor: "lastgc := int64(atomic.Load64(&memstats.last_gc_nanotime))",
		After:  "if presizeIsHarsh && lastgc == 0 { return true }",
	}}},
}}
