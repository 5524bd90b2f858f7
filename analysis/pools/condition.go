package pools

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A condition is a test simple enough to recognise when it comes again: a boolean path,
// or a comparison of two terms. Its operator is never !=, >= or <=, which are kept as
// the negations of ==, < and >.
type condition struct {
	x, y term
	op   token.Token
}

// A term is a constant, a path, the length or capacity of a path, or a question about one.
type term struct {
	constant string // as it is written
	path     *path
	measure  string // "len", "cap" or ""
	question string // a method such as IsOpen, whose answer is taken to hold still
}

var negations = map[token.Token]token.Token{token.NEQ: token.EQL, token.GEQ: token.LSS, token.LEQ: token.GTR}

func isTrue(p *path) condition { return condition{x: term{path: p}} }

func isNil(p *path) condition { return condition{term{path: p}, term{constant: "nil"}, token.EQL} }

// dependsOn reports whether setting a path may change the condition.
func (c condition) dependsOn(p *path) bool { return c.x.path.startsWith(p) || c.y.path.startsWith(p) }

// condition returns the condition that an expression is or negates, if it is simple enough.
func (s *survey) condition(e ast.Expr) (c condition, negated, ok bool) {
	comparison, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		t := s.term(e)
		return condition{x: t}, false, t.path != nil
	}
	c = condition{s.term(comparison.X), s.term(comparison.Y), comparison.Op}
	opposite, negated := negations[c.op]
	if negated {
		c.op = opposite
	}
	return c, negated, c.x != term{} && c.y != term{}
}

// term returns the term that an expression is, or the zero term.
func (s *survey) term(e ast.Expr) term {
	if tv := s.info.Types[e]; tv.Value != nil || tv.IsNil() {
		return term{constant: types.ExprString(e)}
	}
	if name, args := code.Builtin(s.info, e); name == "len" || name == "cap" {
		if p := s.path(args[0]); p != nil {
			return term{path: p, measure: name}
		}
	}
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 0 {
		fn, operands := code.Callee(s.info, call), code.Operands(s.info, call)
		if len(operands) == 1 && hasPrefix(fn, "is") && s.path(operands[0]) != nil {
			return term{path: s.path(operands[0]), question: fn.Name()}
		}
	}
	return term{path: s.path(e)}
}

// assume returns copies of a state in which a test has some outcome. There are none if
// the state rules that out, and several if && or || can reach it in several ways.
func (w *walker) assume(st *state, test ast.Expr, outcome bool) []*state {
	switch e := ast.Unparen(test).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return w.assume(st, e.X, !outcome)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return w.assumeLogical(st, e, outcome)
		}
		// Two pointers to one value are equal.
		x, y := st.refs[w.path(e.X)], st.refs[w.path(e.Y)]
		if x.kind == itself && x == y && outcome != (e.Op == token.EQL) {
			return nil
		}
	}
	if fixed := w.info.Types[test].Value; fixed != nil && constant.BoolVal(fixed) != outcome {
		return nil
	}
	c, negated, ok := w.condition(test)
	if !ok {
		return []*state{st.clone()}
	}
	holds := outcome != negated
	if held, known := st.known[c]; known && held != holds {
		return nil
	}
	st = st.clone()
	// Remembering a condition that never comes again would only multiply the states.
	if w.occurrences[c] > 1 {
		st.known[c] = holds
	}
	return []*state{st}
}

func (w *walker) assumeLogical(st *state, e *ast.BinaryExpr, outcome bool) []*state {
	// The left side settles || by being true, and && by being false.
	settling := e.Op == token.LOR
	var states []*state
	if outcome == settling {
		states = w.assume(st, e.X, settling)
	}
	for _, unsettled := range w.assume(st, e.X, !settling) {
		states = append(states, w.assume(unsettled, e.Y, outcome)...)
	}
	return states
}
