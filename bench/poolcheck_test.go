//go:build linux || darwin

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

// This is the one module that has both presize and package pool.
func TestPoolcheckCoversOurOwnPools(t *testing.T) {
	if testing.Short() || !e2e.Has("gcc") {
		t.Skip("builds with the race detector")
	}
	binary := filepath.Join(t.TempDir(), "ownpools")
	e2e.Output(t, nil, e2e.Presize(), "-set", "poolcheck=1", "build", "-race", "-o", binary, "testdata/ownpools.go")
	env := []string{"GORACE=atexit_sleep_ms=0"}
	for _, kind := range []string{"Objects", "Slices", "Buffers", "bytebufferpool"} {
		for _, size := range []string{"100", "5000", "100000"} {
			e2e.Output(t, env, binary, kind, size, "done")
			out, err := e2e.Command(env, binary, kind, size, "late").CombinedOutput()
			if err == nil || !strings.Contains(string(out), "presize: use after Put") {
				t.Errorf("a late read of %s bytes from %s: %v\n%s", size, kind, err, out)
			}
		}
	}
}

func TestPoolcheckLeavesProtobufsNamesAlone(t *testing.T) {
	if testing.Short() || !e2e.Has("gcc") {
		t.Skip("builds with the race detector")
	}
	out := e2e.Output(t, nil, e2e.Presize(), "-set", "poolcheck=1", "run", "-race", "testdata/protonames.go")
	if want := "google.protobuf.Duration.seconds\n"; out != want {
		t.Errorf("it printed %q, want %q", out, want)
	}
}
