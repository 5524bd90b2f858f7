package release

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/internal/rt"
)

// A concern is a part of Go that only a reader can judge. Its declarations are picked by their
// package and name, as in runtime.newstack, and by their code.
type concern struct {
	name, code string
	onlyNew    bool // what matters is that there is one more, and not that one has changed
	todo       string
}

var concerns = []concern{
	{name: patched, todo: "The patch edits these. Check them against docs/safety.md and internal/rt/README.md."},
	{
		name: `^runtime\.`, code: `\.stack\.(lo|hi)\b|\bspanOf\w*\(`, onlyNew: true,
		todo: "These use a stack's bounds, or look an address up. Each must allow for a lease and for a slot.",
	},
	{
		name: `^runtime\.(mallocgc|writeHeapBits|heapSetType|maxTinySize|getGCMask|scanObject|scanSpan|tryDeferToSpan)`,
		todo: "internal/rt/alloc repeats their rules, in fast.go and marks.",
	},
	{
		name: `^runtime\.waitReason[A-Z]`, onlyNew: true,
		todo: "If one of these is a sleep, add it to isSleep in internal/rt/packing/sleep.go.",
	},
	{
		name: `^(runtime\.stack(Guard|Nosplit|System)|internal/abi\.Stack(Small|NosplitBase))$`,
		todo: "guard in e2e/promise/compare_test.go is their sum.",
	},
	{
		name: `^internal/runtime/maps\.(split|rehash|maxTableCapacity|maxAvgGroupLoad)$`,
		todo: "internal/rt/containers and internal/rt/trim count on how a table grows.",
	},
	{
		code: `\b(noescape|NoEscape)\(`, onlyNew: true,
		todo: "These hide a pointer. If one outlives its call, name it in internal/rt/README.md.",
	},
	{
		name: `^(net|os|internal/poll|crypto/tls)\.[Rr]ead`, onlyNew: true,
		todo: "If one of these waits with a buffer, internal/rt/buffers/edits.go may need it.",
	},
	{
		name: `^(bufio|bytes|encoding/csv|database/sql)\.[A-Z]`, code: `^func .*\) \(?(\w+ )?\[\]byte`, onlyNew: true,
		todo: "If one of these gives a view, add it to analysis/pools/staleview.go or views.go.",
	},
	{
		name: `^cmd/go/internal/work\.(useResponseFile|encodeArg)$`,
		todo: "internal/build/toolexec/response.go reads and writes what these do.",
	},
}

// patched is a pattern for the declarations that the patch edits.
var patched = func() string {
	var names []string
	for _, feature := range rt.Fullest.Features("linux") {
		for _, target := range feature.Targets {
			for _, function := range target.Patch.Funcs {
				names = append(names, target.ImportPath+path.Ext("."+function.Name))
			}
			for _, field := range target.Patch.Fields {
				names = append(names, target.ImportPath+"."+field.Struct)
			}
		}
	}
	return "^(" + strings.Join(names, "|") + ")$"
}()

// library returns the code of the standard library and of go's builder, by package and name.
func (c toolchain) library() map[string]string {
	code, src := map[string]string{}, filepath.Join(c.root, "src")
	for _, file := range sourceFiles(c.T, src) {
		importPath := filepath.ToSlash(filepath.Dir(file[len(src)+1:]))
		if strings.HasPrefix(importPath, "cmd/") && importPath != "cmd/go/internal/work" {
			continue
		}
		for name, text := range declarations(c.T, read(c.T, file)) {
			code[importPath+"."+name] += text
		}
	}
	return code
}

// changes returns a paragraph for each concern that has changed from one release to another.
func changes(old, next toolchain) (paragraphs []string) {
	before, after := old.library(), next.library()
	add := func(todo string, names []string) {
		if len(names) > 0 {
			paragraphs = append(paragraphs, fmt.Sprintf("%s\n\t%s", todo, strings.Join(without(names), "\n\t")))
		}
	}
	for _, c := range concerns {
		name, code := regexp.MustCompile(c.name), regexp.MustCompile(c.code)
		picks := func(key, text string) bool { return text != "" && name.MatchString(key) && code.MatchString(text) }
		add(c.todo, slices.DeleteFunc(slices.Collect(maps.Keys(after)), func(key string) bool {
			return before[key] == after[key] || !picks(key, after[key]) || c.onlyNew && picks(key, before[key])
		}))
	}
	add("presize's tools know these by name, and they are gone.", namesThatAreGone(old.T, before, after))
	return paragraphs
}

// standardName matches a name as a profile or go/types gives it: runtime.(*mheap).alloc, (*bytes.Buffer).Bytes.
var standardName = regexp.MustCompile(`^(?:\(\*?)?([a-z][\w/]*)\.(?:.*\.)?(\w+)$`)

func namesThatAreGone(t *testing.T, before, after map[string]string) (gone []string) {
	for _, folder := range []string{"analysis", "internal/profile", "internal/rt/recording", "internal/rt/checks"} {
		for _, file := range sourceFiles(t, filepath.Join(repository, folder)) {
			for _, word := range words(t, read(t, file)) {
				key := standardName.ReplaceAllString(word, "$1.$2")
				if before[key] != "" && after[key] == "" {
					gone = append(gone, word+", in "+strings.TrimPrefix(file, repository+"/"))
				}
			}
		}
	}
	return gone
}

func TestWhatHasChanged(t *testing.T) {
	if *next == "" {
		t.Skip("needs -next")
	}
	for _, paragraph := range changes(open(t, e2e.Toolchains[len(e2e.Toolchains)-1]), open(t, *next)) {
		t.Error(paragraph)
	}
}

func TestAChangeInASupportedReleaseIsFound(t *testing.T) {
	found := strings.Join(changes(open(t, "go1.26.8"), open(t, "go1.27.3")), "\n") + "\n"
	t.Log(found)
	for name, want := range map[string]bool{
		"cmd/go/internal/work.useResponseFile": true,
		"runtime.mallocgc":                     true,
		"runtime.stackGuard":                   false,
	} {
		if strings.Contains(found, "\t"+name+"\n") != want {
			t.Errorf("%s is listed: %v", name, !want)
		}
	}
}
