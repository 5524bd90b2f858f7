package project

import (
	"go/parser"
	"go/token"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers has the folders of internal. Each may import only those before it.
var layers = []string{"process", "rt", "render", "build", "profile", "compare", "lab", "vet"}

var folderInInternal = regexp.MustCompile(`^(?:"github.com/presize-dev/presize/)?internal/(\w+)`)

func layerOf(path string) int {
	match := folderInInternal.FindStringSubmatch(path)
	if match == nil {
		return -1
	}
	return slices.Index(layers, match[1])
}

func TestImportsGoOneWay(t *testing.T) {
	folders, err := fs.ReadDir(repository, "internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if !slices.Contains(layers, folder.Name()) {
			t.Errorf("internal/%s has no place among the layers", folder.Name())
		}
	}
	for _, name := range filesEndingIn(t, ".go") {
		if layerOf(name) < 0 || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, read(t, name), parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range file.Imports {
			if layerOf(imported.Path.Value) > layerOf(name) {
				t.Errorf("%s imports %s, from a later layer", name, imported.Path.Value)
			}
		}
	}
}
