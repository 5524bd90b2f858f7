//go:build linux || darwin

package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/e2e"
)

func TestTheFirstFindingInRealLibraries(t *testing.T) {
	presize := e2e.Presize()
	for workload, want := range map[string]string{
		"graphql": "stack github.com/graph-gophers/graphql-go/internal/exec.(*Request).exec",
		"yaml":    "slice gopkg.in/yaml.v3.yaml_emitter_emit",
	} {
		dir := t.TempDir()
		if _, err := output(nil, presize, "profile", "-o", dir, "run", "./workload", "-n", "50", workload); err != nil {
			t.Fatal(err)
		}
		text, err := output(nil, presize, "report", "-format", "json", dir)
		if err != nil {
			t.Fatal(err)
		}
		var report struct {
			Findings []struct{ Kind, Function string }
		}
		if err := json.Unmarshal(text, &report); err != nil {
			t.Fatal(err)
		}
		if first := report.Findings[0]; !strings.HasPrefix(first.Kind+" "+first.Function, want) {
			t.Errorf("in %s, the first finding is %v", workload, first)
		}
	}
}
