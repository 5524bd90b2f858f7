package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/presize-dev/presize/e2e"
)

func TestMain(m *testing.M) {
	becomeIsolatedIfAsked()
	e2e.Main(m)
}

const fixtureReport = `Module                  Packages  Tests  Subtests  Skipped in stock  Failed in stock
example.com/fixture v0  1         7      1         0                 1
Modules: 1              1         7      1         0                 1

UNEXPLAINED: fixture (package)
    stock     finished, finished
    default   finished, finished
    harshest  crashed, crashed

UNEXPLAINED: fixture TestAfterTheCrash
    stock     passed, passed
    default   passed, passed
    harshest  missing, missing

UNEXPLAINED: fixture TestCrashesInHarshest
    stock     passed, passed
    default   passed, passed
    harshest  unfinished, unfinished

UNEXPLAINED: fixture TestDiffersInBothArms
    stock     passed, passed
    default   failed, failed
    harshest  failed, failed

Known: fixture TestDiffersInHarshest
    stock     passed, passed
    default   passed, passed
    harshest  failed, failed
    It has been read.

UNEXPLAINED: fixture TestDiffersInHarshest/settings
    stock     passed, passed
    default   passed, passed
    harshest  failed, failed

UNEXPLAINED: fixture TestFailsOnce
    stock     passed, passed
    default   passed, passed
    harshest  failed, passed

Differences: 6 unexplained, 1 known.
`

func TestFindsTheDifferencesOfAFixture(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a runtime without cgo")
	}
	if err := checkIsolation(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	// The user's settings must reach no arm.
	t.Setenv("PRESIZE", "off")
	fixture := suite{
		name: "fixture", module: "example.com/fixture", version: "v0",
		packages: []string{"."},
		skip:     "TestThatTheSuiteSkips",
		known:    []knownDifference{{".", "TestDiffersInHarshest", harshest, "It has been read."}},
	}
	r := runner{cache: t.TempDir(), presize: e2e.Presize(), reruns: 1, parallel: 1, timeout: 5 * time.Minute}
	if err := os.CopyFS(r.sourceDir(fixture), os.DirFS("testdata/fixture")); err != nil {
		t.Fatal(err)
	}
	results, err := r.test(t.Context(), []suite{fixture})
	if err != nil {
		t.Fatal(err)
	}

	var text strings.Builder
	if err := report(&text, results); err == nil {
		t.Error("the differences were not an error")
	}
	if text.String() != fixtureReport {
		t.Errorf("the report is\n%s\nwant\n%s", text.String(), fixtureReport)
	}
	if got := results[0].runs[stock][0]["TestHasOnlyLoopback"]; got != passed {
		t.Errorf("the fixture's test of its network: %v", got)
	}
	kept, err := os.ReadFile(filepath.Join(r.logRoot(), "fixture", "harshest-2.log"))
	if !strings.Contains(string(kept), "panic: a crash") {
		t.Errorf("the log of the rerun lacks the crash: %v\n%s", err, kept)
	}
}

func TestIsolatedCommandsHaveAnotherNetwork(t *testing.T) {
	if err := checkIsolation(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	ours, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := isolatedCommand(t.Context(), "readlink", "/proc/self/ns/net").Output()
	if err != nil || strings.TrimSpace(string(theirs)) == ours {
		t.Errorf("the command's namespace is %q, and ours is %q: %v", theirs, ours, err)
	}
}
