package pools

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// An evaluator works out the ref of an expression from the refs of paths.
type evaluator struct {
	*survey

	// lookup returns the ref of a path, which is written as e.
	lookup func(p *path, e ast.Expr) ref

	// override, unless it is nil, is asked about each expression first.
	override func(e ast.Expr) (r ref, answered bool)
}

// refOf returns the ref of what is left after e has been read, and so copied. For a call
// with several results, that is the first.
func (ev evaluator) refOf(e ast.Expr) ref {
	if e == nil {
		return ref{}
	}
	r, t := ev.locate(e), code.FirstType(ev.info.TypeOf(e))
	copiedOut := r.kind == view && code.Is[*types.Struct](t)
	if !canRefer(t) || copiedOut {
		return ref{}
	}
	return r
}

// refsOf returns the refs of n values, which some expressions give: one each, or else all from
// one call. A value that has no expression has no ref.
func (ev evaluator) refsOf(all []ast.Expr, n int) []ref {
	refs := make([]ref, n)
	for i, e := range all {
		refs[i] = ev.refOf(e)
	}
	if len(all) != 1 || n == 1 {
		return refs
	}
	call, ok := ast.Unparen(all[0]).(*ast.CallExpr)
	if !ok {
		return refs
	}
	// Slices.Get gives a view first, and then the Loan that is to be Put.
	if code.Name(ev.info.TypeOf(call).(*types.Tuple).At(1).Type()) == loanType {
		refs[0], refs[1] = refs[0].as(view), refs[0]
	}
	for i, views := range ev.summaryOfCall(call).LaterViews {
		for _, operand := range views.of(ev.info, call) {
			refs[i+1] = cmp.Or(refs[i+1], ev.locate(operand).field())
		}
	}
	return refs
}

// refsOfSources returns a ref for each target of an assignment or a declaration.
func (ev evaluator) refsOfSources(node ast.Node) []ref {
	if spec, ok := node.(*ast.ValueSpec); ok {
		return ev.refsOf(spec.Values, len(spec.Names))
	}
	set := node.(*ast.AssignStmt)
	return ev.refsOf(set.Rhs, len(set.Lhs))
}

// locate returns the ref of e where it lies. Unlike refOf, it has one for an array or a
// struct in pooled memory, whose address may be about to be taken.
func (ev evaluator) locate(e ast.Expr) ref {
	if ev.override != nil {
		if r, answered := ev.override(ast.Unparen(e)); answered {
			return r
		}
	}
	if p := ev.path(e); p != nil {
		if r := ev.lookup(p, e); r.kind != none {
			return r
		}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.TypeAssertExpr:
		return ev.locate(e.X)
	case *ast.StarExpr:
		// A pointer or an interface that is stored in a value leads somewhere else.
		if t := ev.info.TypeOf(e); !code.Is[*types.Pointer](t) && !types.IsInterface(t) {
			return ev.locate(e.X).as(view)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return ev.locate(e.X)
		}
	case *ast.SliceExpr:
		return ev.resliced(e)
	case *ast.SelectorExpr:
		if field := code.Field(ev.info, e); field != nil && ev.owns(field) {
			return ev.locate(e.X).field()
		}
	case *ast.IndexExpr:
		t := ev.info.TypeOf(e)
		inArray := !canRefer(t) || code.Is[*types.Struct](t)
		if inArray && !code.Is[*types.Map](ev.info.TypeOf(e.X)) {
			return ev.locate(e.X).part()
		}
	case *ast.CompositeLit:
		return ev.anyOf(e.Elts).as(holder)
	case *ast.FuncLit:
		return ev.captured(e).as(holder)
	case *ast.CallExpr:
		return ev.result(e)
	}
	return ref{}
}

func (ev evaluator) resliced(e *ast.SliceExpr) ref {
	r := ev.locate(e.X)
	// With no capacity, as in append(s[:0:0], s...), nothing of the array can be reached.
	if e.Max != nil && code.IsZero(ev.info, e.Max) {
		return ref{}
	}
	// A new length may cut off what was appended.
	if e.High != nil {
		r.appended = token.NoPos
	}
	if code.Is[*types.Pointer](ev.info.TypeOf(e.X)) {
		return r.as(view)
	}
	return r
}

// anyOf returns the first ref among some elements or arguments. A holder can have only one.
func (ev evaluator) anyOf(all []ast.Expr) (r ref) {
	for _, e := range all {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		r = cmp.Or(r, ev.refOf(e))
	}
	return r
}

// captured returns the first ref among the outer variables of a closure.
func (ev evaluator) captured(closure *ast.FuncLit) (r ref) {
	for node := range ast.Preorder(closure.Body) {
		id, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		if v := code.Var(ev.info, id); v != nil && !v.IsField() && v.Pos() < closure.Pos() {
			r = cmp.Or(r, ev.refOf(id))
		}
	}
	return r
}

// startedWith returns the first ref among all that a go statement's call gives to its goroutine.
func (ev evaluator) startedWith(call *ast.CallExpr) ref {
	return cmp.Or(ev.refOf(call.Fun), ev.anyOf(code.Operands(ev.info, call)))
}

// collected returns the ref that an assignment adds to a list or a map, beside what is there.
func (ev evaluator) collected(target, source ast.Expr) ref {
	if name, args := code.Builtin(ev.info, source); name == "append" && code.Same(args[0], target) {
		if ast.Unparen(source).(*ast.CallExpr).Ellipsis.IsValid() {
			return ref{}
		}
		return ev.anyOf(args[1:])
	}
	element, ok := ast.Unparen(target).(*ast.IndexExpr)
	if ok && code.Is[*types.Map](ev.info.TypeOf(element.X)) && ev.info.Types[element.Index].Value == nil {
		return ev.refOf(source)
	}
	return ref{}
}

// result returns the ref of a call's first result.
func (ev evaluator) result(call *ast.CallExpr) ref {
	switch name, args := code.Builtin(ev.info, call); name {
	case "append":
		return ev.appendResult(call)
	case "String", "Slice", "SliceData", "StringData": // of package unsafe
		return ev.refOf(args[0]).as(view)
	}
	if code.IsConversion(ev.info, call) {
		from, to := ev.info.TypeOf(call.Args[0]), ev.info.TypeOf(call)
		if copies := isString(from) != isString(to) && !types.IsInterface(to); copies {
			return ref{}
		}
		return ev.refOf(call.Args[0])
	}

	sum := ev.summaryOfCall(call)
	if sum.Gets || sum.Views == 0 {
		return ref{}
	}
	var r ref
	last := len(code.Parameters(code.Callee(ev.info, call))) - 1
	for i, operand := range code.Operands(ev.info, call) {
		// The last parameter may stand for several operands.
		if parameter := min(i, last); sum.Views.has(parameter) {
			r = cmp.Or(r, ev.throughCall(call, sum, parameter, operand))
		}
	}
	return r
}

// throughCall returns the ref of a call's result, given the operand for its ith parameter.
func (ev evaluator) throughCall(call *ast.CallExpr, sum summary, i int, operand ast.Expr) ref {
	r := ev.locate(operand)
	if r.kind == none {
		return ref{}
	}
	if !sum.Whole.has(i) {
		r = r.field()
	}
	t := code.FirstType(ev.info.TypeOf(call))
	switch {
	case r.kind == none:
		return ref{}
	case code.Is[*types.Slice](t) || isString(t):
		return r.part()
	case sum.Inside.has(i) && code.Is[*types.Pointer](t):
		return r.part()
	}
	// The result may be the operand itself, or else another that is like it. It is taken for a
	// holder either way, and so is never Put in the value's place.
	readsIt := isStream(t) || code.Name(t) == "net/http.Request"
	r.guessed = r.guessed || !readsIt || types.Identical(t, ev.info.TypeOf(operand))
	return r.as(holder)
}

func (ev evaluator) appendResult(call *ast.CallExpr) ref {
	r := ev.refOf(call.Args[0])
	if r.kind == none {
		if call.Ellipsis.IsValid() {
			return ref{} // the elements are copied
		}
		return ev.anyOf(call.Args[1:]).as(holder)
	}
	// In append(s[:0], x), the author has chosen what to keep of the old contents.
	_, resliced := ast.Unparen(call.Args[0]).(*ast.SliceExpr)
	if !resliced && !r.appended.IsValid() {
		r.appended = call.Pos()
	}
	return r
}

// written returns the ref of the value whose memory an assignment to target changes.
func (ev evaluator) written(target ast.Expr) ref {
	switch target := ast.Unparen(target).(type) {
	case *ast.StarExpr:
		return ev.locate(target.X).part()
	case *ast.SelectorExpr:
		return ev.locate(target.X).part()
	case *ast.IndexExpr:
		return ev.locate(target.X).part()
	}
	return ref{}
}

// detached returns the ref of the value, if any, that an assignment parts from its array,
// as e.out = nil does. Views that were taken earlier are then safe to keep.
func (ev evaluator) detached(target, source ast.Expr) ref {
	r := ev.written(target)
	if _, element := ast.Unparen(target).(*ast.IndexExpr); r.kind == none || element || source == nil {
		return ref{}
	}
	// What is computed from the old slice, such as e.out[:0], may have the same array.
	if ev.draws(source, r.value) {
		return ref{}
	}
	// The target must be memory that the value owns.
	if ev.locate(target).kind == none || !canRefer(ev.info.TypeOf(target)) {
		return ref{}
	}
	if ev.refOf(source).value == r.value {
		return ref{}
	}
	return r
}

// draws reports whether an expression takes anything from a value but a length or a capacity.
func (ev evaluator) draws(e ast.Expr, from valueID) (found bool) {
	ast.Inspect(e, func(node ast.Node) bool {
		inner, _ := node.(ast.Expr)
		if p := ev.path(inner); p != nil {
			r := ev.lookup(p, inner)
			found = found || r.kind != none && r.value == from
		}
		name, _ := code.Builtin(ev.info, inner)
		return name != "len" && name != "cap"
	})
	return found
}
