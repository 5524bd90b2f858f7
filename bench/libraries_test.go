package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestLibrariesPassTheirOwnTests(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the libraries")
	}
	libraries := []string{"gopkg.in/yaml.v3", "github.com/yuin/goldmark/...", "golang.org/x/net/html"}
	for _, settings := range []string{"", "pack=1,trim=1,maps=1,slices=1"} {
		// goldmark's tests of performance are timed.
		args := []string{"-set", settings, "test", "-short", "-count=1", "-vet=off", "-skip", "Performance"}
		out, err := exec.Command(e2e.Presize(), append(args, libraries...)...).CombinedOutput()
		if err != nil || strings.Count(string(out), "ok  \t") < len(libraries) {
			t.Errorf("with -set %q: %v\n%s", settings, err, out)
		}
	}
}
