package appends

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// SharedAppend finds an append that writes into the spare room of a slice that others append to.
var SharedAppend = rule.New("sharedappend", rule.Bug, `an append to a shared slice is kept, or passed on

If the slice has room to spare, append writes there and makes no copy. The next
such append writes to the same place, and changes the result of the first.

	func (g *group) add(path string, own ...handler) {
		g.routes[path] = append(g.common, own...)
	}

It works until the slice happens to have room, such as with three elements. Copy it:

	g.routes[path] = slices.Concat(g.common, own)

It reports a field or a package's variable that grows by append somewhere in the
package, and so may have room. One that is emptied for reuse is not reported,
nor is an append that always adds the same, is stored back, or doesn't outlive
its function.`, runSharedAppend)

// A history is what a package does with one field or variable.
type history struct {
	mayHaveRoom bool // it is set to the result of an append, or made with a capacity
	isCut       bool // it is resliced or clipped, so its owner minds its capacity
}

func runSharedAppend(pass *rule.Pass) {
	info := pass.TypesInfo
	histories := historiesOf(pass)
	functions := functionsOf(pass)
	for c := range pass.Root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		name, args := code.Builtin(info, call)
		if name != "append" || len(args) < 2 {
			continue
		}
		shared := sharedVar(info, args[0])
		if h := histories[shared]; shared == nil || !h.mayHaveRoom || h.isCut {
			continue
		}
		// A function's own struct is shared with no one yet, and an initialiser runs only once.
		function, body := code.Function(c)
		root := code.Root(info, args[0])
		if body == nil || root == nil || code.Declares(body, root) || isStoredBack(info, body, args[0]) {
			continue
		}
		// A derivation is forkedappend's to report.
		if !addsVariable(info, call, root) || functions.isDerivation(c) {
			continue
		}
		lifetimes := code.Lifetimes{Info: info, Decls: functions.decls}
		if lifetimes.OfValue(c, function) == code.Outlives {
			pass.Reportf(call, nil,
				"this append may write into the spare room of %s, which the next one overwrites: copy it first",
				types.ExprString(args[0]))
		}
	}
}

// sharedVar returns the field or the package's variable that an expression is, or nil.
func sharedVar(info *types.Info, e ast.Expr) *types.Var {
	if field := code.Field(info, e); field != nil {
		return field
	}
	if v := code.Var(info, e); v != nil && !code.IsLocal(v) {
		return v.Origin()
	}
	return nil
}

func historiesOf(pass *rule.Pass) map[*types.Var]history {
	info := pass.TypesInfo
	histories := map[*types.Var]history{}
	noteValue := func(target, value ast.Expr) {
		v := sharedVar(info, target)
		if v == nil || value == nil {
			return
		}
		h := histories[v]
		h.mayHaveRoom = h.mayHaveRoom || makesRoom(info, value)
		if call, ok := value.(*ast.CallExpr); ok && code.CalleeName(info, call) == "Clip" {
			h.isCut = true
		}
		if cut, ok := value.(*ast.SliceExpr); ok && cut.High != nil {
			h.isCut = true
		}
		histories[v] = h
	}
	for c := range pass.Root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.KeyValueExpr)(nil)) {
		if pair, ok := c.Node().(*ast.KeyValueExpr); ok {
			noteValue(pair.Key, pair.Value)
		}
		for target, value := range code.Assignments(c.Node()) {
			noteValue(target, value)
		}
	}
	return histories
}

// isStoredBack reports whether a function sets the slice, or the struct that has it. It then
// hands the array on, and doesn't share it.
func isStoredBack(info *types.Info, body *ast.BlockStmt, slice ast.Expr) bool {
	root := code.Root(info, slice)
	return code.Contains(body, func(set *ast.AssignStmt) bool {
		for _, target := range set.Lhs {
			if star, ok := target.(*ast.StarExpr); ok {
				target = star.X
			}
			if code.Same(target, slice) || code.Var(info, target) == root {
				return true
			}
		}
		return false
	})
}
