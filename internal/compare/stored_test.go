package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// leavesOf returns each value in some JSON by its path.
func leavesOf(t *testing.T, data []byte) map[string]any {
	var root any
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	leaves := map[string]any{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				visit(path+"/"+key, inner)
			}
		case []any:
			for i, inner := range value {
				visit(fmt.Sprint(path, "/", i), inner)
			}
		default:
			leaves[path] = value
		}
	}
	visit("", root)
	return leaves
}

// The samples are as users have stored them: never make one anew.
func TestStoredResultsKeepEveryValue(t *testing.T) {
	samples, _ := filepath.Glob("testdata/v*.json")
	if len(samples) < 4 {
		t.Fatalf("the samples are only %v", samples)
	}
	moved := strings.NewReplacer("/verdict", "/outcome",
		"/tuning/advice", "/tuning/choices/0/advice", "/tuning/command", "/tuning/choices/0/command")
	for _, sample := range samples {
		stored, _ := os.ReadFile(sample)
		r, err := Read(stored)
		if err != nil {
			t.Fatalf("%s: %v", sample, err)
		}
		again, _ := json.Marshal(r)
		now := leavesOf(t, again)
		for path, want := range leavesOf(t, stored) {
			got := now[moved.Replace(path)]
			isFiner := want == "no detectable difference" && (got == Same || got == Inconclusive)
			if got != want && !isFiner && path != "/version" {
				t.Errorf("%s: %s was %v, and is %v", sample, path, want, got)
			}
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		`{"version": 1, "source": "recordings"}`:                  ErrNotAResult.Error(),
		`{"version": 99, "cpu_method": "together"}`:               "update presize",
		`{"version": 2, "cpu_method": "together", "arms": [{}]}`:  "an arm is missing",
		`{"version": 2, "cpu_method": "together", "cpus": "two"}`: "damaged",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got the error %v, want one with %q", text, err, cause)
		}
	}
	if _, err := Read([]byte("\x1f\x8b")); !errors.Is(err, ErrNotAResult) {
		t.Errorf("a profile gives the error %v", err)
	}
}
