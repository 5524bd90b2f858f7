package release

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/patch"
)

// A list is a variable of presize's, which must have all that a toolchain has of something.
type list struct {
	file, variable string
	inGo           func(toolchain) []string
}

var lists = []list{
	{"internal/rt/support.go", "Releases", func(c toolchain) []string { return matches(`^(go1\.\d+)`, c.name) }},
	{"internal/rt/support.go", "Experiments", func(c toolchain) []string {
		return matches(`(?m)^\t(\w+) +bool$`, strings.ToLower(c.source("internal/goexperiment/flags.go")))
	}},
	{"internal/build/gocmd/flags.go", "valueFlags", func(c toolchain) []string {
		return matches(`(?m)^\t-([\w-]+) \S`, c.helpOnFlags())
	}},
	{"internal/build/gocmd/flags.go", "boolFlags", func(c toolchain) []string {
		return without(matches(`(?m)^\t-([\w-]+)$`, c.helpOnFlags()), "args") // which ends the flags
	}},
	{"cmd/presize/gocommand.go", "otherGoVerbs", func(c toolchain) []string {
		commands, _, _ := strings.Cut(c.runGo(nil, "help"), "Additional help topics")
		return without(matches(`(?m)^\t(\w+)  `, commands), "build", "install", "run", "test", "version", "vet")
	}},
	{"internal/profile/symbol/symbol.go", "standardRoots", func(c toolchain) []string {
		return without(matches(`(?m)^(\w+)`, c.runGo(nil, "list", "std")), "unsafe") // which has no code
	}},
	{"e2e/godebug_test.go", "godebugs", func(c toolchain) []string {
		return matches(`\{name: "(\w+)"`, c.source("runtime/runtime1.go"))
	}},
}

func (c toolchain) helpOnFlags() string {
	return c.runGo(nil, "help", "build") + c.runGo(nil, "help", "test") + c.runGo(nil, "help", "testflag")
}

// without returns a sorted set.
func without(all []string, some ...string) []string {
	rest := slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(some, item) })
	slices.Sort(rest)
	return slices.Compact(rest)
}

func TestEachListHasAllThatGoHas(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		for _, l := range lists {
			code := declarations(c.T, read(c.T, filepath.Join(repository, l.file)))[l.variable]
			inGo := l.inGo(c)
			if len(inGo) == 0 {
				c.Errorf("this test no longer finds what %s is a list of", l.variable)
			}
			if missing := without(inGo, words(c.T, "package p; var "+code)...); len(missing) > 0 {
				c.Errorf("%s in %s lacks %s", l.variable, l.file, strings.Join(missing, ", "))
			}
		}
	})
}

func TestTheDocsNameEachRelease(t *testing.T) {
	for _, page := range []string{"README.md", "docs/building.md"} {
		for _, release := range rt.Releases {
			if !strings.Contains(read(t, filepath.Join(repository, page)), strings.TrimPrefix(release, "go")) {
				t.Errorf("%s does not name %s", page, release)
			}
		}
	}
}

// A build stops at the first package that the patch doesn't fit. This tries them all.
func TestThePatchFits(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		for _, goos := range []string{"linux", "darwin", "windows"} {
			for _, importPath := range rt.Fullest.Packages() {
				files := c.filesOf(importPath, goos)
				if _, err := rt.Apply(rt.Fullest.Features(goos), importPath, files, goos, false); err != nil {
					c.Errorf("for %s: %v", goos, err)
				}
			}
		}
	})
}

func (c toolchain) filesOf(importPath, goos string) (files []patch.File) {
	env := []string{"GOOS=" + goos, "GOARCH=amd64"}
	for name := range strings.FieldsSeq(c.runGo(env, "list", "-find", "-f", `{{join .GoFiles " "}}`, importPath)) {
		path := importPath + "/" + name
		files = append(files, patch.File{Name: path, Source: []byte(c.source(path))})
	}
	return files
}
