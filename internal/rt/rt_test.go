package rt

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/rt/patch"
)

const (
	internalPath = "github.com/presize-dev/presize/internal/"
	featurePath  = internalPath + "rt/"
)

var everything = Variant{Parts: Fullest.Parts, Harsh: true}

// forEachFile visits the files that a feature adds, as they are before they are bundled.
func forEachFile(t *testing.T, feature patch.Feature, visit func(patch.File, *ast.File)) {
	for _, target := range feature.Targets {
		for _, folder := range target.Added {
			pkg, err := folder.Package(feature.Name, "linux")
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range pkg.Files {
				syntax, err := parser.ParseFile(token.NewFileSet(), file.Name, file.Source, 0)
				if err != nil {
					t.Fatal(err)
				}
				visit(file, syntax)
			}
		}
	}
}

// entryPoints returns the names that observe's entry.go declares.
func entryPoints(t *testing.T) (names []string) {
	syntax, err := parser.ParseFile(token.NewFileSet(), "observe/entry.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(syntax) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			names = append(names, node.Name.Name)
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names[0].Name)
		}
	}
	return names
}

func TestFeaturesImportOnlyWhatIsListed(t *testing.T) {
	forAll := []string{
		featurePath + "core", featurePath + "core/settings", featurePath + "metrics",
		featurePath + "sys", featurePath + "gc",
	}
	forOptional := []string{
		featurePath + "waiters", featurePath + "background", featurePath + "observe",
		featurePath + "recording", featurePath + "recording/layout",
	}
	// These are all the calls from one feature to another, and the package comment lists them too.
	calls := map[string][]string{
		"survey": {"packing", "buffers", "dangling", "stacks"}, "packing": {"stacks", "dangling"},
		"trim": {"containers", "dangling", "stacks"}, "buffers": {"buffers/notes"},
		"alloc": {"alloc"}, // from its package marks
	}
	defaults := Variant{}.Features("linux")
	entries := entryPoints(t)
	for _, feature := range everything.Features("linux") {
		allowed := forAll
		if !slices.ContainsFunc(defaults, func(f patch.Feature) bool { return f.Name == feature.Name }) {
			allowed = slices.Concat(forAll, forOptional)
		}
		forEachFile(t, feature, func(file patch.File, syntax *ast.File) {
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				coreOnAnother := feature.Name == "core" && path.Base(imported) != "settings"
				isAllowed := slices.Contains(allowed, imported) ||
					slices.Contains(calls[feature.Name], strings.TrimPrefix(imported, featurePath))
				if strings.HasPrefix(imported, internalPath) && (coreOnAnother || !isAllowed) {
					t.Errorf("%s imports %s", file.Name, imported)
				}
			}
			for node := range ast.Preorder(syntax) {
				selector, ok := node.(*ast.SelectorExpr)
				if !ok {
					continue
				}
				pkg, ok := selector.X.(*ast.Ident)
				if ok && pkg.Name == "observe" && !slices.Contains(entries, selector.Sel.Name) {
					t.Errorf("%s uses observe.%s, which is not an entry point", file.Name, selector.Sel.Name)
				}
			}
		})
	}
}

// An edit or a linkname could reach another feature without importing it.
func TestFeaturesDoNotNameEachOther(t *testing.T) {
	features := everything.Features("linux")
	for _, feature := range features {
		var text strings.Builder
		forEachFile(t, feature, func(file patch.File, _ *ast.File) { text.Write(file.Source) })
		for _, target := range feature.Targets {
			for _, fn := range target.Patch.Funcs {
				text.WriteString(fn.Prologue)
				for _, edit := range fn.Edits {
					text.WriteString(edit.Before + edit.Replace + edit.After)
				}
			}
		}
		for _, other := range features {
			name := regexp.MustCompile(`(?i)presize` + other.Name + `\w*`).FindString(text.String())
			// A survey wakes sysmon from inside Go's park_m.
			if other.Name != feature.Name && name != "" && name != "presizeBackgroundWakeSysmon" {
				t.Errorf("%s names %s", feature.Name, name)
			}
		}
	}
}

func TestEveryCheckSaysWhatItProtects(t *testing.T) {
	for _, importPath := range everything.Packages() {
		for _, p := range patchesFor(everything.Features("linux"), importPath) {
			for _, s := range p.Structs {
				if s.Protects == "" {
					t.Errorf("the check of struct %s doesn't", s.Name)
				}
			}
			for _, callers := range p.Callers {
				if callers.Protects == "" {
					t.Errorf("the check of %s's callers doesn't", callers.Of)
				}
			}
			for _, fn := range p.Funcs {
				for _, edit := range fn.Edits {
					if edit.Before+edit.Replace+edit.After+edit.Protects == "" {
						t.Errorf("the check of `%s` in %s doesn't", edit.Anchor, fn.Name)
					}
				}
			}
		}
	}
}

// What is not in the patch is not in the compiler's cache key.
func TestTheRulesOfAReportAreNotInThePatch(t *testing.T) {
	for _, feature := range everything.Features("linux") {
		forEachFile(t, feature, func(file patch.File, _ *ast.File) {
			if strings.Contains(string(file.Source), "golang.org/x/sync/errgroup") {
				t.Errorf("%s has a rule of blame", file.Name)
			}
		})
	}
}
