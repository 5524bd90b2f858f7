//go:build unix

package gocmd

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// When it is asked, the test's binary does as presize does.
func TestMain(m *testing.M) {
	if os.Getenv(asking) != "" {
		_, err := Find()
		log.Fatal(err)
	}
	m.Run()
}

// script returns a folder that has a shell script named go.
func script(t *testing.T, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\n"+text), 0o777); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFindPassesOverPresize(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	link := t.TempDir()
	if err := os.Symlink(self, filepath.Join(link, "go")); err != nil {
		t.Fatal(err)
	}
	wrapper := script(t, "TOOL='"+self+`'; exec "$TOOL" -set budget=16m go "$@"`)
	shim := script(t, "# not presize go\nexec /src/presize/bin/go \"$@\"")

	for _, c := range []struct {
		path          []string
		want, wantErr string
	}{
		{path: []string{t.TempDir(), shim, link}, want: "go"},
		{path: []string{link, wrapper, shim}, want: filepath.Join(shim, "go")},
		{path: []string{link, wrapper}, wantErr: "is presize itself"},
		{path: []string{t.TempDir()}, wantErr: "there is none"},
	} {
		t.Setenv("PATH", strings.Join(c.path, ":"))
		got, err := Find()
		if got != c.want || err != nil && !strings.Contains(err.Error(), c.wantErr) {
			t.Errorf("on %q: got %q and the error %v, want %q and the error %q", c.path, got, err, c.want, c.wantErr)
		}
	}
}
