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
Puts or in one that it calls. Each pool is reported once, at its first such Put.`, runUnboundedPut, flow)

func runUnboundedPut(pass *rule.Pass) {
	// A bound that is checked further from the Put than a helper's helper is too rare to search for.
	const callsDeep = 2
	s := surveyOf(pass)
	reported := map[poolID]bool{}
	for c, poolType := range s.directCalls("Put") {
		call := c.Node().(*ast.CallExpr)
		_, body := code.Function(c)
		// The bound of a deferred closure may be in the function around it.
		for decl := range c.Enclosing((*ast.FuncDecl)(nil)) {
			body = decl.Node().(*ast.FuncDecl).Body
		}
		pool, operands := code.Operands(s.info, call)[0], s.putOperands(call)
		if body == nil || len(operands) == 0 || !s.isGrowable(operands[0], pool) {
			continue
		}
		// Keep is the bound of a pool.Objects.
		if poolType == objectsType && s.maySet(pool, "Keep") {
			continue
		}
		// An array of pools has one for each size.
		if code.Contains(pool, func(*ast.IndexExpr) bool { return true }) {
			continue
		}
		if s.bounds(body, code.Root(s.info, operands[0]), callsDeep) {
			continue
		}
		// One bound in a function that every Put goes through mends them all.
		id := s.identify(pool)
		if reported[id] && id != (poolID{}) {
			continue
		}
		reported[id] = rule.HasCosts(pass.Fset, code.File(c))
		pass.Reportf(call, nil,
			"%s is Put however large it has grown, and small uses can keep it alive: check its capacity first",
			types.ExprString(operands[0]))
	}
}

// isGrowable reports whether what is Put has an array that grows and is kept.
func (s *survey) isGrowable(operand, pool ast.Expr) bool {
	t := code.Pointee(s.info.TypeOf(operand))
	if code.Name(t) == "bytes.Buffer" {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if use := s.fields[field.Origin()]; use != nil && use.appended && use.emptied {
				return true
			}
			if code.Name(field.Type()) == "bytes.Buffer" && s.owns(field.Origin()) {
				return true
			}
		}
	case *types.Slice:
		id := s.identify(pool)
		return id != poolID{} && s.pools[id] != nil && s.pools[id].grown
	}
	return false
}

// bounds reports whether a body tests a size of a variable. It also looks into the functions
// that the variable is passed to, for some calls deep.
func (s *survey) bounds(body *ast.BlockStmt, v *types.Var, depth int) bool {
	isBound := func(test ast.Node) bool { return s.testsSize(test, body) && s.concerns(test, v, body) }
	return code.Contains(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt:
			// A comparison with 0 asks whether it is empty, and bounds nothing.
			comparison, ok := node.Cond.(*ast.BinaryExpr)
			return isBound(node.Cond) && (!ok || !code.IsZero(s.info, comparison.Y))
		case *ast.SwitchStmt:
			if node.Tag != nil {
				return isBound(node.Tag)
			}
			return isBound(node.Body)
		case *ast.CallExpr:
			return depth > 0 && s.calleeBounds(node, v, depth-1)
		}
		return false
	})
}

func (s *survey) calleeBounds(call *ast.CallExpr, v *types.Var, depth int) bool {
	fn := code.Callee(s.info, call)
	decl, ours := s.decls[fn]
	if !ours {
		return false
	}
	body, parameters := decl.Node().(*ast.FuncDecl).Body, code.Parameters(fn)
	for i, operand := range code.Operands(s.info, call) {
		if i < len(parameters) && code.Root(s.info, operand) == v && s.bounds(body, parameters[i], depth) {
			return true
		}
	}
	return false
}

// concerns reports whether a test names a variable, or another that an assignment in the
// body links to it.
func (s *survey) concerns(test ast.Node, v *types.Var, body *ast.BlockStmt) bool {
	names := func(e ast.Expr) bool { return code.Mentions(s.info, test, code.Root(s.info, e)) }
	return code.Mentions(s.info, test, v) || code.Contains(body, func(set *ast.AssignStmt) bool {
		return code.Mentions(s.info, set, v) && (names(set.Lhs[0]) || names(set.Rhs[0]))
	})
}
