package pools

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A deferral is a put that waits for its function to return, or else a use that does. A use
// has only a put's position, name, ref and path.
type deferral struct {
	put
	isUse bool
}

// deferCall notes what a deferred call will do when the function returns.
func (w *walker) deferCall(st *state, call *ast.CallExpr) {
	if closure, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		w.deferEffects(st, call)
		w.deferClosure(st, closure)
		return
	}
	w.checkUses(st, call)
	for _, operand := range w.summaryOfCall(call).Detaches.of(w.info, call) {
		st.update(w.in(st).locate(operand), func(v *value) { v.yields = true })
	}
	deferrals := w.deferralsOf(st, call)
	for _, d := range deferrals {
		d.path = nil
		st.deferred = append(st.deferred, d)
	}
	if !slices.ContainsFunc(deferrals, func(d deferral) bool { return !d.isUse }) {
		w.deferEffects(st, call)
	}
}

// deferralsOf returns the puts of a call or, if it has none, its uses of values.
func (w *walker) deferralsOf(st *state, call *ast.CallExpr) (deferrals []deferral) {
	for _, p := range w.putsOf(st, call) {
		deferrals = append(deferrals, deferral{put: p})
	}
	builtin, _ := code.Builtin(w.info, call)
	name := code.CalleeName(w.info, call)
	// A lock that is held over a Put only makes the next owner wait.
	if len(deferrals) > 0 || builtin == "len" || builtin == "cap" || name == "Unlock" || name == "RUnlock" {
		return deferrals
	}
	for _, operand := range code.Operands(w.info, call) {
		r := w.in(st).refOf(operand)
		if isReceiver := !slices.Contains(call.Args, operand); isReceiver {
			r = w.in(st).locate(operand)
		}
		if r.kind == itself || r.kind == view || r.wraps && w.flushes(call) {
			use := put{at: operand.Pos(), what: types.ExprString(operand), ref: r, path: w.path(operand)}
			deferrals = append(deferrals, deferral{put: use, isUse: true})
		}
	}
	return deferrals
}

// flushes reports whether a call has a wrapper write out what it holds. A Close does, unless it
// only backs up another Close in the function.
func (w *walker) flushes(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || method.Sel.Name != "Close" {
		return ok && method.Sel.Name == "Flush"
	}
	writes, _, _ := types.LookupFieldOrMethod(w.info.TypeOf(method.X), true, nil, "Write")
	closedTwice := code.Contains(w.body, func(other *ast.CallExpr) bool {
		return other != call && code.Same(other.Fun, method)
	})
	return writes != nil && !closedTwice
}

// deferEffects assumes the best of a deferred call: that it resets each value that it
// touches, waits if it has a Wait, and makes every one of its assignments.
func (w *walker) deferEffects(st *state, call *ast.CallExpr) {
	for node := range ast.Preorder(call) {
		var touched []ast.Expr
		switch node := node.(type) {
		case *ast.SliceExpr:
			touched = []ast.Expr{node.X}
		case *ast.CallExpr:
			builtin, _ := code.Builtin(w.info, node)
			name := code.CalleeName(w.info, node)
			if name == "Wait" {
				st.deferredWait = true
			}
			if builtin == "" && name != "Len" && name != "Cap" && w.summaryOfCall(node).Puts == 0 {
				touched = code.Operands(w.info, node)
			}
		case *ast.AssignStmt:
			for target, source := range code.Assignments(node) {
				st.update(w.in(st).detached(target, source), func(v *value) { v.yields = true })
				if !st.setsAtExit(target) {
					st.deferredTargets = append(st.deferredTargets, target)
				}
			}
		}
		for _, e := range touched {
			st.update(w.in(st).locate(e), func(v *value) { v.stale, v.reset = false, true })
		}
	}
}

// deferClosure notes the calls that a closure is sure to make. One that depends on something,
// such as whether the function failed, is left out.
func (w *walker) deferClosure(st *state, literal *ast.FuncLit) {
	var deferrals []deferral
	closure, _ := w.function.FindNode(literal)
	for c := range closure.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		if in, _ := code.Function(c); in == closure && w.alwaysReaches(closure, call.Pos()) {
			deferrals = append(deferrals, w.deferralsOf(st, call)...)
		}
	}
	for _, d := range deferrals {
		// The order of a closure's own use and Put is checked when the closure is walked.
		isPutHere := slices.ContainsFunc(deferrals, func(other deferral) bool {
			return !other.isUse && other.ref.value == d.ref.value
		})
		if !d.isUse || !isPutHere && d.path != nil {
			st.deferred = append(st.deferred, d)
		}
	}
}

// runDeferred applies what was deferred, the last first.
func (w *walker) runDeferred(st *state) {
	for _, d := range slices.Backward(st.deferred) {
		if d.path != nil {
			d.ref = st.refs[d.path]
		}
		if !d.isUse {
			w.put(st, d.put)
		} else if put := st.values[d.ref.value].put; put.IsValid() {
			w.reportf(useAfterPut, d.at, "%s is used by a deferred call, which runs after the Put on line %d",
				d.what, w.line(put))
		}
	}
	if st.deferredWait {
		st.wait()
	}
}
