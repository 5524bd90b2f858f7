// Package loops finds loops that allocate more often than they need to.
package loops

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

var loopTypes = []ast.Node{(*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)}

func bodyOf(loop ast.Node) *ast.BlockStmt {
	if counted, ok := loop.(*ast.ForStmt); ok {
		return counted.Body
	}
	return loop.(*ast.RangeStmt).Body
}

// appendTo matches x = append(x, elements...), with no spread.
func appendTo(info *types.Info, stmt ast.Stmt) (target ast.Expr, elements []ast.Expr) {
	set, ok := stmt.(*ast.AssignStmt)
	if !ok || set.Tok != token.ASSIGN || len(set.Lhs) != 1 {
		return nil, nil
	}
	name, args := code.Builtin(info, set.Rhs[0])
	if name != "append" || len(args) < 2 || ast.Unparen(set.Rhs[0]).(*ast.CallExpr).Ellipsis.IsValid() || !code.Same(set.Lhs[0], args[0]) {
		return nil, nil
	}
	return set.Lhs[0], args[1:]
}

func source(pass *rule.Pass, node ast.Node) string {
	var text bytes.Buffer
	_ = format.Node(&text, pass.Fset, node) // it has parsed, and a Buffer can't fail
	return text.String()
}

func replace(node analysis.Range, text string) []analysis.TextEdit {
	return []analysis.TextEdit{{Pos: node.Pos(), End: node.End(), NewText: []byte(text)}}
}

func hasComment(c inspector.Cursor) bool {
	for _, group := range code.File(c).Comments {
		if c.Node().Pos() < group.Pos() && group.Pos() < c.Node().End() {
			return true
		}
	}
	return false
}

// typeName spells a type with the imports of c's file. It may still be hidden there.
func typeName(pass *rule.Pass, c inspector.Cursor, t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		for _, spec := range code.File(c).Imports {
			if name := pass.TypesInfo.PkgNameOf(spec); name != nil && spec.Path.Value == strconv.Quote(pkg.Path()) && name.Name() != "." {
				return name.Name()
			}
		}
		return ""
	})
}
