package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A put is the return of one value to a pool, by a call of Put or of a function around it.
type put struct {
	at         token.Pos
	operand    ast.Expr
	what       string // the operand, for messages
	ref        ref
	pool       poolID
	resets     bool // the call empties the value
	isDeferred bool
}

// putOperands returns what a call puts, without the & or the [:0] around it.
func (s *survey) putOperands(call *ast.CallExpr) (operands []ast.Expr) {
	for _, operand := range s.summaryOfCall(call).Puts.of(s.info, call) {
		// A promoted method Puts the embedded field, and not the struct that it is called on.
		method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		if method != nil && method.X == operand && len(s.info.Selections[method].Index()) > 1 {
			continue
		}
		switch around := ast.Unparen(operand).(type) {
		case *ast.UnaryExpr:
			if around.Op == token.AND {
				operand = around.X
			}
		case *ast.SliceExpr:
			operand = around.X
		}
		// The pool gets a copy of a string or a struct, and the original is still good.
		t := s.info.TypeOf(operand)
		copied := isString(t) || code.Is[*types.Struct](t) && code.Name(t) != loanType
		if canRefer(t) && !copied {
			operands = append(operands, operand)
		}
	}
	return operands
}

// putsOf returns the puts that a call would make in a state.
func (w *walker) putsOf(st *state, call *ast.CallExpr) (puts []put) {
	sum := w.summaryOfCall(call)
	for _, operand := range w.putOperands(call) {
		r := w.in(st).refOf(operand)
		// A field of a pooled value may be from a pool of its own, and is Put without the rest.
		if r.kind == none || r.kind == holder || r.inField {
			continue
		}
		resliced := code.Contains(call, func(e *ast.SliceExpr) bool { return e.High != nil })
		puts = append(puts, put{
			at:      call.Pos(),
			what:    types.ExprString(operand),
			ref:     r,
			pool:    sum.Pool,
			resets:  sum.Resets || resliced,
			operand: operand,
		})
	}
	return puts
}

// put applies a put to a state, and reports what is wrong with it.
func (w *walker) put(st *state, p put) {
	if p.ref.kind == none {
		return
	}
	st.appendTo(p.ref, p.ref.appended)
	v := st.values[p.ref.value]
	w.checkSecondPut(st, p)
	if v.stale && v.appended.IsValid() && !p.resets {
		w.reportf(noReset, v.appended,
			"%s is appended to, but is reset neither after Get nor before the Put on line %d", p.what, w.line(p.at))
	}
	w.checkLeak(v.leak, p)
	w.checkClose(p)
	st.update(p.ref, func(v *value) { v.put, v.unsure = p.at, false })

	isReset := v.reset || p.resets
	pool := w.pool(p.pool)
	pool.put = true
	pool.grown = pool.grown || v.emptied
	pool.resetOnPut = pool.resetOnPut || isReset

	// A function that always Puts a parameter is a Put to its callers, unless a result may say otherwise.
	results := w.signature.Results()
	saysNothing := results.Len() == 0 || code.IsError(results.At(0).Type())
	if i := slices.Index(w.parameters, p.ref.value.parameter); i >= 0 && saysNothing && w.alwaysReaches(w.function, p) {
		w.sum.Puts |= 1 << i
		w.sum.Pool = p.pool
		w.sum.Resets = w.sum.Resets || isReset
	}
}

// A guard is a test that keeps an unfit value out of a pool: one that is nil, or of the
// wrong size. A caller can't tell whether a guard will pass, and must give the value up
// either way. Any other test, such as of a reference count, may leave it with the caller.

// alwaysReaches reports whether nothing but guards stands between the start of a function and a put in it.
func (s *survey) alwaysReaches(function inspector.Cursor, p put) bool {
	for c := range function.Preorder((*ast.CallExpr)(nil), (*ast.ReturnStmt)(nil)) {
		_, isReturn := c.Node().(*ast.ReturnStmt)
		if at := c.Node().Pos(); at != p.at && (!isReturn || at > p.at) {
			continue
		}
		for around := c.Parent(); around != function; around = around.Parent() {
			switch node := around.Node().(type) {
			case *ast.IfStmt:
				if !s.isGuard(node.Cond, function.Node(), p.operand) {
					return false
				}
			case *ast.SwitchStmt:
				if !s.testsSize(node, function.Node()) {
					return false
				}
			case *ast.FuncLit, *ast.SelectStmt, *ast.TypeSwitchStmt:
				return false
			}
		}
	}
	return true
}

func (s *survey) isGuard(test ast.Expr, function ast.Node, guarded ast.Expr) bool {
	both, ok := ast.Unparen(test).(*ast.BinaryExpr)
	if ok && (both.Op == token.LAND || both.Op == token.LOR) {
		return s.isGuard(both.X, function, guarded) && s.isGuard(both.Y, function, guarded)
	}
	return ok && s.info.Types[both.Y].IsNil() && code.Same(both.X, guarded) || s.testsSize(test, function)
}

// testsSize reports whether a test looks at a length or a capacity, itself or through a
// number that its function has computed from one.
func (s *survey) testsSize(test, function ast.Node) bool {
	// Two steps reach from "if class >= 0" through class := classOf(room) to room := cap(b).
	const steps = 2
	return s.dependsOnSize(test, function, steps)
}

func (s *survey) dependsOnSize(node, function ast.Node, steps int) bool {
	if code.Contains(node, measures) {
		return true
	}
	return steps > 0 && code.Contains(function, func(set *ast.AssignStmt) bool {
		target := set.Lhs[0]
		isNumber := !canRefer(s.info.TypeOf(target)) && !code.IsError(s.info.TypeOf(target))
		isRead := code.Mentions(s.info, node, code.Var(s.info, target))
		return isNumber && isRead && s.dependsOnSize(set, function, steps-1)
	})
}

func measures(call *ast.CallExpr) bool {
	name := types.ExprString(call.Fun)
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = method.Sel.Name
	}
	return slices.Contains([]string{"len", "cap", "Len", "Cap", "Size"}, name)
}
