package pools

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A deferral is a put that waits for its function to return, or else a use that does. A use
// has only a put's position, name and ref.
type deferral struct {
	put
	isUse bool

	// path is the operand's, in a closure, which looks it up only when it runs.
	path *path
}

// deferCall notes what a deferred call will do when the function returns.
func (w *walker) deferCall(st *state, call *ast.CallExpr) {
	w.mayReset(st, call)
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		w.deferClosure(st, literal)
		return
	}
	w.checkUses(st, call)
	for _, p := range w.putsOf(st, call) {
		p.isDeferred = true
		st.deferred = append(st.deferred, deferral{put: p})
	}
	if len(w.putOperands(call)) > 0 || w.unlocks(call) {
		return
	}
	for _, operand := range code.Operands(w.info, call) {
		if r := w.in(st).refOf(operand); r.kind == itself {
			use := put{at: operand.Pos(), what: types.ExprString(operand), ref: r}
			st.deferred = append(st.deferred, deferral{put: use, isUse: true})
		}
	}
}

// deferClosure notes the Puts that a closure is sure to make. One that depends on something,
// such as whether the function failed, is left out.
func (w *walker) deferClosure(st *state, literal *ast.FuncLit) {
	closure, _ := w.function.FindNode(literal)
	for c := range closure.Preorder((*ast.CallExpr)(nil)) {
		for _, p := range w.putsOf(st, c.Node().(*ast.CallExpr)) {
			if w.alwaysReaches(closure, p) {
				p.isDeferred = true
				st.deferred = append(st.deferred, deferral{put: p, path: w.path(p.operand)})
			}
		}
	}
}

// A result is one of the things that a function returns.
type result struct {
	ref  ref
	what string
}

// exit evaluates the results of a return, runs what was deferred, and reports whatever outlives a Put.
func (w *walker) exit(st *state, ret *ast.ReturnStmt) {
	results := w.resultsOf(st, ret)
	for _, d := range slices.Backward(st.deferred) {
		if d.path != nil {
			d.ref = st.refs[d.path]
		}
		if v := st.values[d.ref.value]; !d.isUse {
			w.put(st, d.put)
		} else if v.put.IsValid() && !v.unsure {
			w.reportf(useAfterPut, d.at, "%s is used by a deferred call, which runs after the Put on line %d",
				d.what, w.line(v.put))
		}
	}
	for i, r := range results {
		w.checkReturned(st, ret, r)
		// A function that returns what it got is a Get to its callers.
		v, isSlice := st.values[r.ref.value], code.Is[*types.Slice](w.signature.Results().At(i).Type())
		if i == 0 && v.got && !v.put.IsValid() && (r.ref.kind == itself || r.ref.kind == view && isSlice) {
			w.sum.Gets = true
			w.sum.Pool = cmp.Or(v.pool, w.sum.Pool)
			w.returnsReset = w.returnsReset || !v.stale
		}
	}
	for _, v := range st.values {
		// Whether the function that does Put it resets it is known only after the whole survey.
		if !v.put.IsValid() && v.stale && v.appended.IsValid() && v.pool != (poolID{}) {
			w.pool(v.pool).unreset = append(w.pool(v.pool).unreset, v.appended)
		}
	}
}

// resultsOf returns none for a return that gives a failure, since callers then ignore the rest.
func (w *walker) resultsOf(st *state, ret *ast.ReturnStmt) (results []result) {
	declared := w.signature.Results()
	if declared.Len() > 1 && code.IsError(declared.At(declared.Len()-1).Type()) {
		succeeds := len(ret.Results) > 0 && w.info.Types[ret.Results[len(ret.Results)-1]].IsNil()
		if !succeeds && len(ret.Results) != 1 && ret != w.body.List[len(w.body.List)-1] {
			return nil
		}
	}
	if declared.Len() > 1 {
		st.forgetUnsure() // another result may say whether the branch ran
	}
	for _, e := range ret.Results {
		w.run(st, e)
	}
	for i, r := range w.in(st).refsOf(ret.Results, declared.Len()) {
		what, named := declared.At(i).Name(), w.varPath(declared.At(i))
		if len(ret.Results) == 0 {
			r = st.refs[named]
		} else {
			e := ret.Results[min(i, len(ret.Results)-1)]
			what, named = describe(e), w.path(code.WithoutAddress(e))
		}
		// A struct of the function's own holds whatever its fields do.
		for p, inField := range st.refs {
			if r.kind == none && p != named && p.startsWith(named) && inField.kind == view {
				r = inField.as(holder)
			}
		}
		results = append(results, result{r, what})
	}
	return results
}
