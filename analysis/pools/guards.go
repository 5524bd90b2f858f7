package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A guard is a test that keeps an unfit value out of a pool: one that is nil, or of the
// wrong size. A caller can't tell whether a guard will pass, and must give the value up
// either way. Any other test, such as of a reference count, may leave it with the caller.

// alwaysReaches reports whether nothing but guards stands between the start of a function
// and the call at some place in it.
func (s *survey) alwaysReaches(function inspector.Cursor, call token.Pos) bool {
	for c := range function.Preorder((*ast.CallExpr)(nil), (*ast.ReturnStmt)(nil)) {
		_, isReturn := c.Node().(*ast.ReturnStmt)
		matters := c.Node().Pos() == call || isReturn && c.Node().Pos() < call
		if in, _ := code.Function(c); matters && in == function && !s.onlyGuarded(c, function) {
			return false
		}
	}
	return true
}

// onlyGuarded reports whether every branch that c is in is chosen by a guard.
func (s *survey) onlyGuarded(c, function inspector.Cursor) bool {
	for branch := range c.Enclosing((*ast.IfStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
		if !function.Contains(branch) {
			break
		}
		test := branch.Parent().Parent().Node() // a whole switch or select
		if stmt, ok := branch.Node().(*ast.IfStmt); ok {
			test = stmt.Cond
			if s.recovers(stmt.Init) || s.recovers(stmt.Cond) {
				return false
			}
		}
		if !s.isGuard(test, function.Node()) {
			return false
		}
	}
	return true
}

// recovers reports whether a node calls recover. To compare that with nil is no guard.
func (s *survey) recovers(node ast.Node) bool {
	return node != nil && code.Contains(node, func(call *ast.CallExpr) bool {
		name, _ := code.Builtin(s.info, call)
		return name == "recover"
	})
}

// isGuard is false of a test that goes on to ask something else about what it guards, as in
// "r != nil && r.users == 0".
func (s *survey) isGuard(test, function ast.Node) bool {
	both, ok := test.(*ast.BinaryExpr)
	if !ok || both.Op != token.LAND && both.Op != token.LOR {
		return s.testsSize(test, function) || s.testsNil(test)
	}
	left, right := s.isGuard(both.X, function), s.isGuard(both.Y, function)
	sharesVariable := code.Contains(both.X, func(id *ast.Ident) bool {
		v := code.Var(s.info, id)
		return code.IsLocal(v) && code.Mentions(s.info, both.Y, v)
	})
	return left && right || (left || right) && !sharesVariable
}

// testsNil reports whether a test compares a variable with nil. A field that is nil says
// something about the state of its struct, and doesn't count.
func (s *survey) testsNil(test ast.Node) bool {
	return code.Contains(test, func(e *ast.BinaryExpr) bool {
		return s.info.Types[e.Y].IsNil() && canRefer(s.info.TypeOf(e.X)) && code.Field(s.info, e.X) == nil
	})
}

// testsSize reports whether a test looks at a length or a capacity, itself or through a
// number that its function has computed from one.
func (s *survey) testsSize(test, function ast.Node) bool {
	// Two steps reach from "if class >= 0" through class := classOf(room) to room := cap(b).
	const steps = 2
	return s.dependsOnSize(test, function, steps)
}

func (s *survey) dependsOnSize(node, function ast.Node, steps int) bool {
	if code.Contains(node, measures) {
		return true
	}
	return steps > 0 && code.Contains(function, func(set *ast.AssignStmt) bool {
		target := set.Lhs[0]
		isNumber := !canRefer(s.info.TypeOf(target)) && !code.IsError(s.info.TypeOf(target))
		isRead := code.Mentions(s.info, node, code.Var(s.info, target))
		return isNumber && isRead && s.dependsOnSize(set, function, steps-1)
	})
}

func measures(call *ast.CallExpr) bool {
	name := types.ExprString(call.Fun)
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = method.Sel.Name
	}
	return slices.Contains([]string{"len", "cap", "Len", "Cap", "Size"}, name)
}
