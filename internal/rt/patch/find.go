package patch

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

type funcDecl struct {
	*ast.FuncDecl
	file *parsedFile
}

type structDecl struct {
	*ast.StructType
	file *parsedFile
}

// declarations are those of a package's top level.
type declarations struct {
	funcs   []funcDecl // methods too, in source order
	structs map[string]structDecl
}

func index(files []*parsedFile) *declarations {
	pkg := &declarations{structs: map[string]structDecl{}}
	for _, file := range files {
		if file == nil {
			continue
		}
		ast.Inspect(file.syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Body != nil {
					pkg.funcs = append(pkg.funcs, funcDecl{node, file})
				}
			case *ast.TypeSpec:
				if fields, ok := node.Type.(*ast.StructType); ok {
					pkg.structs[node.Name.Name] = structDecl{fields, file}
				}
			case *ast.File, *ast.GenDecl:
				return true
			}
			return false
		})
	}
	return pkg
}

func (pkg *declarations) addField(field Field) error {
	decl, ok := pkg.structs[field.Struct]
	if !ok || len(decl.Fields.List) == 0 {
		return fmt.Errorf("struct %s is missing", field.Struct)
	}
	decl.file.insert(decl.Fields.List[len(decl.Fields.List)-1].End(), "; "+field.Decl)
	return nil
}

func (pkg *declarations) checkStruct(want Struct) error {
	decl, ok := pkg.structs[want.Name]
	if !ok {
		return fmt.Errorf("struct %s is missing", want.Name)
	}
	var names []string
	for _, field := range decl.Fields.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	if got := strings.Join(names, " "); got != want.Fields {
		return fmt.Errorf("struct %s has changed: it has (%s), not (%s)", want.Name, got, want.Fields)
	}
	if want.After != "" {
		decl.file.insert(decl.End(), "; "+want.After)
	}
	return nil
}

func (pkg *declarations) edit(fn Func) error {
	i := slices.IndexFunc(pkg.funcs, func(d funcDecl) bool { return d.name() == fn.Name })
	if i < 0 {
		return fmt.Errorf("func %s is missing", fn.Name)
	}
	decl := pkg.funcs[i]
	if got := decl.params(); !slices.Contains(strings.Split(fn.Params, " or "), got) {
		return fmt.Errorf("func %s has changed: it takes (%s), not (%s)", fn.Name, got, fn.Params)
	}
	if fn.Prologue != "" {
		decl.file.insert(decl.Body.Lbrace+1, fn.Prologue+";")
	}
	var previous token.Pos
	for _, edit := range fn.Edits {
		found := decl.find(edit)
		if len(found) != 1 {
			err := fmt.Errorf("func %s has changed: `%s` stands in it %d times, not once",
				fn.Name, edit.Anchor, len(found))
			return explained(err, edit.Protects)
		}
		node := found[0]
		if node.Pos() < previous {
			return explained(fmt.Errorf("func %s has changed: `%s` has moved", fn.Name, edit.Anchor), edit.Protects)
		}
		previous = node.End()
		if edit.Before != "" {
			decl.file.insert(node.Pos(), edit.Before+"; ")
		}
		if edit.Replace != "" {
			decl.file.replace(node, edit.Replace)
		}
		if edit.After != "" {
			decl.file.insert(node.End(), "; "+edit.After)
		}
	}
	return nil
}

// find returns the nodes that match an edit's anchor. A statement counts only
// in a list of statements, where others can be put beside it.
func (d funcDecl) find(edit Edit) (found []ast.Node) {
	want := spelling([]byte(edit.Anchor))
	try := func(node ast.Node) {
		if spelling(d.file.text(node)) == want {
			found = append(found, node)
		}
	}
	for node := range ast.Preorder(d.Body) {
		if edit.Replace != "" {
			if call, ok := node.(*ast.CallExpr); ok {
				try(call)
			}
			continue
		}
		for _, stmt := range statementsOf(node) {
			switch stmt.(type) {
			case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt:
				try(stmt)
			}
		}
	}
	return found
}

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	}
	return nil
}

// spelling returns the tokens of source, free of its layout and comments.
func spelling(source []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var words []string
	for {
		_, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return strings.ReplaceAll(strings.Join(words, " "), ", )", ")")
		case tok.IsLiteral():
			words = append(words, literal)
		case tok != token.SEMICOLON:
			words = append(words, tok.String())
		}
	}
}

func (d funcDecl) name() string {
	if d.Recv == nil || len(d.Recv.List) == 0 {
		return d.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "." + d.Name.Name
}

func (d funcDecl) params() string {
	var list []string
	for _, field := range d.Type.Params.List {
		for range max(len(field.Names), 1) {
			list = append(list, types.ExprString(field.Type))
		}
	}
	return strings.Join(list, ", ")
}

func (pkg *declarations) checkCallers(watched []Callers) error {
	if len(watched) == 0 {
		return nil
	}
	for _, decl := range pkg.funcs {
		for node := range ast.Preorder(decl.Body) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			callee, ok := call.Fun.(*ast.Ident)
			if !ok {
				continue
			}
			for _, callers := range watched {
				if callers.Of == callee.Name && !slices.Contains(callers.Only, decl.Name.Name) {
					err := fmt.Errorf("func %s has a new caller, %s", callee.Name, decl.Name.Name)
					return explained(err, callers.Protects)
				}
			}
		}
	}
	return nil
}
