// Package project tests the repository itself: its links, the length of its manual, and its layout.
package project

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

func read(t *testing.T, name string) string {
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// filesEndingIn leaves out hidden folders.
func filesEndingIn(t *testing.T, endings ...string) (names []string) {
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if slices.Contains(endings, path.Ext(name)) {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d files: %v", len(names), err)
	}
	return names
}

var (
	link        = regexp.MustCompile(`\]\(([^):]+)\)`) // a URL has a colon
	mention     = regexp.MustCompile(`\b(?:docs|internal|bench)/[\w/-]+\.md(?:#[\w-]+)?`)
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// resolves reports whether a file is there, with any heading that follows a #.
func resolves(t *testing.T, target string) bool {
	name, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, name); err != nil || !hasAnchor {
		return err == nil
	}
	headings := heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(read(t, name), ""), -1)
	return slices.ContainsFunc(headings, func(match []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}

func TestEveryLinkInTheDocsResolves(t *testing.T) {
	for _, page := range filesEndingIn(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(read(t, page), ""), -1) {
			target := path.Join(path.Dir(page), match[1])
			if strings.HasPrefix(match[1], "#") {
				target = page + match[1]
			}
			if !resolves(t, target) {
				t.Errorf("%s links to %s", page, match[1])
			}
		}
	}
}

func TestEveryPageThatTheHelpOrTheCodeNamesIsThere(t *testing.T) {
	for _, file := range filesEndingIn(t, ".txt", ".go", ".html", ".txtar") {
		for _, target := range mention.FindAllString(read(t, file), -1) {
			if !resolves(t, target) {
				t.Errorf("%s names %s", file, target)
			}
		}
	}
}

func TestTheManualCanBeFinished(t *testing.T) {
	pages, words := 0, 0
	for _, page := range filesEndingIn(t, ".md") {
		if !strings.HasPrefix(page, "docs/") {
			continue
		}
		pages++
		words += len(strings.Fields(read(t, page)))
		if !strings.Contains(read(t, "README.md"), "]("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	if pages > 12 || words > 18_000 {
		t.Errorf("the manual has %d pages and %d words", pages, words)
	}
}
