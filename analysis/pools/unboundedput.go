package pools

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// UnboundedPut finds a growable buffer that is Put whatever its size.
var UnboundedPut = rule.New("unboundedput", rule.Cost, `a growable buffer is Put with no bound on its size

After a few huge requests, small ones keep the huge buffers in use, and so
alive, for ever. In time every buffer in the pool is huge.

	b.Reset()
	buffers.Put(b)

Leave large ones to the collector, or use pool.Buffers:

	if b.Cap() <= 64<<10 {
		buffers.Put(b)
	}

Any test of a length or a capacity counts as a bound, in the function that
Puts or in one that it calls.`, func(pass *rule.Pass) {
	s := pass.ResultOf[flow].(*survey)
	for c, pool := range poolCalls(pass, "Put") {
		call := c.Node().(*ast.CallExpr)
		_, body := code.Function(c)
		// A deferred closure goes with its function.
		for decl := range c.Enclosing((*ast.FuncDecl)(nil)) {
			body = decl.Node().(*ast.FuncDecl).Body
		}
		receiver, put := code.Operands(s.info, call)[0], s.putOperands(call)
		switch {
		case body == nil || len(put) == 0 || !s.growable(put[0], receiver):
		case pool != "sync.Pool" && s.mayHave(receiver, "Keep"):
		case code.Contains(receiver, func(*ast.IndexExpr) bool { return true }): // a pool for each size
		case !s.bounds(body, code.Root(s.info, put[0]), 2):
			pass.Reportf(call, nil, "%s is Put however large it has grown, and small uses can keep it alive: check its capacity first", types.ExprString(put[0]))
		}
	}
}, flow)

func (s *survey) growable(put, pool ast.Expr) bool {
	t := code.Pointee(s.info.TypeOf(put))
	if code.Name(t) == "bytes.Buffer" {
		return true
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if use := s.fields[field.Origin()]; use.appended && use.truncated || code.Name(field.Type()) == "bytes.Buffer" && s.owns(field.Origin()) {
				return true
			}
		}
	}
	return code.Is[*types.Slice](t) && s.poolName(pool) != "" && s.grownIn[s.poolName(pool)]
}

// bounds reports whether a body, or a function that it gives a variable to, tests a size of it.
func (s *survey) bounds(body *ast.BlockStmt, v *types.Var, depth int) bool {
	related := func(node ast.Node) bool {
		return code.Mentions(s.info, node, v) || code.Contains(body, func(set *ast.AssignStmt) bool {
			return code.Mentions(s.info, set, v) && (code.Mentions(s.info, node, code.Root(s.info, set.Lhs[0])) || code.Mentions(s.info, node, code.Root(s.info, set.Rhs[0])))
		})
	}
	tests := func(node ast.Node) bool { return node != nil && s.testsSize(node, body, false) && related(node) }
	return code.Contains(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt:
			comparison, _ := node.Cond.(*ast.BinaryExpr)
			return tests(node.Cond) && (comparison == nil || !code.IsZero(s.info, comparison.Y))
		case *ast.SwitchStmt:
			return node.Tag != nil && tests(node.Tag) || node.Tag == nil && tests(node.Body)
		case *ast.CallExpr:
			fn := code.Callee(s.info, node)
			decl, ours := s.decls[fn]
			for i, operand := range code.Operands(s.info, node) {
				if ours && depth > 0 && code.Root(s.info, operand) == v && i < len(code.Parameters(fn)) &&
					s.bounds(decl.Node().(*ast.FuncDecl).Body, code.Parameters(fn)[i], depth-1) {
					return true
				}
			}
		}
		return false
	})
}
