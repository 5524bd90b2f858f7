package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// Update says that golden files are to be written anew.
var Update = flag.Bool("update", false, "write the golden files anew")

// CheckGolden compares what draw writes with testdata/NAME.golden.
func CheckGolden(t *testing.T, name string, draw func(io.Writer) error) {
	t.Helper()
	var got bytes.Buffer
	if err := draw(&got); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join("testdata", name+".golden")
	if *Update {
		if err := os.WriteFile(file, got.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if changes := diff.Diff(file, want, "got", got.Bytes()); err != nil || changes != nil {
		t.Errorf("the output has changed. If that is meant, run with -update.\n%s", changes)
	}
}

// ReadStored reads a JSON file.
func ReadStored[T any](t *testing.T, path string) *T {
	t.Helper()
	value := new(T)
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// CheckStored fails the test unless a JSON file reads into a T with nothing lost. Such
// a sample is as users have stored it: never make it anew.
func CheckStored[T any](t *testing.T, path string) {
	t.Helper()
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var value T
	var want bytes.Buffer
	if json.Unmarshal(stored, &value) != nil || json.Compact(&want, stored) != nil {
		t.Fatal("not JSON")
	}
	if got, _ := json.Marshal(value); !bytes.Equal(got, want.Bytes()) {
		t.Errorf("it reads as %s", got)
	}
}
