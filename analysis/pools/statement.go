package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// execute applies one node of the graph, a statement or a test, to a state.
func (w *walker) execute(st *state, node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
		w.assignAll(st, node)
	case *ast.IncDecStmt:
		w.run(st, node.X)
		st.forget(w.path(node.X))
	case *ast.SendStmt:
		w.run(st, node)
		st.leak(w.in(st).refOf(node.Value), leak{at: node.Pos(), what: describe(node.Value), how: "sent on a channel"})
	case *ast.GoStmt:
		w.checkUses(st, node.Call)
		w.lendToGoroutine(st, node.Call, node.Call.Fun)
		for _, operand := range code.Operands(w.info, node.Call) {
			w.lendToGoroutine(st, node.Call, operand)
		}
	case *ast.DeferStmt:
		w.deferCall(st, node.Call)
	case *ast.ReturnStmt:
		w.exit(st, node)
	default:
		w.run(st, node)
	}
}

func (w *walker) lendToGoroutine(st *state, call *ast.CallExpr, e ast.Expr) {
	st.leak(w.in(st).refOf(e), leak{at: call.Pos(), what: describe(e), how: "captured by a goroutine"})
}

// waits reports whether an expression is a receive or a call of Wait.
func (s *survey) waits(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		return code.CalleeName(s.info, call) == "Wait"
	}
	receive, ok := e.(*ast.UnaryExpr)
	return ok && receive.Op == token.ARROW
}

// describe quotes an expression for a message, if it is short and can be printed whole.
func describe(e ast.Expr) string {
	const longest = 40
	text := types.ExprString(e)
	if len(text) > longest || strings.Contains(text, "…") || strings.Contains(text, "literal)") {
		return "a view of a pooled value"
	}
	return text
}

// run checks the uses in a node, and then applies its effects, the innermost first.
func (w *walker) run(st *state, node ast.Node) {
	if node == nil {
		return
	}
	w.checkUses(st, node)
	var open []ast.Node
	ast.Inspect(node, func(inner ast.Node) bool {
		switch inner.(type) {
		case *ast.FuncLit:
			return false // it doesn't run here
		case nil:
			w.applyEffect(st, open[len(open)-1])
			open = open[:len(open)-1]
		default:
			open = append(open, inner)
		}
		return true
	})
}

func (w *walker) applyEffect(st *state, node ast.Node) {
	switch node := node.(type) {
	case *ast.CallExpr:
		w.call(st, node)
	case *ast.SliceExpr:
		w.reslice(st, node)
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			st.wait()
		}
	}
}

// reslice takes a new length as a reset. The exception is a view of what was just appended,
// as in b.Bytes()[:n], which only reads.
func (w *walker) reslice(st *state, e *ast.SliceExpr) {
	r := w.in(st).locate(e.X)
	if e.High == nil {
		return
	}
	empties := code.IsZero(w.info, e.High)
	if r.kind == itself || empties || !st.values[r.value].appended.IsValid() {
		st.reset(r)
	}
	if empties {
		st.update(r, func(v *value) { v.emptied = true })
	}
}

// checkUses reports each path in a node that leads to a value which has been Put.
func (w *walker) checkUses(st *state, node ast.Node) {
	harmless := map[ast.Node]bool{}
	ast.Inspect(node, func(inner ast.Node) bool {
		e, ok := inner.(ast.Expr)
		if !ok {
			return true
		}
		if harmless[e] {
			return false
		}
		switch e := e.(type) {
		case *ast.BinaryExpr:
			// Comparing a pointer doesn't read what it points to. Comparing a string does.
			for _, side := range []ast.Expr{e.X, e.Y} {
				harmless[side] = st.refs[w.path(side)].kind != none && !isString(w.info.TypeOf(side))
			}
		case *ast.SelectorExpr:
			// Every owner sees the same way back to the pool, so long as nothing sets it.
			if use := w.useOf(code.Field(w.info, e)); use.home && !use.assigned {
				return false
			}
		case *ast.CallExpr:
			name, args := code.Builtin(w.info, e)
			// A length is in the slice's header, of which the pool has only a copy.
			if (name == "len" || name == "cap") && st.refs[w.path(args[0])].kind != none {
				return false
			}
			w.checkWrappers(st, e)
			// A second Put is doubleput's to report.
			for _, operand := range w.putOperands(e) {
				harmless[operand] = true
			}
		}
		w.checkUse(st, e)
		return true
	})
}

// checkWrappers reports a call that reads or writes through a wrapper of a value that has been Put.
func (w *walker) checkWrappers(st *state, call *ast.CallExpr) {
	for i, operand := range code.Operands(w.info, call) {
		r := st.refs[w.path(operand)]
		if put := st.values[r.value].put; r.wraps && put.IsValid() && w.streamsThrough(call, i) {
			w.reportf(useAfterPut, operand.Pos(), "%s, which wraps a pooled value, is used after the Put on line %d",
				types.ExprString(operand), w.line(put))
		}
	}
}

// streamsThrough reports whether a call uses its ith operand as a stream.
func (w *walker) streamsThrough(call *ast.CallExpr, i int) bool {
	fn := code.Callee(w.info, call)
	if fn == nil || i >= len(code.Parameters(fn)) {
		return false
	}
	if i == 0 && fn.Signature().Recv() != nil {
		return slices.Contains(streamMethods, fn.Name())
	}
	t := code.Parameters(fn)[i].Type()
	// Anything else that takes a request may only want its URL.
	return types.IsInterface(t) && isStream(t) || fn.FullName() == "(*net/http.Client).Do"
}

func (w *walker) checkUse(st *state, e ast.Expr) {
	r := st.refs[w.path(e)]
	put := st.values[r.value].put
	// A holder has other parts, which are still good to use.
	if !put.IsValid() || r.kind == holder {
		return
	}
	// Each variable is reported once for a Put. The walk comes to its nearest use first.
	use := lateUse{put, w.path(e)}
	if w.reported[use] {
		return
	}
	w.reported[use] = true
	subject := types.ExprString(e)
	if r.kind == view {
		subject += ", a view of a pooled value,"
	}
	w.reportf(useAfterPut, e.Pos(), "%s is used after the Put on line %d", subject, w.line(put))
}
