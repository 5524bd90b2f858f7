package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// NoReset finds a pooled buffer that is appended to and never emptied.
var NoReset = bugRule(noReset, `a pooled buffer is reset neither after Get nor before Put

What is written goes after the last owner's bytes, which leak into the result.

	b := buffers.Get().(*bytes.Buffer)
	b.WriteString(name)
	send(b.String())
	buffers.Put(b)

Call Reset, or reslice to [:0], straight after Get. A block of fixed size that
is overwritten needs no reset, and nor does a buffer from bytebufferpool or
from pool.Buffers.`)

// reset notes that a value may have been emptied. If it was appended to first, that was
// after the last owner's data, so it counts as stale for any later append too.
func (st *state) reset(r ref) {
	st.update(r, func(v *value) {
		v.stale = v.stale && v.appended.IsValid()
		v.reset = true
		v.appended = token.NoPos
	})
}

func (st *state) appendTo(r ref, at token.Pos) {
	st.update(r, func(v *value) {
		if at.IsValid() && !v.appended.IsValid() {
			v.appended = at
			v.reset = false
		}
	})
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
	st.update(r, func(v *value) { v.emptied = v.emptied || empties })
}

// The methods of bytes.Buffer and strings.Builder that leave old contents in place.
var (
	readingMethods   = []string{"Bytes", "String", "Len", "Cap", "Grow", "Available", "AvailableBuffer"}
	appendingMethods = []string{"Write", "WriteString", "WriteByte", "WriteRune", "ReadFrom"}
)

// passOperand gives a call's ith operand to a function that may do anything with it.
func (w *walker) passOperand(st *state, call *ast.CallExpr, i int, operand ast.Expr) {
	r, t := w.in(st).locate(operand), w.info.TypeOf(operand)
	if target := code.WithoutAddress(operand); target != operand && !code.Is[*types.Struct](code.Pointee(t)) {
		st.forget(w.path(target))
	}
	st.forgetFields(w.path(code.WithoutAddress(operand)))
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

// mayReset assumes the best of code that runs at some other time: that it resets each value that it
// cuts, or gives to any call but a Put.
func (w *walker) mayReset(st *state, later ast.Node) {
	for node := range ast.Preorder(later) {
		var touched []ast.Expr
		if cut, ok := node.(*ast.SliceExpr); ok {
			touched = []ast.Expr{cut.X}
		} else if call, ok := node.(*ast.CallExpr); ok && !measures(call) && w.summaryOfCall(call).Puts == 0 {
			touched = code.Operands(w.info, call)
		}
		for _, e := range touched {
			st.update(w.in(st).locate(e), func(v *value) { v.stale, v.reset = false, true })
		}
	}
}

func (s *survey) reportUnreset() {
	for _, use := range s.pools {
		if !use.put || use.resetOnPut {
			continue
		}
		for _, at := range use.unreset {
			s.reportf(noReset, at, "a pooled buffer is appended to, but is reset neither after Get nor before any Put")
		}
	}
}
