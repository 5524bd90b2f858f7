package pools

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A result is one of the things that a function returns.
type result struct {
	ref  ref
	what string
}

// exit ends a route. It evaluates the results, runs what was deferred, and reports whatever
// outlives a Put. The graph has a return statement for the end of the body too.
func (w *walker) exit(st *state, ret *ast.ReturnStmt) {
	results := w.resultsOf(st, ret)
	w.runDeferred(st)
	w.checkClose(st)
	for i, r := range results {
		w.checkResult(st, ret, i, r)
	}
	for _, v := range st.values {
		w.checkValueAtExit(st, v)
	}
}

func (w *walker) resultsOf(st *state, ret *ast.ReturnStmt) (results []result) {
	for _, e := range ret.Results {
		w.run(st, e)
	}
	for i, r := range w.in(st).refsOf(ret.Results, w.signature.Results().Len()) {
		if len(ret.Results) == 0 {
			v := w.signature.Results().At(i)
			results = append(results, result{st.refs[w.varPath(v)], v.Name()})
		} else {
			results = append(results, result{r, describe(ret.Results[min(i, len(ret.Results)-1)])})
		}
	}
	return results
}

// checkResult reports the ith result if it has been Put, and otherwise adds it to the summary.
func (w *walker) checkResult(st *state, ret *ast.ReturnStmt, i int, r result) {
	if r.ref.kind == none {
		return
	}
	declared := w.signature.Results().At(i)
	// A deferred call may replace a named result with a copy.
	if slices.ContainsFunc(st.deferredTargets, func(e ast.Expr) bool { return code.Var(w.info, e) == declared }) {
		return
	}
	switch v := st.values[r.ref.value]; {
	case v.yields && r.ref.partial:
		// The array is the caller's now.
	case v.put.IsValid():
		if !w.returnsError(st, ret) {
			w.reportf(useAfterPut, ret.Pos(), "%s is returned, and outlives the Put on line %d", r.what, w.line(v.put))
		}
	case !v.got:
		w.returned |= parameterOf(r.ref, w.parameters)
	case i == 0 && (r.ref.kind == itself || code.Is[*types.Slice](declared.Type())):
		// A function that returns what it got is a Get to its callers.
		w.sum.Gets = true
		w.sum.Pool = cmp.Or(v.pool, w.sum.Pool)
		w.returnsReset = w.returnsReset || !v.stale
	}
}

func (w *walker) checkValueAtExit(st *state, v value) {
	if !v.put.IsValid() {
		// Whether the function that does Put it resets it is known only after the whole survey.
		if v.stale && v.appended.IsValid() && v.pool != (poolID{}) {
			pool := w.pool(v.pool)
			pool.unreset = append(pool.unreset, v.appended)
		}
		return
	}
	if l := v.leak; l.at.IsValid() && !st.setsAtExit(l.target) && (l.whole || !v.yields) {
		w.reportf(useAfterPut, l.at, "%s is %s, and outlives the Put on line %d", l.what, l.how, w.line(v.put))
	}
}

// returnsError reports whether a return is known to give an error. Callers then ignore
// the other results.
func (w *walker) returnsError(st *state, ret *ast.ReturnStmt) bool {
	last := w.signature.Results().At(w.signature.Results().Len() - 1)
	if !code.IsError(last.Type()) {
		return false
	}
	p := w.varPath(last)
	if len(ret.Results) > 0 {
		e := ret.Results[len(ret.Results)-1]
		if call, ok := e.(*ast.CallExpr); ok {
			fn := code.Callee(w.info, call)
			return fn != nil && (fn.FullName() == "errors.New" || fn.FullName() == "fmt.Errorf")
		}
		p = w.path(e)
	}
	isNil, known := st.known[isNil(p)]
	return known && !isNil
}
