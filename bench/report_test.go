//go:build linux || darwin

package main

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/vet"
)

func TestTheFirstFindingInRealLibraries(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the libraries")
	}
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

func TestVetsFirstFindingsCoverMostRegrowth(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the libraries")
	}
	for workload, library := range map[string]string{
		"yaml": "gopkg.in/yaml.v3", "goccy": "github.com/goccy/go-yaml/...", "gofmt": "go/format",
	} {
		dir := t.TempDir()
		e2e.Output(t, nil, e2e.Presize(), "profile", "-o", dir, "run", "./workload", "-n", "30", workload)
		var report model.Report
		var result vet.Result
		whole, _ := e2e.Command(nil, e2e.Presize(), "report", "-format=json", dir).Output()
		found, _ := e2e.Command(nil, e2e.Presize(), "vet", "-format=json", "-profile", dir, library).Output()
		if err := errors.Join(json.Unmarshal(whole, &report), json.Unmarshal(found, &result)); err != nil {
			t.Fatal(err)
		}
		var covered int64
		// Bugs come first, and have no cost.
		costs := slices.DeleteFunc(result.Findings, func(f *vet.Finding) bool { return f.Cost == nil })
		for _, f := range costs[:min(5, len(costs))] {
			covered += f.Cost.Copied
		}
		share := float64(covered) / float64(report.Slices.Copied+report.Maps.Copied)
		t.Logf("%s: %.2f", library, share)
		if share < 0.5 {
			t.Errorf("in %s, they cover %.2f of the regrown bytes:\n%s", library, share, found)
		}
	}
}
