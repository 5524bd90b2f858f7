package pools

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// The methods of bytes.Buffer and strings.Builder that leave old contents in place.
var (
	readingMethods   = []string{"Bytes", "String", "Len", "Cap", "Grow", "Available", "AvailableBuffer"}
	appendingMethods = []string{"Write", "WriteString", "WriteByte", "WriteRune", "ReadFrom"}
)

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

	sum, operands := w.summaryOfCall(call), code.Operands(w.info, call)
	for _, operand := range sum.Detaches.of(w.info, call) {
		r := w.in(st).locate(operand)
		st.detach(r)
		// After e.reset(dst) or e.setOutput(dst), the encoder's output is in dst, and is the caller's.
		isCallers := func(e ast.Expr) bool {
			return !w.in(st).draws(e, r.value) && (w.info.Types[e].IsNil() || code.Is[*types.Slice](w.info.TypeOf(e)))
		}
		if slices.ContainsFunc(sum.Keeps.of(w.info, call), isCallers) {
			st.update(r, func(v *value) { v.borrows = true })
		}
	}
	// A buffer that is stored in a struct which is then put to work was only lent to it,
	// as in cmd.Stdout = b; cmd.Run().
	for _, operand := range operands {
		st.endLeaks(func(l leak) bool { return l.whole && selectsFrom(l.target, operand) })
	}
	for _, p := range w.putsOf(st, call) {
		w.put(st, p)
	}
	w.noteDecode(st, call)

	switch name := code.CalleeName(w.info, call); {
	case sum.Gets:
		st.begin(valueID{expr: call}, value{pool: sum.Pool, got: true, stale: sum.Stale})
	case sum.Puts != 0:
		// The summary has said all that it does.
	case name == "Wait":
		st.wait()
	case name == "Go" && len(call.Args) == 1: // of sync.WaitGroup, errgroup.Group and their like
		w.lendToGoroutine(st, call, call.Args[0])
	default:
		for i, operand := range operands {
			w.passOperand(st, call, i, operand)
		}
		w.repoint(st, call)
	}
}

// repoint follows a call such as r.Reset(source), which has a wrapper let go of one thing and
// wrap another.
func (w *walker) repoint(st *state, call *ast.CallExpr) {
	if operands := code.Operands(w.info, call); code.CalleeName(w.info, call) == "Reset" && len(operands) > 0 {
		if p := w.path(operands[0]); st.refs[p].wraps {
			delete(st.refs, p)
		}
	}
	keeper, r := w.in(st).kept(call)
	if r.kind == none {
		return
	}
	// What outlasts the function may be left pointing at its last source, and never use it.
	v := code.Var(w.info, code.WithoutAddress(keeper))
	if v == nil || !w.endsWithCall(v) {
		return
	}
	if p := w.varPath(v); st.refs[p].kind == none && !w.setByClosure[p] {
		r = r.as(holder)
		r.wraps = isStream(v.Type())
		st.refs[p] = r
	}
}

// passOperand gives a call's ith operand to a function that may do anything with it.
func (w *walker) passOperand(st *state, call *ast.CallExpr, i int, operand ast.Expr) {
	r, t := w.in(st).locate(operand), w.info.TypeOf(operand)
	// With a channel, it may wait for whoever sends.
	if code.Is[*types.Chan](t) {
		st.wait()
	}
	// With the address of a slice, the function can empty or replace it.
	if address, ok := ast.Unparen(operand).(*ast.UnaryExpr); ok && code.Is[*types.Slice](code.Pointee(t)) {
		st.reset(r)
		st.forget(w.path(address.X))
	}
	st.forgetFields(w.path(operand))
	// With a copy of a slice, it can't change the length that the value has.
	if r.kind == none || r.kind == holder || code.Is[*types.Slice](t) || code.Is[*types.Basic](t) {
		return
	}

	fn := code.Callee(w.info, call)
	var parameter types.Type
	if fn != nil && i < len(code.Parameters(fn)) {
		parameter = code.Parameters(fn)[i].Type()
	}
	isBufferMethod := i == 0 && isBuffer(parameter) && fn.Signature().Recv() != nil
	switch {
	case isBufferMethod && slices.Contains(readingMethods, fn.Name()):
		// It is as it was.
	case isBufferMethod && slices.Contains(appendingMethods, fn.Name()),
		isBuffer(t) && code.Name(parameter) == "io.Writer":
		st.appendTo(r, call.Pos())
	default:
		st.reset(r)
	}
}

func isBuffer(t types.Type) bool {
	return code.Name(t) == "bytes.Buffer" || code.Name(t) == "strings.Builder"
}
