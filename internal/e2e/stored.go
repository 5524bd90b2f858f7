package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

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
