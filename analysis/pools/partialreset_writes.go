package pools

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// fieldWrites is how a package writes to the fields of its structs, once those are made.
type fieldWrites struct {
	tainted  map[*types.Var]token.Pos  // the first write of a caller's data
	clearers map[*types.Var][]ast.Node // the functions that may clear it
}

func (s *survey) fieldWrites() fieldWrites {
	writes := fieldWrites{tainted: map[*types.Var]token.Pos{}, clearers: map[*types.Var][]ast.Node{}}
	for c := range s.root.Preorder((*ast.SelectorExpr)(nil), (*ast.StarExpr)(nil)) {
		function, _ := code.Function(c)
		// Assigning to a whole struct sets every field.
		if _, whole := c.Node().(*ast.StarExpr); whole {
			if fields, ok := s.info.TypeOf(c.Node().(ast.Expr)).Underlying().(*types.Struct); ok && isTarget(c) {
				for field := range fields.Fields() {
					writes.clearers[field.Origin()] = append(writes.clearers[field.Origin()], function.Node())
				}
			}
			continue
		}
		field := code.Field(s.info, c.Node().(ast.Expr))
		if field == nil || field.Pkg() != s.pass.Pkg {
			continue
		}
		switch source := assignedTo(c); {
		case s.mayClear(c, source):
			writes.clearers[field] = append(writes.clearers[field], function.Node())
		case source != nil && !writes.tainted[field].IsValid() && s.taints(c, source):
			writes.tainted[field] = c.Node().Pos()
		}
	}
	return writes
}

func isTarget(c inspector.Cursor) bool { return c.ParentEdgeKind() == edge.AssignStmt_Lhs }

// assignedTo returns what a plain assignment gives to the expression at c, or nil.
func assignedTo(c inspector.Cursor) ast.Expr {
	set, ok := c.Parent().Node().(*ast.AssignStmt)
	if !ok || !isTarget(c) || set.Tok != token.ASSIGN {
		return nil
	}
	_, i := c.ParentEdge()
	return set.Rhs[min(i, len(set.Rhs)-1)]
}

// mayClear reports whether one occurrence of a field may rid it of its last owner's data.
// source is what it is assigned there, if anything.
func (s *survey) mayClear(field inspector.Cursor, source ast.Expr) bool {
	if source != nil {
		var fn *types.Func
		for decl := range field.Enclosing((*ast.FuncDecl)(nil)) {
			fn, _ = s.info.Defs[decl.Node().(*ast.FuncDecl).Name].(*types.Func)
		}
		// What a function stores on the way into the pool is meant for the next owner.
		resets := fn != nil && (hasPrefix(fn, "reset", "init", "clear") || s.summaries[fn].Puts != 0)
		return resets || s.isBlank(source)
	}
	switch parent := field.Parent().Node().(type) {
	case *ast.SliceExpr:
		return parent.X == field.Node() && parent.High != nil
	case *ast.BinaryExpr:
		// A field that is compared with another variable is the key of a cache, and is checked
		// in place of being cleared.
		other := s.info.Types[parent.Y]
		if parent.Y == field.Node() {
			other = s.info.Types[parent.X]
		}
		return (parent.Op == token.EQL || parent.Op == token.NEQ) && other.Value == nil && !other.IsNil()
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SelectorExpr:
		return strings.EqualFold(parent.Sel.Name, "reset") || strings.EqualFold(parent.Sel.Name, "clear")
	case *ast.CallExpr:
		name, _ := code.Builtin(s.info, parent)
		return name == "clear" || name == "delete"
	}
	return false
}

// isBlank reports whether a value is new, or is the same for every owner. true is not blank,
// since a flag that is only ever raised is what a reset forgets.
func (s *survey) isBlank(e ast.Expr) bool {
	if fixed := s.info.Types[e].Value; fixed != nil {
		return fixed.Kind() != constant.Bool || !constant.BoolVal(fixed)
	}
	if name, _ := code.Builtin(s.info, e); name == "make" || name == "new" {
		return true
	}
	return !code.Contains(e, func(id *ast.Ident) bool { return code.IsLocal(code.Var(s.info, id)) })
}

// taints reports whether an assignment to a field gives it something of one owner's.
func (s *survey) taints(field inspector.Cursor, source ast.Expr) bool {
	target := field.Node().(*ast.SelectorExpr)
	root := code.Var(s.info, target.X)
	if root == nil || !s.mayBePooled(root, field) {
		return false
	}
	// A function that looks at the old value, as in filling a cache, means it to last.
	_, body := code.Function(field)
	builtin, args := code.Builtin(s.info, source)
	if builtin == "append" && code.Same(args[0], target) {
		return true
	}
	if body == nil || s.looksBefore(body, field) {
		return false
	}
	if s.info.Types[source].Value != nil {
		return true
	}
	// What comes from this struct, or from another like it, is bookkeeping.
	return !code.Contains(source, func(id *ast.Ident) bool {
		v := code.Var(s.info, id)
		return code.IsLocal(v) && types.Identical(v.Type(), root.Type())
	})
}

// looksBefore reports whether a function mentions a field before one assignment to it.
func (s *survey) looksBefore(body *ast.BlockStmt, target inspector.Cursor) bool {
	field := code.Field(s.info, target.Node().(ast.Expr))
	return code.Contains(body, func(e *ast.SelectorExpr) bool {
		return e.Pos() < target.Node().Pos() && code.Field(s.info, e) == field
	})
}

// mayBePooled reports whether a variable's struct may be from a pool. It must be the caller's,
// or be in a function that gets. Any other is taken to be new, as in a constructor.
func (s *survey) mayBePooled(v *types.Var, use inspector.Cursor) bool {
	if !code.Is[*types.Pointer](v.Type()) {
		return false
	}
	if v.Kind() == types.ParamVar || v.Kind() == types.RecvVar {
		return true
	}
	_, body := code.Function(use)
	return body != nil && code.Contains(body, func(call *ast.CallExpr) bool { return s.summaryOfCall(call).Gets })
}
