package patch

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Bundle makes ordinary packages part of another one, by giving each of their
// top-level names a prefix.
type Bundle struct {
	Into     string            // the package to join
	Packages []Package         // which may import each other, under their own names
	Imports  map[string]string // other imports to swap, by path; each keeps its name
}

// A Package is one member of a Bundle. It may use names that it doesn't
// declare: they are left to the package that it joins. It must not embed its
// own types, use its own constants as keys in a composite literal, or have two
// top-level names that differ only in the case of their first letter.
type Package struct {
	Name   string // the last element of the path by which others import it
	Prefix string
	Files  []File
	In     string // the import path of the package that has it already, if it is not to join this one
}

// Files returns the files of all packages, in order, with lines unmoved.
func (b *Bundle) Files() ([]File, error) {
	var out []File
	for _, pkg := range b.Packages {
		var files []*parsedFile
		declared := map[string]bool{}
		for _, file := range pkg.Files {
			parsed, err := parse(file)
			if err != nil {
				return nil, err
			}
			files = append(files, parsed)
			for _, name := range topLevelNames(parsed.syntax) {
				declared[name] = name != "_"
			}
		}
		for name := range declared {
			if exported := prefixed("", name); exported != name && declared[exported] {
				return nil, fmt.Errorf("%s and %s in package %s would get the same name", name, exported, pkg.Name)
			}
		}
		for _, file := range files {
			file.replace(file.syntax.Name, b.Into)
			r := renamer{file, pkg.Prefix, declared, b.rewriteImports(file)}
			for _, decl := range file.syntax.Decls {
				ast.Inspect(decl, r.visit)
			}
			r.rewriteDirectives()
			out = append(out, File{file.Name, file.spliced()})
		}
	}
	return out, nil
}

// rewriteImports drops the imports of members, and returns their prefixes by
// package name.
func (b *Bundle) rewriteImports(file *parsedFile) map[string]string {
	prefixes := map[string]string{}
	for _, decl := range file.syntax.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			continue
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ImportSpec)
			imported, _ := strconv.Unquote(spec.Path.Value) // it has parsed
			if swapped, ok := b.Imports[imported]; ok {
				name := ""
				if spec.Name == nil && path.Base(swapped) != path.Base(imported) {
					name = path.Base(imported) + " "
				}
				file.replace(spec.Path, name+strconv.Quote(swapped))
			}
			i := slices.IndexFunc(b.Packages, func(p Package) bool { return strings.HasSuffix(imported, "/"+p.Name) })
			if i < 0 {
				continue
			}
			member := b.Packages[i]
			prefixes[member.Name] = member.Prefix
			switch {
			case member.In != "":
				prefixes[member.Name] = path.Base(member.In) + "." + member.Prefix
				file.replace(spec, strconv.Quote(member.In))
			case decl.Lparen.IsValid():
				file.replace(spec, "")
			default:
				file.replace(decl, "")
			}
		}
	}
	return prefixes
}

func topLevelNames(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return names
}

// A renamer needs no scopes: a local that shadows a top-level name is renamed
// along with it, and still shadows it. Only fields and methods must be spared.
type renamer struct {
	file     *parsedFile
	prefix   string
	declared map[string]bool
	imported map[string]string
}

func (r renamer) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.Ident:
		if r.declared[node.Name] {
			r.file.replace(node, prefixed(r.prefix, node.Name))
		}
	case *ast.SelectorExpr:
		if pkg, ok := node.X.(*ast.Ident); ok && r.imported[pkg.Name] != "" {
			r.file.replace(node, prefixed(r.imported[pkg.Name], node.Sel.Name))
		} else {
			ast.Inspect(node.X, r.visit)
		}
	case *ast.StructType:
		for _, field := range node.Fields.List {
			ast.Inspect(field.Type, r.visit)
		}
	case *ast.KeyValueExpr:
		ast.Inspect(node.Value, r.visit)
	case *ast.FuncDecl:
		if node.Recv == nil {
			return true
		}
		for _, part := range []ast.Node{node.Recv, node.Type, node.Body} {
			ast.Inspect(part, r.visit)
		}
	default:
		return true
	}
	return false
}

// rewriteDirectives renames what a go:linkname names. It also turns a directive such as
// runtime:systemstack into Go's own, which the compiler refuses in an ordinary package.
func (r renamer) rewriteDirectives() {
	for _, group := range r.file.syntax.Comments {
		for _, comment := range group.List {
			if directive, ok := strings.CutPrefix(comment.Text, "//runtime:"); ok {
				r.file.replace(comment, "//go:"+directive)
			}
			words := strings.Fields(comment.Text)
			if len(words) > 1 && words[0] == "//go:linkname" && r.declared[words[1]] {
				words[1] = prefixed(r.prefix, words[1])
				r.file.replace(comment, strings.Join(words, " "))
			}
		}
	}
}

func prefixed(prefix, name string) string {
	return prefix + strings.ToUpper(name[:1]) + name[1:]
}
