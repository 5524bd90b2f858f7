package pools

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// execute applies a statement that has no other in it.
func (w *walker) execute(st *state, stmt ast.Stmt) {
	switch stmt := stmt.(type) {
	case nil:
	case *ast.AssignStmt:
		w.assignAll(st, stmt)
	case *ast.DeclStmt:
		for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
			if _, isVariable := spec.(*ast.ValueSpec); isVariable {
				w.assignAll(st, spec)
			}
		}
	case *ast.SendStmt:
		w.run(st, stmt)
		w.noteLeak(st, w.in(st).refOf(stmt.Value), leak{at: stmt.Pos(), how: "sent on a channel"}, stmt.Value)
	case *ast.GoStmt:
		w.checkUses(st, stmt.Call)
		w.noteLeak(st, w.in(st).startedWith(stmt.Call), leak{at: stmt.Pos(), how: "captured by a goroutine"}, stmt.Call)
	case *ast.DeferStmt:
		w.deferCall(st, stmt.Call)
	default:
		w.run(st, stmt)
	}
}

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
	// A value that is given another array no longer has the one that the same statement gives away.
	for target, source := range code.Assignments(node) {
		if detached := w.in(st).detached(target, source); detached.kind != none {
			st.reset(detached)
			st.detach(detached)
			clear(refs)
		}
	}
	for target, source := range code.Assignments(node) {
		w.assign(st, target, source, refs[0])
		refs = refs[1:]
	}
}

// assign sets one target to a source, whose ref is r.
func (w *walker) assign(st *state, target, source ast.Expr, r ref) {
	written, p, root := w.in(st).written(target), w.path(target), code.Root(w.info, target)
	st.forget(p)
	if root == nil {
		return
	}
	if whole := w.varPath(root); st.refs[whole].kind == holder {
		delete(st.refs, whole)
	}
	// The fields of a parameter are the caller's, unless it is a copy of a struct.
	isCallers := (root.Kind() == types.ParamVar || root.Kind() == types.RecvVar) && !code.Is[*types.Struct](root.Type())
	isOwn := code.Declares(w.function.Node(), root) && (!isCallers || code.Var(w.info, target) != nil)
	switch {
	case r.kind == none || w.setByClosure[p] || root.Name() == "_":
		// There is nothing to follow.
	case written.value == r.value:
		// The value gets its own slice back, as in *p = append(*p, c).
		st.appendTo(r, r.appended)
	case r.inField && w.isPut[p]:
		// A field that is taken out to be Put begins a value of its own, when it is next seen.
	case p != nil && (isOwn || r.kind == itself && w.isPut[p]):
		st.refs[p] = r
	case !isOwn && r.kind == view && !st.values[written.value].got:
		how := "stored in " + types.ExprString(target)
		w.noteLeak(st, r, leak{at: target.Pos(), how: how, target: target}, source)
	}
}

// run checks the uses in a node, and then applies its effects, the innermost first.
func (w *walker) run(st *state, node ast.Node) {
	if node != nil {
		w.checkUses(st, node)
		w.applyEffects(st, node)
	}
}

func (w *walker) applyEffects(st *state, node ast.Node) {
	if _, isClosure := node.(*ast.FuncLit); isClosure {
		w.mayReset(st, node)
		return
	}
	for _, child := range children(node) {
		w.applyEffects(st, child)
	}
	switch node := node.(type) {
	case *ast.CallExpr:
		w.call(st, node)
	case *ast.SliceExpr:
		w.reslice(st, node)
	}
}

// call applies the effects of a call whose operands have been evaluated.
func (w *walker) call(st *state, call *ast.CallExpr) {
	builtin, args := code.Builtin(w.info, call)
	if builtin == "append" {
		if r := w.in(st).refOf(args[0]); r.kind != none {
			w.pool(st.values[r.value].pool).grown = true
		}
	}
	if builtin != "" || code.IsConversion(w.info, call) {
		return
	}
	sum := w.summaryOfCall(call)
	for _, operand := range sum.Detaches.of(w.info, call) {
		st.detach(w.in(st).locate(operand))
	}
	for _, p := range w.putsOf(st, call) {
		w.put(st, p)
	}
	w.noteDecode(st, call)
	if sum.Gets {
		st.begin(valueID{expr: call}, value{pool: sum.Pool, got: true, stale: sum.Stale})
	}
	for i, operand := range code.Operands(w.info, call) {
		if !sum.Puts.has(i) {
			w.passOperand(st, call, i, operand)
		}
	}
}

// children returns the nodes directly under a node, in the order of the source.
func children(node ast.Node) (all []ast.Node) {
	ast.Inspect(node, func(inner ast.Node) bool {
		if inner != node && inner != nil {
			all = append(all, inner)
		}
		return inner == node
	})
	return all
}
