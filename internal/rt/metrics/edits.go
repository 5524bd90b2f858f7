package metrics

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go descriptions/*.go endpoint/*.go
var source embed.FS

// Feature returns the part of the patch that keeps the metrics, and serves them.
func Feature() patch.Feature {
	folder := func(name, prefix, dir string) []patch.Folder {
		return []patch.Folder{{Name: name, Prefix: prefix, Source: source, Dir: dir}}
	}
	return patch.Feature{Name: "metrics", Targets: []patch.Target{
		{ImportPath: "runtime", Patch: runtimePatch, Added: folder("metrics", "presizeMetrics", ".")},
		{ImportPath: "runtime/metrics", Patch: listPatch, Added: folder("descriptions", "presize", "descriptions")},
		{ImportPath: "net/http/pprof", Patch: pprofPatch, Added: folder("endpoint", "presize", "endpoint")},
	}}
}

var runtimePatch = patch.Patch{
	Fields: []patch.Field{{Struct: "p", Decl: "presizeCounts presizeMetricsCounts"}},
	Funcs: []patch.Func{
		{Name: "initMetrics", Edits: []patch.Edit{
			{Anchor: "metricsInit = true", Before: "presizeMetricsRegister()"},
		}},
		{Name: "procresize", Params: "int32", Edits: []patch.Edit{
			{Anchor: "copy(nallp, allp[:cap(allp)])", Protects: "a P that is out of use must keep its counts"},
		}},
	},
}

var listPatch = patch.Patch{Funcs: []patch.Func{{Name: "init", Edits: []patch.Edit{
	{Anchor: "allDesc = append(more, allDesc[i:]...)", After: "allDesc = presizeWithOurs(allDesc)"},
}}}}

// pprofPatch hooks the handler of named profiles, so that the route also works on a program's own
// mux. A profile of the program's that has the same name wins.
var pprofPatch = patch.Patch{Funcs: []patch.Func{{
	Name: "handler.ServeHTTP", Params: "http.ResponseWriter, *http.Request",
	Edits: []patch.Edit{{
		Anchor: "p := pprof.Lookup(string(name))",
		After:  "if p == nil && presizeServe(string(name), w, r) { return }",
	}},
}}}
