// Package e2e builds real programs with the real presize, for tests. Its own
// tests check how a patched runtime behaves. They assert counts and bytes,
// never times, and share the user's build cache.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Toolchains has a release of each supported minor version, for GOTOOLCHAIN.
var Toolchains = []string{"go1.26.8", "go1.27.3"}

const (
	// Fullest is a -set that builds in every feature, and turns none on.
	Fullest = "shake=0"

	// WithHarshMode is the variable that gives a build the patch's checks of itself, the clock and counters
	// for tests, and the harsh mode.
	WithHarshMode = "PRESIZE_HARSH=1"

	// HarshFlag is the linker flag that turns the harsh mode on in such a build. Every feature then acts at
	// every chance, and a collection starts every few milliseconds.
	HarshFlag = "-X=runtime.presizeHarsh=1"
)

// HarshEnv turns on the features that are off by default, and makes allocation cause more collections.
var HarshEnv = []string{"PRESIZE=pack=1,trim=1,maps=1,slices=1,buffers=1", "GOGC=25"}

// Dir holds presize, and anything else that tests build and share.
var Dir string

// Presize returns the path of the presize under test.
func Presize() string { return filepath.Join(Dir, "presize") }

// Main builds presize and runs the tests.
func Main(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	Dir, err = os.MkdirTemp("", "presize-test")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(Dir) }()
	if err := os.Unsetenv("PRESIZE"); err != nil {
		return err
	}
	// From another module, it is still built with its own requirements.
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/presize-dev/presize").Output()
	if err != nil {
		return fmt.Errorf("finding presize's module: %w", err)
	}
	build := exec.Command("go", "build", "-C", strings.TrimSpace(string(root)), "-o", Dir, "./cmd/presize")
	out, err := build.CombinedOutput()
	if err != nil {
		return fmt.Errorf("building presize: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// Output runs a command with more variables in its environment, and returns all
// that it printed. The test fails if the command does.
func Output(t testing.TB, env []string, argv ...string) string {
	t.Helper()
	out, err := Command(env, argv...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", strings.Join(env, " "), strings.Join(argv, " "), err, out)
	}
	return string(out)
}

// Command returns a command with more variables in its environment.
func Command(env []string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

// Has reports whether a program is installed. On a CI machine it is taken to be,
// so that a test can't be skipped there unseen.
func Has(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || os.Getenv("CI") != ""
}
