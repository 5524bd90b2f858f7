package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// UseAfterPut finds a pooled value, or a view of it, that outlives its Put.
var UseAfterPut = bugRule(useAfterPut, `a pooled value, or a view of it, outlives its Put

After Put, another goroutine may own the value, and overwrite whatever still
points into it. One request then sees another's data.

	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	render(b)
	return b.Bytes()

Copy what must last, or leave the Put to whoever uses it last:

	return bytes.Clone(b.Bytes())

It reports only what one function makes certain:

  - the value or a view is used after the Put, by a deferred call too;
  - either is returned, alone or in a literal or a reader;
  - a view is stored, sent on a channel or given to a goroutine, and the
    function neither waits nor drops it before the Put.

Run your tests with poolcheck for the rest.`)

// checkUses reports each path in a node that leads to a value which has been Put.
func (w *walker) checkUses(st *state, node ast.Node) {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.LAND || node.Op == token.LOR {
			st.forgetUnsure()
		}
		// Comparing a pointer doesn't read what it points to.
		isPointer := func(e ast.Expr) bool { return st.refs[w.path(e)].kind != none && !isString(w.info.TypeOf(e)) }
		if isPointer(node.X) || isPointer(node.Y) {
			return
		}
	case *ast.SelectorExpr:
		// Every owner sees the same link, such as the way back to the pool, if nothing ever sets it.
		field := code.Field(w.info, node)
		if field != nil && !field.Exported() && !w.useOf(field).assigned && !w.owns(field) && !w.isPut[w.path(node)] {
			return
		}
	case *ast.CallExpr:
		// A length is in the slice's header, of which the pool has only a copy. A lock that is held
		// over a Put only makes the next owner wait. And a second Put is doubleput's to report.
		name, args := code.Builtin(w.info, node)
		if (name == "len" || name == "cap") && w.path(args[0]) != nil && st.refs[w.path(args[0])].kind != none ||
			w.unlocks(node) || len(w.putOperands(node)) > 0 {
			return
		}
	}
	if e, ok := node.(ast.Expr); ok {
		w.checkUse(st, e)
	}
	for _, child := range children(node) {
		w.checkUses(st, child)
	}
}

func (s *survey) unlocks(call *ast.CallExpr) bool {
	return strings.HasSuffix(code.CalleeName(s.info, call), "Unlock")
}

func (w *walker) checkUse(st *state, e ast.Expr) {
	r := st.refs[w.path(e)]
	v := st.values[r.value]
	// A holder has other parts, which are still good to use. A view may be a copy wherever a branch Puts.
	if !v.put.IsValid() || r.kind == holder || r.kind == view && v.unsure {
		return
	}
	subject := types.ExprString(e)
	if r.kind == view {
		subject += ", a view of a pooled value,"
	}
	w.reportf(useAfterPut, e.Pos(), "%s is used after the Put on line %d", subject, w.line(v.put))
	delete(st.refs, w.path(e)) // its first use stands for the rest
}

// checkReturned reports a result that leads to a value which has been Put.
func (w *walker) checkReturned(st *state, ret *ast.ReturnStmt, r result) {
	if v := st.values[r.ref.value]; v.put.IsValid() && !v.unsure && !r.ref.guessed && !w.tidiesAtExit {
		w.reportf(useAfterPut, ret.Pos(), "%s is returned, and outlives the Put on line %d", r.what, w.line(v.put))
	}
}

// A leak is a ref that has gone where the function can't follow it.
type leak struct {
	at     token.Pos
	what   string   // the expression, for the message
	how    string   // such as "sent on a channel"
	target ast.Expr // where it was stored, or nil if another goroutine has it
}

func (w *walker) noteLeak(st *state, r ref, l leak, source ast.Expr) {
	if source != nil && !r.guessed && !w.tidiesAtExit {
		l.what = describe(source)
		st.update(r, func(v *value) { v.leak = l })
	}
}

// checkLeak reports the leak of a value that is being Put, unless the function may be done with it by then.
func (w *walker) checkLeak(l leak, p put) {
	// Another goroutine must be done before the Put. What is stored need only be dropped in the end.
	untilExit, hasEnded := p.isDeferred || l.target != nil, !l.at.IsValid()
	ast.Inspect(w.body, func(node ast.Node) bool {
		if node == nil || hasEnded || node.Pos() == l.at {
			return false
		}
		if _, isDefer := node.(*ast.DeferStmt); isDefer {
			hasEnded = untilExit && code.Contains(node, func(inner ast.Node) bool { return w.mayEnd(inner, l) })
			return false
		}
		hasEnded = node.Pos() > l.at && (untilExit || node.Pos() < p.at) && w.mayEnd(node, l)
		return true
	})
	if !hasEnded {
		w.reportf(useAfterPut, l.at, "%s is %s, and outlives the Put on line %d", l.what, l.how, w.line(p.at))
	}
}

// mayEnd reports whether a node may wait for a leak's goroutine, or use up or replace what it has stored.
func (w *walker) mayEnd(node ast.Node, l leak) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		builtin, _ := code.Builtin(w.info, node)
		isIdle := builtin != "" && builtin != "delete" && builtin != "clear" || code.IsConversion(w.info, node) ||
			w.unlocks(node) || len(w.putOperands(node)) > 0
		root := code.Root(w.info, l.target)
		return !isIdle && (!code.IsLocal(root) || code.Mentions(w.info, node, root))
	case *ast.AssignStmt:
		return l.target != nil && slices.ContainsFunc(node.Lhs, func(e ast.Expr) bool {
			return strings.HasPrefix(types.ExprString(l.target), types.ExprString(e))
		})
	case *ast.RangeStmt:
		return code.Is[*types.Chan](w.info.TypeOf(node.X))
	case ast.Expr:
		return w.waits(node)
	}
	return false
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
