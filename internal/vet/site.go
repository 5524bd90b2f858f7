package vet

import (
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/presize-dev/presize/internal/profile/model"
)

// A site is a line of the checked code, or of what it imports, that a profile names.
type site struct {
	pkg  *packages.Package
	file *ast.File
	name string // of the file
	line int
}

// A sourceIndex finds files without their folders, since a profile may be from another
// machine. Its sites have no line yet. There are several if several packages are main.
type sourceIndex map[sourceKey][]site

type sourceKey struct{ importPath, baseName string }

func (r *Result) index() sourceIndex {
	index := sourceIndex{}
	for _, pkg := range r.packages {
		importPath := pkg.PkgPath
		if pkg.Name == "main" {
			importPath = "main"
		}
		for _, file := range pkg.Syntax {
			name := r.fset.Position(file.Package).Filename
			key := sourceKey{importPath, filepath.Base(name)}
			index[key] = append(index[key], site{pkg: pkg, file: file, name: name})
		}
	}
	return index
}

// locate returns a place's site, if the function that it names is on that line.
func (r *Result) locate(index sourceIndex, place model.Place) (site, bool) {
	// In a name such as gopkg.in/yaml.v3.(*parser).node, any dot after the last slash may
	// be the one that ends the import path.
	name, _, _ := strings.Cut(place.Function, "[")
	for dot := strings.LastIndexByte(name, '/') + 1; dot < len(name); dot++ {
		if name[dot] != '.' {
			continue
		}
		words := strings.FieldsFunc(place.Function[dot:], isPunctuation)
		for _, s := range index[sourceKey{name[:dot], path.Base(place.File)}] {
			s.line = int(place.Line)
			if slices.Contains(words, r.functionAt(s)) {
				return s, true
			}
		}
	}
	return site{}, false
}

func isPunctuation(c rune) bool { return strings.ContainsRune(".(*)[]-", c) }

// functionAt returns the name of the function that a site's code is compiled into, or "".
func (r *Result) functionAt(s site) string {
	switch decl := r.declarationAt(s.file, s.line).(type) {
	case *ast.FuncDecl:
		return decl.Name.Name
	case *ast.GenDecl:
		return "init"
	}
	return ""
}

// declarationAt returns the top-level declaration that has a line, or nil.
func (r *Result) declarationAt(file *ast.File, line int) ast.Decl {
	for _, decl := range file.Decls {
		if r.spans(decl, line) {
			return decl
		}
	}
	return nil
}

func (r *Result) spans(node ast.Node, line int) bool {
	return r.fset.Position(node.Pos()).Line <= line && line <= r.fset.Position(node.End()).Line
}
