package vet

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

// sampleFindings has a bug, a cost from each kind of profile, and a package that failed.
// Its paths are relative, so that they are written alike on every system.
func sampleFindings() *Result {
	return &Result{
		Errors: []string{"broken.go:3:9: undefined: missing"},
		Findings: []*Finding{
			{
				Rule: "useafterput", Category: CategoryBug, File: "reply.go", Line: 35, Column: 2,
				Message: "b.Bytes() is returned, and outlives the Put on line 34",
			},
			{
				Rule: "reserve", Category: CategoryCost, File: "two words.go", Line: 16, Column: 2,
				Message: "names grows as this loop fills it: reserve n first",
				Cost:    &Cost{Nanos: 385e6, Share: 0.35, Growths: 10797, Copied: 3 << 29},
			},
			{
				Rule: "putvalue", Category: CategoryCost, File: "grammar.y", Line: 102,
				Message: "Put allocates, as []byte is not a pointer: pool a pointer to it",
				Cost:    &Cost{Nanos: 2e7, Share: 0.018},
			},
		},
	}
}

func TestText(t *testing.T) {
	e2e.CheckGolden(t, "vet.txt", func(w io.Writer) error { return Text(w, sampleFindings()) })
}

func TestSARIF(t *testing.T) {
	e2e.CheckGolden(t, "vet.sarif", func(w io.Writer) error { return SARIF(w, sampleFindings(), ".", "v1.2.3") })
}

// fingerprintsOf writes a file in a new root, and returns those of findings on some of its lines.
func fingerprintsOf(t *testing.T, source string, lines ...int) (fingerprints []string) {
	root := t.TempDir()
	file := filepath.Join(root, "a.go")
	if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	var result Result
	for _, line := range lines {
		result.Findings = append(result.Findings, &Finding{Rule: "doubleput", File: file, Line: line})
	}
	var out bytes.Buffer
	var log struct {
		Runs []struct {
			Results []struct{ PartialFingerprints map[string]string }
		}
	}
	if err := SARIF(&out, &result, root, "v1"); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	for _, r := range log.Runs[0].Results {
		fingerprints = append(fingerprints, r.PartialFingerprints["primaryLocationLineHash"])
	}
	return fingerprints
}

func TestAFingerprintFollowsItsLine(t *testing.T) {
	before := fingerprintsOf(t, "p.Put(a)\np.Put(b)\np.Put(b)\n", 1, 2, 3)
	if distinct := slices.Compact(slices.Sorted(slices.Values(before))); len(distinct) != 3 {
		t.Errorf("three findings have the fingerprints %v", before)
	}
	after := fingerprintsOf(t, "// new\r\nif ok {\r\n\tp.Put(b)\r\n\tp.Put(b)\r\n}\r\n", 3, 4)
	if !slices.Equal(after, before[1:]) {
		t.Errorf("once the lines have moved they have %v, want %v", after, before[1:])
	}
}

func TestSARIFCountsColumnsInUTF16(t *testing.T) {
	const line = "\ts := \"é😀\"; p.Put(b)"
	if got := utf16Column(line, strings.Index(line, "p.Put")+1); got != 14 {
		t.Errorf("the column is %d", got)
	}
}
