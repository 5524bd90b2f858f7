package pools

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// PartialReset finds a field of a pooled struct that carries data from one owner to the next.
var PartialReset = rule.New("partialreset", rule.Bug, `a pooled struct's reset leaves out a field

The next owner sees what the last one put there. It often happens when a field
is added long after the reset was written.

	func release(e *entry) {
		e.tags = nil // e.user is left as it is
		entries.Put(e)
	}

Clear the field too. To keep only what is worth reusing, reset the other way round:

	*e = entry{buf: e.buf[:0]}

A field is reported if the package sets it to a caller's data, clears it
nowhere, doesn't set it after a Get, and reads it without setting it first. One
that looks like a cache is not, and nor is a struct whose reset clears less than
it leaves.`, runPartialReset, flow)

func runPartialReset(pass *rule.Pass) {
	s := surveyOf(pass)
	pooled := s.pooledStructs()
	if len(pooled) == 0 {
		return
	}
	writes := s.fieldWrites()
	for _, name := range pooled {
		fields := slices.Collect(name.Type().Underlying().(*types.Struct).Fields())
		reset, cleared := s.resetOf(fields, writes)
		leftOut := slices.DeleteFunc(fields, func(field *types.Var) bool {
			return !writes.tainted[field].IsValid() || len(writes.clearers[field]) > 0 ||
				s.isSetAfterGet(field) || !s.isReadUnset(field, writes)
		})
		// A function that leaves out more than it clears is no reset. Each owner is then
		// expected to set what it needs.
		if len(leftOut) > cleared {
			continue
		}
		for _, field := range leftOut {
			at := pass.Fset.Position(writes.tainted[field])
			pass.Reportf(rule.Span{From: reset.Pos(), To: reset.Pos()}, nil,
				"this reset leaves out %s.%s, so the next owner can see what %s:%d put there",
				name.Name(), field.Name(), filepath.Base(at.Filename), at.Line)
		}
	}
}

// pooledStructs returns the structs that the package declares and puts.
func (s *survey) pooledStructs() (found []*types.TypeName) {
	for c := range s.root.Preorder((*ast.CallExpr)(nil)) {
		for _, operand := range s.putOperands(c.Node().(*ast.CallExpr)) {
			named, ok := types.Unalias(code.Pointee(s.info.TypeOf(operand))).(*types.Named)
			isOwnStruct := ok && code.Is[*types.Struct](named) && named.Obj().Pkg() == s.pass.Pkg
			if isOwnStruct && !slices.Contains(found, named.Obj()) {
				found = append(found, named.Obj())
			}
		}
	}
	return found
}

// resetOf returns the function that clears the most of a struct's fields, and how many it clears.
func (s *survey) resetOf(fields []*types.Var, writes fieldWrites) (reset ast.Node, most int) {
	cleared := map[ast.Node]int{}
	for _, field := range fields {
		for _, function := range slices.Compact(writes.clearers[field]) {
			cleared[function]++
			if cleared[function] > most {
				reset, most = function, cleared[function]
			}
		}
	}
	return reset, most
}

// isSetAfterGet reports whether a function that gets is sure to set a field, itself or by a call.
func (s *survey) isSetAfterGet(field *types.Var) bool {
	sets := func(stmt ast.Stmt) bool {
		set, ok := stmt.(*ast.AssignStmt)
		return ok && slices.ContainsFunc(set.Lhs, func(e ast.Expr) bool { return code.Field(s.info, e) == field })
	}
	callsSetter := func(call *ast.CallExpr) bool {
		decl, ours := s.decls[code.Callee(s.info, call)]
		return ours && slices.ContainsFunc(decl.Node().(*ast.FuncDecl).Body.List, sets)
	}
	for c := range s.root.Preorder((*ast.CallExpr)(nil)) {
		if _, body := code.Function(c); body != nil && s.summaryOfCall(c.Node().(*ast.CallExpr)).Gets &&
			(slices.ContainsFunc(body.List, sets) || code.Contains(body, callsSetter)) {
			return true
		}
	}
	return false
}

// isReadUnset reports whether another package may read a field, or a function of this one does before it is
// sure to have set it. A field that is reset may say whether this one is valid, as in "if c.hasUser".
func (s *survey) isReadUnset(field *types.Var, writes fieldWrites) bool {
	isResetField := func(e ast.Expr) bool { return len(writes.clearers[code.Field(s.info, e)]) > 0 }
	testsResetField := func(test *ast.IfStmt) bool { return code.Contains(test.Cond, isResetField) }
	isSet := map[inspector.Cursor]bool{}
	for c := range s.root.Preorder((*ast.SelectorExpr)(nil)) {
		function, body := code.Function(c)
		switch {
		case body == nil || code.Field(s.info, c.Node().(ast.Expr)) != field:
		case isTarget(c):
			isSet[function] = isSet[function] || c.Parent().Parent().Node() == body
		case !isSet[function] && !code.Contains(body, testsResetField):
			return true
		}
	}
	return field.Exported()
}
