package main

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	// This keeps in go.mod what testdata/exporter.go needs, since go mod tidy doesn't look there.
	_ "github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/presize-dev/presize/e2e"
)

const libraryPath, routePath = "/metrics", "/debug/pprof/presize?format=prometheus"

func TestPrometheus(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the library")
	}
	exporter := filepath.Join(t.TempDir(), "exporter")
	e2e.Output(t, nil, e2e.Presize(), "build", "-o", exporter, "testdata/exporter.go")
	get := func(t *testing.T, path, settings string) string {
		t.Helper()
		return e2e.Output(t, []string{"PRESIZE=" + settings}, exporter, path)
	}

	t.Run("the library exports the metrics", func(t *testing.T) {
		checkHas(t, get(t, libraryPath, "budget=1m"),
			"\ngo_presize_enabled_boolean 1\n",
			"\ngo_presize_budget_limit_bytes 1.048576e+06\n",
			"\n# TYPE go_presize_budget_used_bytes gauge\n",
			"\n# TYPE go_presize_stacks_sized_goroutines_total counter\n",
			"\n# TYPE go_presize_stacks_refused_goroutines_total counter\n",
			"\n# TYPE go_presize_stacks_packed_goroutines gauge\n",
			"\ngo_presize_heap_room_bytes 0\n",
			",budget=1MiB,",
		)
	})
	t.Run("the route has the library's names and types", func(t *testing.T) {
		got, want := parseTypes(t, get(t, routePath, "")), parseTypes(t, get(t, libraryPath, ""))
		maps.DeleteFunc(want, func(name, _ string) bool { return !strings.HasPrefix(name, "go_presize_") })
		if len(got) == 0 || !maps.Equal(got, want) {
			t.Errorf("the route has\n%v\nand the library has\n%v", got, want)
		}
	})
	t.Run("no folder's name spoils the route", func(t *testing.T) {
		folder := filepath.Join(t.TempDir(), "back\\slash\xff")
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Skip("the file system refuses the name:", err)
		}
		page := e2e.Output(t, []string{"PRESIZE=record=" + folder},
			e2e.Presize(), "run", "testdata/exporter.go", routePath)
		parseTypes(t, page)
		checkHas(t, page, `back\\slash?`)
	})
	t.Run("go_info announces presize", func(t *testing.T) {
		checkHas(t, get(t, libraryPath, "announce=1"), `go_info{version="`+runtime.Version()+`-presize"} 1`)
	})
}

func checkHas(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page has no %q:\n%s", part, page)
		}
	}
}

// parseTypes reads a page with Prometheus's own parser, and returns the type of each metric by its name.
func parseTypes(t *testing.T, page string) map[string]string {
	t.Helper()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	if err != nil {
		t.Fatalf("%v in\n%s", err, page)
	}
	types := map[string]string{}
	for name, family := range families {
		types[name] = family.GetType().String()
	}
	return types
}
