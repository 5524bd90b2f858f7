package report

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/vet"
)

// sampleFindings has a bug, a cost from each kind of profile, and a package that failed.
// Its paths are relative, so that they are written alike on every system.
func sampleFindings() *vet.Result {
	return &vet.Result{
		Errors: []string{"broken.go:3:9: undefined: missing"},
		Findings: []*vet.Finding{
			{
				Rule: "useafterput", Category: vet.CategoryBug, File: "reply.go", Line: 35, Column: 2,
				Message: "b.Bytes() is returned, and outlives the Put on line 34",
			},
			{
				Rule: "reserve", Category: vet.CategoryCost, File: "two words.go", Line: 16, Column: 2,
				Message: "names grows as this loop fills it: reserve n first",
				Cost:    &vet.Cost{Nanos: 385e6, Share: 0.35, Growths: 10797, Copied: 3 << 29},
			},
			{
				Rule: "putvalue", Category: vet.CategoryCost, File: "grammar.y", Line: 102,
				Message: "Put allocates, as []byte is not a pointer: pool a pointer to it",
				Cost:    &vet.Cost{Nanos: 2e7, Share: 0.018},
			},
		},
	}
}

func TestVetText(t *testing.T) {
	var got bytes.Buffer
	if err := VetText(&got, sampleFindings()); err != nil {
		t.Fatal(err)
	}
	checkGolden(t, "vet.txt", got.Bytes())
}

func TestVetSARIF(t *testing.T) {
	var got bytes.Buffer
	if err := VetSARIF(&got, sampleFindings(), ".", "v1.2.3"); err != nil {
		t.Fatal(err)
	}
	checkGolden(t, "vet.sarif", got.Bytes())
}

// fingerprintsOf writes a file in a new root, and returns those of findings on some of its lines.
func fingerprintsOf(t *testing.T, source string, lines ...int) (fingerprints []string) {
	root := t.TempDir()
	file := filepath.Join(root, "a.go")
	if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	var result vet.Result
	for _, line := range lines {
		result.Findings = append(result.Findings, &vet.Finding{Rule: "doubleput", File: file, Line: line})
	}
	var out bytes.Buffer
	var log sarifLog
	if err := VetSARIF(&out, &result, root, "v1"); err != nil {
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
