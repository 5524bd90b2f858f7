package loops

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// An emptiness is how a container comes to be empty, and unshared, at a loop.
type emptiness struct {
	// made is the literal or the make that gave it, or nil if it is nil.
	made ast.Expr

	// direct says that nothing happens between made and the loop but declarations.
	direct bool
}

// emptyAt looks back from a loop, for a variable or a field of a new struct.
func emptyAt(info *types.Info, loop inspector.Cursor, container ast.Expr) (e emptiness, ok bool) {
	v, field := code.Var(info, container), code.Field(info, container)
	if field != nil {
		selector := ast.Unparen(container).(*ast.SelectorExpr)
		if v = code.Var(info, selector.X); len(info.Selections[selector].Index()) > 1 {
			return e, false
		}
	}
	if v == nil || !isPrivate(info, loop, v) {
		return e, false
	}
	e.direct = true
	for c := loop; ; {
		previous, ok := c.PrevSibling()
		if ok && previous.ParentEdgeKind() == c.ParentEdgeKind() {
			c = previous
			if value, sets := setBy(info, c.Node(), v); sets {
				e.made, ok = emptyValue(info, value, v, field)
				e.direct = e.direct && field == nil && setsOne(c.Node())
				return e, ok
			}
			if touches(info, c.Node(), v, field) {
				return e, false
			}
			e.direct = e.direct && onlyDeclares(info, c.Node())
			continue
		}
		switch c = c.Parent(); node := c.Node().(type) {
		case *ast.BlockStmt, *ast.CaseClause:
		case *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			if e.direct = false; touchesBefore(info, node, loop.Node().Pos(), v) {
				return e, false
			}
		case *ast.FuncDecl, *ast.FuncLit:
			return emptiness{}, v.Kind() == types.ResultVar && (field == nil || code.Is[*types.Struct](v.Type()))
		default:
			return e, false
		}
		if _, clause := c.Node().(*ast.CaseClause); clause {
			c = c.Parent() // past the other clauses, which don't run
		}
	}
}

func setsOne(stmt ast.Node) bool {
	targets := 0
	for node := range ast.Preorder(stmt) {
		for range code.Initialisers(node) {
			targets++
		}
	}
	return targets == 1
}

func touchesBefore(info *types.Info, node ast.Node, end token.Pos, v *types.Var) bool {
	return code.Contains(node, func(id *ast.Ident) bool { return id.Pos() < end && info.ObjectOf(id) == v })
}

// setBy returns the value that a statement gives a variable, which is nil for the zero value.
func setBy(info *types.Info, stmt ast.Node, v *types.Var) (ast.Expr, bool) {
	setters := []ast.Node{stmt}
	if decl, ok := stmt.(*ast.DeclStmt); ok {
		for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
			setters = append(setters, spec)
		}
	}
	for _, setter := range setters {
		for target, value := range code.Initialisers(setter) {
			spec, _ := setter.(*ast.ValueSpec)
			if code.Var(info, target) == v && (value != nil || spec != nil && len(spec.Values) == 0) {
				// Another variable of the same declaration may be given it too.
				return value, !code.Contains(stmt, func(id *ast.Ident) bool { return id != target && info.Uses[id] == v })
			}
		}
	}
	return nil, false
}

// emptyValue reports whether a variable's value, or a field of it, is nil or has no room.
func emptyValue(info *types.Info, value ast.Expr, v, field *types.Var) (made ast.Expr, ok bool) {
	if field != nil {
		if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
			value = address.X
		}
		literal, ok := value.(*ast.CompositeLit)
		if name, args := code.Builtin(info, value); !ok {
			return nil, value == nil && code.Is[*types.Struct](v.Type()) || name == "new" && info.Types[args[0]].IsType()
		}
		value = nil
		for _, element := range literal.Elts {
			pair, keyed := element.(*ast.KeyValueExpr)
			if !keyed {
				return nil, false
			}
			if code.Var(info, pair.Key).Origin() == field {
				value = pair.Value
			}
		}
	}
	if value == nil || info.Types[value].IsNil() {
		return nil, true
	}
	if literal, ok := value.(*ast.CompositeLit); ok {
		return value, len(literal.Elts) == 0
	}
	name, args := code.Builtin(info, value)
	return value, name == "make" && (len(args) == 1 || code.IsZero(info, args[1]) && code.IsZero(info, args[len(args)-1]))
}

// touches reports whether a node has a variable, other than to get at another field of it.
func touches(info *types.Info, node ast.Node, v, field *types.Var) (found bool) {
	ast.Inspect(node, func(node ast.Node) bool {
		if e, ok := node.(*ast.SelectorExpr); ok && field != nil && code.Var(info, e.X) == v && code.Field(info, e) != nil && code.Field(info, e) != field {
			return false
		}
		id, _ := node.(*ast.Ident)
		found = found || info.ObjectOf(id) == v
		return !found
	})
	return found
}

func onlyDeclares(info *types.Info, stmt ast.Node) bool {
	set, _ := stmt.(*ast.AssignStmt)
	_, decl := stmt.(*ast.DeclStmt)
	return (decl || set != nil && set.Tok == token.DEFINE) && !code.Contains(stmt, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			name, _ := code.Builtin(info, node)
			return name != "make" && name != "len"
		case *ast.UnaryExpr:
			return node.Op == token.ARROW
		case *ast.Ident:
			return changes(info, stmt, code.Var(info, node))
		}
		return false
	})
}
