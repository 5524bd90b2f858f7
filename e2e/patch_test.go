package e2e

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
)

// everyHook is a program that links all the functions that the default patch edits.
const everyHook = "./testdata/hooks.go"

// A larger frame would double the stack of each goroutine that is near the end of its own.
func (p pair) hasNoLargerFrames() {
	changes := Output(p, nil, Presize(), "frames", "-base", p.stock, p.sized)
	if !strings.Contains(changes, "runtime.presizeStacksGrow") {
		p.Fatalf("presize's own functions are not among the changes:\n%s", changes)
	}
	// A line has the change, the sizes before and after, and the function. A new one has no size before.
	for _, larger := range regexp.MustCompile(`(?m)^ *\+\d+ +\d+ .*`).FindAllString(changes, -1) {
		p.Errorf("a frame has grown: %s", larger)
	}
}

var unenlarged = behaviourSet{"none of Go's frames is larger": pair.hasNoLargerFrames}

func (p pair) hasNothingForTests() {
	binary, err := os.ReadFile(p.sized)
	if err != nil {
		p.Fatal(err)
	}
	forTests := regexp.MustCompile(
		`presize\w*(Harsh|TestClock|Eager|Check[A-Z]|Mislead|WaitsSeen|` +
			`VisitsMade|AtOnce|BytesInBatches|MakeNow|Disabled)\w*`)
	if name := forTests.Find(binary); name != nil || !bytes.Contains(binary, []byte("presizeStacksStart")) {
		p.Errorf("the binary has %q, or is not patched", name)
	}
}

func TestTheDefaultPatchIsUnobtrusive(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			p := asUsersGet.buildPair(t, everyHook, []string{"GOTOOLCHAIN=" + toolchain})
			p.check(unenlarged, noCalls, behaviourSet{"it has nothing for tests": pair.hasNothingForTests})
		})
	}
}

func TestNoOptionalFeatureBringsAnythingForTests(t *testing.T) {
	variant{set: Fullest}.buildPair(t, "./testdata/walks.go", nil).hasNothingForTests()
}
