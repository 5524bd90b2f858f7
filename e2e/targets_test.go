package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

// namedTargets are those that docs/building.md names.
var namedTargets = []string{
	"linux/amd64", "linux/386", "linux/arm64", "linux/arm", "linux/ppc64le", "linux/riscv64", "linux/s390x",
	"darwin/arm64", "windows/amd64",
}

func TestTheManualNamesTheTargetsThatAreCompiled(t *testing.T) {
	manual, err := os.ReadFile("../docs/building.md")
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`\b(linux|darwin|windows|[a-z]+bsd)/\w+`).FindAllString(string(manual), -1)
	if got, want := strings.Join(named, " "), strings.Join(namedTargets, " "); got != want {
		t.Errorf("the manual names %s, and the tests compile %s", got, want)
	}
}

// Linking is what finds a chain of nosplit functions that is too deep for a target. Without -whole, each
// of the commoner targets gets one release.
func TestEveryNamedTargetBuilds(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the runtime many times")
	}
	for i, toolchain := range Toolchains {
		for j, target := range namedTargets {
			isRare := slices.Contains([]string{"linux/ppc64le", "linux/riscv64", "linux/s390x"}, target)
			if !*whole && (isRare || (i+j)%len(Toolchains) != 0) {
				continue
			}
			t.Run(toolchain+"/"+target, func(t *testing.T) {
				t.Parallel()
				goos, goarch, _ := strings.Cut(target, "/")
				env := []string{"GOTOOLCHAIN=" + toolchain, "GOOS=" + goos, "GOARCH=" + goarch}
				fullest.run(t, env, "build", "-o", filepath.Join(t.TempDir(), "bare"), "./testdata/walks.go")
			})
		}
	}
}

// With efence, the stack that a goroutine has left is unmapped at once.
func TestAFrameWalkSurvivesWithoutInlining(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the runtime again")
	}
	binary := filepath.Join(t.TempDir(), "walks")
	fullest.run(t, nil, "build", "-gcflags=all=-N -l", "-o", binary, "./testdata/walks.go")
	for _, settings := range []string{"PRESIZE=slices=1", "PRESIZE=record=1"} {
		if out := Output(t, []string{settings, "GODEBUG=efence=1"}, binary); out != "400\n" {
			t.Errorf("with %s it printed %q", settings, out)
		}
	}
}

func TestAGoroutineStaysInItsSizeClass(t *testing.T) {
	if strconv.IntSize == 32 {
		t.Skip("on 32 bits, stock Go's g fills its size class")
	}
	for _, toolchain := range toolchains() {
		stock, sized := runBoth(fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}), scenario.GSize)
		if stock.Bytes < 400 || sized.Bytes != stock.Bytes {
			t.Errorf("%s: a g takes %d bytes, and stock Go's takes %d", toolchain, sized.Bytes, stock.Bytes)
		}
	}
}
