package pools

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// assignAll applies an assignment or a declaration. As in Go, every source is evaluated
// before any target is set.
func (w *walker) assignAll(st *state, node ast.Node) {
	for target, source := range code.Assignments(node) {
		w.run(st, source)
		// A target is not read, but what leads to it is.
		if selector, ok := ast.Unparen(target).(*ast.SelectorExpr); ok {
			w.run(st, selector.X)
		} else if w.path(target) == nil {
			w.run(st, target)
		}
	}
	refs := w.in(st).refsOfSources(node)
	// A value that trades its array for another, as in a.buf, b.buf = b.buf, a.buf, no longer has
	// the array that the same statement gives away.
	for target, source := range code.Assignments(node) {
		detached := w.in(st).detached(target, source)
		for i, r := range refs {
			if detached.kind != none && r.value == detached.value && r.partial {
				refs[i] = ref{}
			}
		}
	}
	for target, source := range code.Assignments(node) {
		w.assign(st, target, source, refs[0])
		refs = refs[1:]
	}
}

// assign sets one target to a source, whose ref is r.
func (w *walker) assign(st *state, target, source ast.Expr, r ref) {
	// Whatever had been stored there is overwritten.
	st.endLeaks(func(l leak) bool { return selectsFrom(l.target, target) })
	if detached := w.in(st).detached(target, source); detached.kind != none {
		st.reset(detached)
		st.detach(detached)
	}
	written := w.in(st).written(target)
	if p := w.path(target); p != nil {
		st.forget(p)
		w.learnConstant(st, p, source)
	}

	switch {
	case r.kind == none || types.ExprString(target) == "_":
		// There is nothing to follow.
	case written.value == r.value:
		// The value gets its own slice back, as in *p = append(*p, c).
		st.appendTo(r, r.appended)
	case written.kind != none && st.values[written.value].got:
		// One pooled value is stored in another, and may well be Put with it.
	default:
		w.store(st, target, source, r)
	}
}

// learnConstant remembers a nil or a boolean, which a later test may ask about.
func (w *walker) learnConstant(st *state, p *path, source ast.Expr) {
	switch tv := w.info.Types[source]; {
	case tv.IsNil():
		st.known[isNil(p)] = true
	case tv.Value != nil && tv.Value.Kind() == constant.Bool && !w.setByClosure[p]:
		st.known[isTrue(p)] = constant.BoolVal(tv.Value)
	}
}

// store follows a ref into a target, or notes a leak if the target outlasts the function.
func (w *walker) store(st *state, target, source ast.Expr, r ref) {
	p, root := w.path(target), code.Root(w.info, target)
	isVariable := code.Var(w.info, target) != nil
	switch {
	case root == nil:
		// Nothing is known of a target such as f().x.
	case isVariable && code.Declares(w.function.Node(), root):
		// A field that is taken out to be Put begins a value of its own, when it is next seen.
		if !w.setByClosure[p] && (!r.inField || !w.isPut[p]) {
			st.refs[p] = r
		}
	case w.endsWithCall(root):
		if p != nil {
			st.refs[p] = r
		}
		if whole := w.varPath(root); st.refs[whole].kind == none {
			st.refs[whole] = r.as(holder)
		}
	case r.kind == itself && w.isPut[p] && (!isVariable || !code.IsLocal(root)):
		// The value is kept in the field or the global that it is later Put from.
		st.refs[p] = r
	case r.kind == itself && !isVariable && w.mayBeGot(root):
		// On another route the struct is from a pool, so it is scratch space for each call.
	case r.kind == holder && st.values[r.value].put.IsValid():
		// What is put away after the Put is kept for its other parts, as a scratch list is.
	case r.wraps && w.repoints(w.info.TypeOf(target)):
		// A compressor that is kept for the next call is given another buffer before it is used.
	default:
		st.leak(r, leak{
			at:     target.Pos(),
			what:   describe(cmp.Or(source, target)),
			how:    "stored in " + types.ExprString(target),
			target: target,
			whole:  r.kind == itself,
		})
	}
}

// endsWithCall reports whether a variable's fields and elements are taken to be the
// function's own. Those of a parameter are the caller's, unless it is a copy of a struct.
func (w *walker) endsWithCall(v *types.Var) bool {
	isParameter := v.Kind() == types.ParamVar || v.Kind() == types.RecvVar
	return code.Declares(w.function.Node(), v) && (!isParameter || code.Is[*types.Struct](v.Type()))
}

// mayBeGot reports whether the function ever sets a variable to the result of a Get.
func (w *walker) mayBeGot(v *types.Var) (found bool) {
	gets := func(call *ast.CallExpr) bool { return w.summaryOfCall(call).Gets }
	w.forEachSource(v, func(source ast.Expr) { found = found || code.Contains(source, gets) })
	return found
}

// repoints reports whether the function calls Reset with a new source, on something of a type.
func (w *walker) repoints(t types.Type) bool {
	return code.Contains(w.body, func(call *ast.CallExpr) bool {
		operands := code.Operands(w.info, call)
		return code.CalleeName(w.info, call) == "Reset" && len(operands) > 1 &&
			types.Identical(w.info.TypeOf(operands[0]), t)
	})
}
