package vet

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/analysis/loops"
	"github.com/presize-dev/presize/analysis/suite"
	"github.com/presize-dev/presize/e2e"
)

func TestTheManualListsEachRule(t *testing.T) {
	manual, err := os.ReadFile("../../docs/vet.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules() {
		if !bytes.Contains(manual, []byte("| `"+rule.Name+"` |")) {
			t.Errorf("docs/vet.md has no row for %s", rule.Name)
		}
	}
}

const generatedProgram = `package main

func main() {}

//line grammar.y:100
func double(all []int) (out []int) {
	for _, v := range all {
		out = append(out, 2*v)
	}
	return out
}
`

func TestAFindingFollowsALineComment(t *testing.T) {
	inModule(t, generatedProgram)
	result, err := Check(suite.All(), []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Findings) != 1 || len(result.Errors) > 0 {
		t.Fatalf("there are %d findings, want 1; the errors are %q", len(result.Findings), result.Errors)
	}
	f := result.Findings[0]
	if got := fmt.Sprint(filepath.Base(f.File), ":", f.Line); got != "grammar.y:101" {
		t.Errorf("the finding is at %s, want grammar.y:101", got)
	}
	if len(f.Fix) > 0 {
		t.Errorf("it has the fix %v, for a file that is not Go", f.Fix)
	}
}

func TestAFailingRuleIsNamedAndLosesNoFinding(t *testing.T) {
	inModule(t, generatedProgram)
	failing := &analysis.Analyzer{Name: "failing", Doc: "fails", Run: func(pass *analysis.Pass) (any, error) {
		pass.Reportf(pass.Files[0].Package, "found first")
		return nil, errors.New("out of luck")
	}}
	result, err := Check([]*analysis.Analyzer{failing, loops.Reserve}, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Findings) != 2 {
		t.Errorf("there are %d findings, want one of each rule", len(result.Findings))
	}
	want := []string{"presize: failing did not check all of sample: out of luck"}
	if !slices.Equal(result.Errors, want) {
		t.Errorf("the errors are %q, want %q", result.Errors, want)
	}
}

func TestVersion1KeepsEveryField(t *testing.T) { e2e.CheckStored[Result](t, "testdata/v1.json") }
