package pools

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// What a walker does at a Put, deferred or not, and on the way out of a function.

func (w *walker) puts(st *state, call *ast.CallExpr) (puts []put) {
	sum := w.summaryOfCall(call)
	for _, operand := range w.putOperands(call) {
		r := w.evaluator(st).eval(operand)
		// A part of one pooled value may be from a pool of its own.
		if r.kind == itself || r.kind == view && code.Field(w.info, operand) == nil {
			resliced := code.Contains(call, func(e *ast.SliceExpr) bool { return e.High != nil })
			puts = append(puts, put{call.Pos(), types.ExprString(operand), r, w.path(operand), sum.Pool, sum.Resets || resliced})
		}
	}
	return puts
}

func (w *walker) put(st *state, p put) {
	if p.ref.kind == none || st.known[isNil(p.path)] {
		return
	}
	w.appendTo(st, p.ref, p.ref.grown)
	v := st.values[p.ref.value]
	if v.put.IsValid() {
		again := fmt.Sprintf("%s is Put twice, on lines %d and %d", p.what, w.line(min(v.put, p.at)), w.line(max(v.put, p.at)))
		if v.put == p.at {
			again = p.what + " is Put again on the next pass of the loop"
		}
		w.report(bug{doublePut, max(v.put, p.at), again})
	}
	if v.stale && v.appended.IsValid() && !p.resets {
		w.report(bug{noReset, v.appended, fmt.Sprintf("%s is appended to, but is reset neither after Get nor before the Put on line %d", p.what, w.line(p.at))})
	}
	w.everPut[p.pool] = true
	w.grownIn[p.pool] = w.grownIn[p.pool] || v.emptied
	w.resetOnPut[p.pool] = w.resetOnPut[p.pool] || v.reset || p.resets
	st.change(p.ref, func(v *value) { v.put = p.at })

	if bit := w.parameterBit(p.ref); bit != 0 && w.always(w.function, p.at) {
		w.sum.Puts |= bit
		w.sum.Pool, w.sum.Resets = p.pool, w.sum.Resets || v.reset || p.resets
	}
}

func (w *walker) parameterBit(r ref) uint64 {
	for i, parameter := range w.parameters {
		if valueID(parameter.Pos()) == r.value {
			return 1 << i
		}
	}
	return 0
}

func (w *walker) postpone(st *state, call *ast.CallExpr) {
	waits := func(call *ast.CallExpr) bool {
		fn := code.Callee(w.info, call)
		return fn != nil && fn.Name() == "Wait"
	}
	closure, ok := ast.Unparen(call.Fun).(*ast.FuncLit)
	if !ok {
		w.checkUses(st, call)
		if puts := w.puts(st, call); len(puts) > 0 {
			for _, p := range puts {
				p.path = ""
				st.deferred = append(st.deferred, p)
			}
			return
		}
	}
	if code.Contains(call, waits) {
		st.known[waitsAtExit] = true
	}

	// Whatever else is deferred may reset a value, or undo a store.
	ev := w.evaluator(st)
	for node := range ast.Preorder(call) {
		var touched []ast.Expr
		switch node := node.(type) {
		case *ast.SliceExpr:
			touched = []ast.Expr{node.X}
		case *ast.CallExpr:
			if name, _ := code.Builtin(w.info, node); name == "" && w.summaryOfCall(node).Puts == 0 && !w.onlyReads(node) {
				touched = code.Operands(w.info, node)
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				st.known[undoneAtExit+types.ExprString(target)+"."] = true
			}
		}
		for _, e := range touched {
			st.change(ev.place(e), func(v *value) { v.stale, v.reset = false, true })
		}
	}
	if !ok {
		return
	}
	c, _ := w.function.FindNode(closure)
	for inner := range c.Preorder((*ast.CallExpr)(nil)) {
		if in, _ := code.Function(inner); in == c && w.always(c, inner.Node().Pos()) {
			st.deferred = append(st.deferred, w.puts(st, inner.Node().(*ast.CallExpr))...)
		}
	}
}

func (w *walker) onlyReads(call *ast.CallExpr) bool {
	fn := code.Callee(w.info, call)
	return fn != nil && (fn.Name() == "Cap" || fn.Name() == "Len")
}

// Names in state.known that are no condition.
const waitsAtExit, undoneAtExit = "waits", "undoes "

func (w *walker) leave(st *state, ret *ast.ReturnStmt) {
	type result struct {
		ref  ref
		what string
	}
	var results []result
	for _, e := range ret.Results {
		w.evaluate(st, e)
		results = append(results, result{w.evaluator(st).eval(e), describe(e)})
	}
	if len(ret.Results) == 0 {
		for v := range w.signature.Results().Variables() {
			results = append(results, result{st.refs[varPath(v)], v.Name()})
		}
	}
	for _, p := range slices.Backward(st.deferred) {
		if p.path != "" {
			p.ref = st.refs[p.path]
		}
		w.put(st, p)
	}

	for i, r := range results {
		switch v := st.values[r.ref.value]; {
		case r.ref.kind == none || st.known[undoneAtExit+w.signature.Results().At(i).Name()+"."]:
		case v.put.IsValid() && w.fails(st, ret):
		case v.put.IsValid():
			w.report(bug{useAfterPut, ret.Pos(), fmt.Sprintf("%s is returned, and outlives the Put on line %d", r.what, w.line(v.put))})
		case !v.got:
			w.returned |= w.parameterBit(r.ref)
		case i == 0 && (r.ref.kind == itself || code.Is[*types.Slice](w.signature.Results().At(0).Type())):
			w.sum.Gets, w.sum.Pool, w.fresh = true, cmp.Or(v.pool, w.sum.Pool), w.fresh || !v.stale
		}
	}
	if st.known[waitsAtExit] {
		w.wait(st)
	}
	for _, v := range st.values {
		switch l := v.leak; {
		case v.put.IsValid() && l.at.IsValid() && !st.known[undoneAtExit+l.into]:
			w.report(bug{useAfterPut, l.at, fmt.Sprintf("%s is %s, and outlives the Put on line %d", l.what, l.how, w.line(v.put))})
		case !v.put.IsValid() && v.stale && v.appended.IsValid() && v.pool != "":
			w.unreset[v.pool] = append(w.unreset[v.pool], bug{noReset, v.appended, "a pooled buffer is appended to, but is reset neither after Get nor before any Put"})
		}
	}
}

// fails reports whether a return is known to give an error, beside which callers use nothing.
func (w *walker) fails(st *state, ret *ast.ReturnStmt) bool {
	last := w.signature.Results().At(w.signature.Results().Len() - 1)
	if last.Type().String() != "error" {
		return false
	}
	path := varPath(last)
	if len(ret.Results) > 0 {
		e := ret.Results[len(ret.Results)-1]
		if call, ok := e.(*ast.CallExpr); ok {
			fn := code.Callee(w.info, call)
			return fn != nil && (fn.FullName() == "errors.New" || fn.FullName() == "fmt.Errorf")
		}
		path = w.path(e)
	}
	isNil, known := st.known[isNil(path)]
	return known && !isNil
}
