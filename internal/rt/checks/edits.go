package checks

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go buffers/*.go poolcheck/*.go pools/*.go
var source embed.FS

// Feature returns the part of the patch that exposes the program's bugs.
func Feature() patch.Feature {
	folder := func(name, dir string) []patch.Folder {
		return []patch.Folder{{Name: name, Prefix: "presizeChecks", Source: source, Dir: dir}}
	}
	poolcheck := []patch.Folder{{Name: "poolcheck", Prefix: "presizePoolcheck", Source: source, Dir: "poolcheck"}}
	return patch.Feature{Name: "checks", Targets: []patch.Target{
		{ImportPath: "runtime", Patch: runtimePatch, Added: folder("checks", ".")},
		{ImportPath: "runtime", RaceOnly: true, Patch: racePatch, Added: poolcheck},
		{ImportPath: "sync", RaceOnly: true, Patch: syncPatch, Added: folder("pools", "pools")},
		{ImportPath: "strings", Patch: stringsPatch, Added: folder("buffers", "buffers")},
		{ImportPath: "bytes", Patch: bytesPatch, Added: folder("buffers", "buffers")},
	}}
}

var runtimePatch = patch.Patch{Funcs: []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeChecksInit()"},
	}},
	{Name: "growslice", Params: "unsafe.Pointer, int, int, int, *_type", Edits: []patch.Edit{{
		Anchor: "newcap := nextslicecap(newLen, oldCap)",
		After: "if presizeChecksShake != nil { " +
			"newcap = presizeChecksShake(newLen, newcap, et.Size_, sys.GetCallerPC()) }",
	}}},
}}

var racePatch = patch.Patch{Funcs: []patch.Func{
	{Name: "main", Edits: []patch.Edit{
		{Anchor: "maxstackceiling = 2 * maxstacksize", After: "presizePoolcheckStart()"},
	}},
	{
		Name: "raceSymbolizeCode", Params: "*symbolizeCodeContext",
		Prologue: "if presizePoolcheckSymbolize(ctx) { return }",
	},
}}

var syncPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "Pool.Put", Params: "any", Prologue: "if presizeChecksRetire(x) { return }"},
}}

var bytesPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "growSlice", Params: "[]byte, int", Edits: []patch.Edit{
		{
			Anchor: "b2 := append([]byte(nil), make([]byte, c)...)",
			Before: "if presizeChecksShake != nil { c = presizeChecksShake(len(b)+n, c, 1, 0) }",
		},
	}},
}}

var stringsPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "Builder.grow", Params: "int", Edits: []patch.Edit{
		{
			Anchor: "copy(buf, b.buf)",
			Before: "if presizeChecksShake != nil { " +
				"buf = make([]byte, len(buf), presizeChecksShake(len(buf)+n, cap(buf), 1, 0)) }",
		},
	}},
}}
