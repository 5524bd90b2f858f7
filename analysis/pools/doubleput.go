package pools

import (
	"go/ast"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// DoublePut finds a value that is Put twice on some path.
var DoublePut = bugRule(doublePut, `a value is Put twice on some path

The pool then gives it to two owners.

	defer buffers.Put(b)
	if err := render(b); err != nil {
		buffers.Put(b)
		return err
	}

Put it in one place, or set the variable to nil after the first Put and check
that before the second.

It also reports a Close method that Puts a field and keeps it, since Close is
often called twice. Two Puts in functions that don't call each other, such as a
retry and a Close, are not seen: the pooldebug tag of package pool finds those.`)

func (w *walker) checkSecondPut(st *state, p put) {
	v := st.values[p.ref.value]
	other := v.put
	for _, d := range st.deferred {
		if !p.isDeferred && !d.isUse && d.path == nil && d.ref.value == p.ref.value {
			other = d.at
		}
	}
	if other.IsValid() && (!p.isDeferred || !v.unsure) {
		first, second := min(other, p.at), max(other, p.at)
		w.reportf(doublePut, second, "%s is Put twice, on lines %d and %d", p.what, w.line(first), w.line(second))
	}
}

// checkNextPass reports a value from before a loop, which each pass Puts and none replaces.
func (w *walker) checkNextPass(before, end *state) {
	for p, r := range before.refs {
		v := end.values[r.value]
		if r.kind == itself && end.refs[p] == r && v.put.IsValid() && !v.unsure && v.put != before.values[r.value].put {
			w.reportf(doublePut, v.put, "%s is Put again on the next pass of the loop", p)
		}
	}
}

// checkClose reports a Close method that Puts a field, and changes nothing that could tell a second call
// from the first. Callers often close twice, once for the error and once by defer.
func (w *walker) checkClose(p put) {
	decl, ok := w.function.Node().(*ast.FuncDecl)
	receiver := w.signature.Recv()
	// If the receiver is Put as well, a second Close is the caller's use after Put.
	if !ok || decl.Name.Name != "Close" || receiver == nil || w.isPut[w.varPath(receiver)] ||
		code.Root(w.info, p.operand) != receiver {
		return
	}
	isOfReceiver := func(e ast.Expr) bool { return code.Root(w.info, e) == receiver }
	mayTell := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(node.Lhs, isOfReceiver)
		case *ast.IncDecStmt, *ast.SwitchStmt, *ast.SelectStmt:
			return true
		case *ast.IfStmt:
			mayAskIfClosed := func(call *ast.CallExpr) bool { return !measures(call) }
			return node.Pos() < p.at && code.Contains(node.Cond, mayAskIfClosed)
		case *ast.CallExpr:
			// If the field's own Close Puts it, then that is where a second Close should be caught.
			return node.Pos() == p.at && code.CalleeName(w.info, node) == "Close"
		}
		return false
	}
	if !code.Contains(w.body, mayTell) {
		w.reportf(doublePut, p.at, "%s is Put and kept, so a second Close Puts it again: set it to nil", p.what)
	}
}
