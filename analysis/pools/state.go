package pools

import (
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

// A state is what is known at one point of one path through a function.
type state struct {
	refs     map[string]ref // by path
	values   map[valueID]value
	known    map[string]bool // conditions, so that paths which contradict themselves are not taken
	deferred []put
}

type value struct {
	pool     string
	got      bool // in this function
	stale    bool // it may hold the last owner's data
	reset    bool // or may have been, since it was last appended to
	emptied  bool // by [:0]
	appended token.Pos
	put      token.Pos
	leak     leak
}

// A leak is a ref that has gone where the function can't follow it.
type leak struct {
	at    token.Pos
	how   string
	what  string
	into  string // for a store, which a later one undoes
	whole bool   // the value itself, and not a view
}

// A put is one call's. A deferred closure has a path, to look up when it runs.
type put struct {
	at     token.Pos
	what   string
	ref    ref
	path   string
	pool   string
	resets bool
}

func (st *state) clone() *state {
	return &state{maps.Clone(st.refs), maps.Clone(st.values), maps.Clone(st.known), slices.Clone(st.deferred)}
}

func (st *state) String() string { return fmt.Sprint(st.refs, st.values, st.known, st.deferred) }

func (st *state) change(r ref, change func(*value)) {
	if v, ok := st.values[r.value]; ok && r.kind != none {
		change(&v)
		st.values[r.value] = v
	}
}

func (st *state) endLeaks(ended func(leak) bool) {
	for id, v := range st.values {
		if ended(v.leak) {
			v.leak = leak{}
			st.values[id] = v
		}
	}
}

// begin starts a value anew, as on each pass of a loop.
func (st *state) begin(id valueID, v value) ref {
	maps.DeleteFunc(st.refs, func(_ string, r ref) bool { return r.value == id })
	st.deferred = slices.DeleteFunc(st.deferred, func(p put) bool { return p.ref.value == id })
	st.values[id] = v
	return ref{value: id, kind: itself}
}

// forget drops what is known of a path, and of all that go through it.
func (st *state) forget(path string) {
	if path != "" {
		maps.DeleteFunc(st.refs, func(other string, _ ref) bool { return strings.HasPrefix(other, path) })
		maps.DeleteFunc(st.known, func(condition string, _ bool) bool { return strings.Contains(condition, path) })
	}
}

// condition returns the name under which a simple condition is known, if it has one.
func (s *survey) condition(e ast.Expr) (name string, negated bool) {
	comparison, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		return s.path(e), false
	}
	operand := func(e ast.Expr) string {
		if tv := s.info.Types[e]; tv.Value != nil || tv.IsNil() {
			return types.ExprString(e)
		}
		if name, args := code.Builtin(s.info, e); name == "len" || name == "cap" {
			e = args[0]
			if path := s.path(e); path != "" {
				return name + path
			}
		}
		return s.path(e)
	}
	x, y, op := operand(comparison.X), operand(comparison.Y), comparison.Op
	if opposite, ok := map[token.Token]token.Token{token.NEQ: token.EQL, token.GEQ: token.LSS, token.LEQ: token.GTR}[op]; ok {
		op, negated = opposite, true
	}
	if x == "" || y == "" {
		return "", false
	}
	return x + op.String() + y, negated
}

func isNil(path string) string { return path + "==nil" }

// assume returns the states in which a condition is as given.
func (w *walker) assume(st *state, e ast.Expr, holds bool) []*state {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return w.assume(st, e.X, !holds)
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			break
		}
		var states []*state
		decisive := e.Op == token.LOR
		if holds == decisive {
			states = w.assume(st, e.X, decisive)
		}
		for _, undecided := range w.assume(st, e.X, !decisive) {
			states = append(states, w.assume(undecided, e.Y, holds)...)
		}
		return states
	}
	if value := w.info.Types[e].Value; value != nil && constant.BoolVal(value) != holds {
		return nil
	}
	name, negated := w.condition(e)
	if known, ok := st.known[name]; ok && known != (holds != negated) {
		return nil
	}
	if st = st.clone(); w.conditions[name] > 1 && name != "" {
		st.known[name] = holds != negated
	}
	return []*state{st}
}
