package pools

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// execute applies one statement or condition to a state.
func (w *walker) execute(st *state, node ast.Node) {
	ev := w.evaluator(st)
	switch node := node.(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
		var refs []ref
		for target, value := range code.Initialisers(node) {
			w.evaluate(st, value)
			if selector, ok := ast.Unparen(target).(*ast.SelectorExpr); ok {
				w.evaluate(st, selector.X)
			} else if w.path(target) == "" {
				w.evaluate(st, target)
			}
			refs = append(refs, ev.eval(value))
		}
		for target, value := range code.Initialisers(node) {
			// pool.Slices gives a view, and then what is to be Put.
			if results, ok := w.info.TypeOf(value).(*types.Tuple); ok && code.Name(results.At(1).Type()) == ourPool+".Loan" {
				refs[0], refs[1] = refs[0].as(view), refs[0]
			}
			w.assign(st, target, value, refs[0])
			refs = refs[1:]
		}
	case *ast.IncDecStmt:
		w.evaluate(st, node.X)
		st.forget(w.path(node.X))
	case *ast.SendStmt:
		w.evaluate(st, node)
		w.leak(st, ev.eval(node.Value), leak{at: node.Pos(), how: "sent on a channel", what: describe(node.Value)})
	case *ast.GoStmt:
		w.checkUses(st, node.Call)
		w.start(st, node.Call)
	case *ast.DeferStmt:
		w.postpone(st, node.Call)
	case *ast.ReturnStmt:
		w.leave(st, node)
	default:
		w.evaluate(st, node)
	}
}

func describe(e ast.Expr) string {
	const longest = 40
	if text := types.ExprString(e); len(text) <= longest && !strings.Contains(text, "…") && !strings.Contains(text, "literal)") {
		return text
	}
	return "a view of a pooled value"
}

// evaluate checks the uses in a node, and then makes its calls, the innermost first.
func (w *walker) evaluate(st *state, node ast.Node) {
	if node == nil {
		return
	}
	w.checkUses(st, node)
	var open []ast.Node
	ast.Inspect(node, func(inner ast.Node) bool {
		if _, closure := inner.(*ast.FuncLit); closure {
			return false
		}
		if inner != nil {
			open = append(open, inner)
			return true
		}
		switch done := open[len(open)-1].(type) {
		case *ast.CallExpr:
			w.call(st, done)
		case *ast.SliceExpr:
			if r := w.evaluator(st).place(done.X); done.High != nil && (r.kind == itself || code.IsZero(w.info, done.High) || !st.values[r.value].appended.IsValid()) {
				w.reset(st, r)
				st.change(r, func(v *value) { v.emptied = v.emptied || code.IsZero(w.info, done.High) })
			}
		case *ast.UnaryExpr:
			if done.Op == token.ARROW {
				w.wait(st)
			}
		}
		open = open[:len(open)-1]
		return true
	})
}

func (w *walker) checkUses(st *state, node ast.Node) {
	skipped := map[ast.Node]bool{}
	ast.Inspect(node, func(inner ast.Node) bool {
		e, ok := inner.(ast.Expr)
		if !ok || skipped[inner] {
			return !ok
		}
		switch e := e.(type) {
		case *ast.BinaryExpr: // compares only the pointers
			skipped[e.X], skipped[e.Y] = w.path(e.X) != "" && st.refs[w.path(e.X)].kind != none && !isString(w.info.TypeOf(e.X)), w.info.Types[e.X].IsNil()
		case *ast.CallExpr:
			if name, args := code.Builtin(w.info, e); (name == "len" || name == "cap") && code.Var(w.info, args[0]) != nil {
				return false
			}
			for _, operand := range w.putOperands(e) {
				skipped[operand] = true
			}
		}
		if r := st.refs[w.path(e)]; r.kind == itself || r.kind == view {
			if put := st.values[r.value].put; put.IsValid() {
				subject := types.ExprString(e)
				if r.kind == view {
					subject += ", a view of a pooled value,"
				}
				w.report(bug{useAfterPut, e.Pos(), fmt.Sprintf("%s is used after the Put on line %d", subject, w.line(put))})
			}
		}
		return true
	})
}

func (w *walker) assign(st *state, target, value ast.Expr, r ref) {
	ev, path := w.evaluator(st), w.path(target)
	st.endLeaks(func(l leak) bool { return strings.HasPrefix(l.into, types.ExprString(target)+".") })
	if dropped := ev.dropped(target, value); dropped.kind != none {
		w.reset(st, dropped)
		w.drop(st, dropped)
	}
	into, root := ev.within(target), code.Root(w.info, target)
	st.forget(path)
	if value != nil && w.info.Types[value].IsNil() {
		st.known[isNil(path)] = true
	} else if truth := w.info.Types[value].Value; truth != nil && truth.Kind() == constant.Bool && path != "" && !w.shared[path] {
		st.known[path] = constant.BoolVal(truth)
	}

	name := types.ExprString(target)
	stored := leak{target.Pos(), "stored in " + name, describe(cmp.Or(value, target)), name + ".", r.kind == itself}
	switch {
	case r.kind == none || name == "_":
	case into.value == r.value:
		w.appendTo(st, r, r.grown)
	case code.Var(w.info, target) != nil && code.IsLocal(root) && w.body.Pos() > root.Pos() && !w.declares(root):
		w.leak(st, r, stored)
	case code.Var(w.info, target) != nil && code.IsLocal(root):
		if !w.shared[path] {
			st.refs[path] = r
		}
	case root == nil || into.kind != none && st.values[into.value].got:
	case code.IsLocal(root) && w.declares(root) && (root.Kind() != types.ParamVar && root.Kind() != types.RecvVar || code.Is[*types.Struct](root.Type())):
		if path != "" {
			st.refs[path] = r
		}
		if st.refs[varPath(root)].kind == none {
			st.refs[varPath(root)] = r.as(holder)
		}
	case r.kind == itself && w.putPaths[path]:
		st.refs[path] = r
	default:
		w.leak(st, r, stored)
	}
}

func (w *walker) declares(v *types.Var) bool {
	return w.function.Node().Pos() <= v.Pos() && v.Pos() < w.function.Node().End()
}

func (w *walker) leak(st *state, r ref, l leak) {
	st.change(r, func(v *value) { v.leak = l })
}

// wait takes any receive or Wait to be for whoever was lent a value.
func (w *walker) wait(st *state) {
	st.endLeaks(func(l leak) bool { return l.into == "" })
}

func (w *walker) start(st *state, call *ast.CallExpr) {
	operands := append([]ast.Expr{call.Fun}, code.Operands(w.info, call)...)
	for _, operand := range operands {
		w.leak(st, w.evaluator(st).eval(operand), leak{at: call.Pos(), how: "captured by a goroutine", what: describe(operand)})
	}
}

// drop leaves a value's views as the only owners of their memory.
func (w *walker) drop(st *state, r ref) {
	maps.DeleteFunc(st.refs, func(_ string, other ref) bool { return other.value == r.value && other.kind != itself })
	st.change(r, func(v *value) { v.leak = leak{} })
}

func (w *walker) reset(st *state, r ref) {
	st.change(r, func(v *value) { v.stale, v.reset, v.appended = v.stale && v.appended.IsValid(), true, token.NoPos })
}

func (w *walker) appendTo(st *state, r ref, at token.Pos) {
	st.change(r, func(v *value) {
		if at.IsValid() && !v.appended.IsValid() {
			v.appended, v.reset = at, false
		}
	})
}

func (w *walker) call(st *state, call *ast.CallExpr) {
	ev, sum, fn := w.evaluator(st), w.summaryOfCall(call), code.Callee(w.info, call)
	if name, args := code.Builtin(w.info, call); name != "" || code.IsConversion(w.info, call) {
		if name == "append" && ev.eval(args[0]).kind != none {
			w.grownIn[st.values[ev.eval(args[0]).value].pool] = true
		}
		return
	}
	for i, operand := range code.Operands(w.info, call) {
		if sum.Drops>>i&1 != 0 {
			w.drop(st, ev.place(operand))
		}
		// A buffer in a struct that is then put to work, as in cmd.Stdout, was only lent.
		st.endLeaks(func(l leak) bool { return l.whole && strings.HasPrefix(l.into, types.ExprString(operand)+".") })
	}
	for _, p := range w.puts(st, call) {
		w.put(st, p)
	}
	switch {
	case sum.Gets:
		st.begin(valueID(call.End()), value{pool: sum.Pool, got: true, stale: sum.Stale})
	case sum.Puts != 0:
	case fn != nil && fn.Name() == "Wait":
		w.wait(st)
	case fn != nil && fn.Name() == "Go" && len(call.Args) == 1:
		w.leak(st, ev.eval(call.Args[0]), leak{at: call.Pos(), how: "captured by a goroutine", what: describe(call.Args[0])})
	default:
		for i, operand := range code.Operands(w.info, call) {
			w.pass(st, call, i, operand)
		}
	}
}

// pass gives an operand to a function that may do anything with it.
func (w *walker) pass(st *state, call *ast.CallExpr, i int, operand ast.Expr) {
	r, t, fn := w.evaluator(st).place(operand), w.info.TypeOf(operand), code.Callee(w.info, call)
	if address, ok := ast.Unparen(operand).(*ast.UnaryExpr); ok && code.Is[*types.Slice](code.Pointee(t)) {
		w.reset(st, r)
		st.forget(w.path(address.X))
	}
	if path := w.path(operand); path != "" { // it may set the fields
		maps.DeleteFunc(st.refs, func(other string, _ ref) bool { return other != path && strings.HasPrefix(other, path) })
		maps.DeleteFunc(st.known, func(name string, _ bool) bool {
			return name != isNil(path) && name != path && strings.Contains(name, path)
		})
	}
	if r.kind == none || r.kind == holder || code.Is[*types.Slice](t) || code.Is[*types.Basic](t) {
		return
	}
	var parameter types.Type
	if fn != nil && i < len(code.Parameters(fn)) {
		parameter = code.Parameters(fn)[i].Type()
	}
	switch receiver := i == 0 && isBuffer(parameter) && fn.Signature().Recv() != nil; {
	case receiver && slices.Contains([]string{"Bytes", "String", "Len", "Cap", "Grow", "Available", "AvailableBuffer"}, fn.Name()):
	case receiver && slices.Contains([]string{"Write", "WriteString", "WriteByte", "WriteRune", "ReadFrom"}, fn.Name()),
		isBuffer(t) && code.Name(parameter) == "io.Writer":
		w.appendTo(st, r, call.Pos())
	default:
		w.reset(st, r)
	}
}

func isBuffer(t types.Type) bool {
	return code.Name(t) == "bytes.Buffer" || code.Name(t) == "strings.Builder"
}
