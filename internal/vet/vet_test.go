package vet

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/e2e"
)

var update = flag.Bool("update", false, "write docs/vet from the rules' explanations")

var example = regexp.MustCompile(`(?m)(^\t.*\n(\n\t.*\n)*)+`)

func TestEachRuleHasItsPage(t *testing.T) {
	index, err := os.ReadFile("../../docs/vet.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules() {
		title, rest, _ := strings.Cut(rule.Doc+"\n", "\n")
		want := "# " + rule.Name + "\n\n" + strings.ToUpper(title[:1]) + title[1:] + ".\n" + example.ReplaceAllStringFunc(rest, func(code string) string {
			return "```" + strings.ReplaceAll("\n"+code, "\n\t", "\n") + "```\n"
		})
		path := filepath.Join("../../docs/vet", rule.Name+".md")
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want || !bytes.Contains(index, []byte("(vet/"+rule.Name+".md)")) {
			t.Errorf("the page of %s is out of date (run with -update), or docs/vet.md has no link to it", rule.Name)
		}
	}
}

func TestAFixKeepsHowAFileWasSaved(t *testing.T) {
	const before, after = "package p\n\nvar a = 1\n", "package p\n\nvar a = 1\n\nvar b = 2\n"
	for _, save := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		end := len(save(before))
		got, err := apply([]byte(save(before)), []*Finding{{Fix: []Edit{{end, end, "\nvar b=2"}}}})
		if string(got) != save(after) || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if _, err := apply([]byte(before), []*Finding{{Fix: []Edit{{0, 5, ""}, {3, 7, ""}}}}); err == nil {
		t.Error("fixes that overlap were applied")
	}
}

func TestVersion1KeepsEveryField(t *testing.T) { e2e.CheckStored[Result](t, "testdata/v1.json") }
