package pools

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A walker takes every path through one function that gets or puts.
type walker struct {
	*survey
	function  inspector.Cursor
	body      *ast.BlockStmt
	signature *types.Signature

	putPaths   map[string]bool // those that are Put somewhere, wherever they came from
	shared     map[string]bool // those that a closure sets, and that can't be followed
	conditions map[string]int  // how often each is tested or set
	postponed  map[ast.Node]bool

	parameters []*types.Var
	sum        *summary
	returned   uint64 // parameters that it may give back, as one that grows a buffer does
	fresh      bool   // some value that it returns is from a pool, and reset
}

// A function with more states than this is walked only in part.
const mostStates = 4000

func (s *survey) walk(function inspector.Cursor, fn *types.Func, sum *summary) {
	_, body := code.Function(function)
	if !code.Contains(body, func(call *ast.CallExpr) bool { sum := s.summaryOfCall(call); return sum.Gets || sum.Puts != 0 }) {
		return
	}
	w := &walker{survey: s, function: function, body: body, sum: sum}
	if fn != nil {
		w.signature, w.parameters = fn.Signature(), code.Parameters(fn)
	} else {
		w.signature = s.info.TypeOf(function.Node().(ast.Expr)).(*types.Signature)
	}
	w.prepare()

	first := &state{refs: map[string]ref{}, values: map[valueID]value{}, known: map[string]bool{}}
	for _, parameter := range w.parameters {
		if refers(parameter.Type()) && !w.shared[varPath(parameter)] {
			first.refs[varPath(parameter)] = first.begin(valueID(parameter.Pos()), value{})
		}
	}
	type step struct {
		block *cfg.Block
		state *state
	}
	graph := cfg.New(body, func(call *ast.CallExpr) bool { return !code.NeverReturns(s.info, call) })
	seen := map[string]bool{}
	for queue := []step{{graph.Blocks[0], first}}; len(queue) > 0 && len(seen) < mostStates; queue = queue[1:] {
		block, st := queue[0].block, queue[0].state
		key := fmt.Sprint(block.Index, st)
		if seen[key] {
			continue
		}
		seen[key] = true
		w.enter(st, block)
		for _, node := range block.Nodes {
			if !w.postponed[node] {
				w.execute(st, node)
			}
		}
		for i, next := range block.Succs {
			states := []*state{st.clone()}
			if condition := w.conditionOf(block); condition != nil {
				states = w.assume(st, condition, i == 0)
			}
			for _, st := range states {
				queue = append(queue, step{next, st})
			}
		}
	}
	sum.Stale, sum.Puts = sum.Gets && !w.fresh, sum.Puts&^w.returned
}

func (w *walker) prepare() {
	w.putPaths, w.shared, w.conditions, w.postponed = map[string]bool{}, map[string]bool{}, map[string]int{}, map[ast.Node]bool{}
	for c := range w.function.Preorder() {
		fn, _ := code.Function(c)
		for target := range code.Initialisers(c.Node()) {
			path := w.path(target)
			w.conditions[path]++
			w.conditions[isNil(path)]++
			if v := code.Var(w.info, target); v != nil && fn != w.function && v.Pos() < fn.Node().Pos() && !isDeferred(fn) {
				w.shared[path] = true
			}
		}
		switch node := c.Node().(type) {
		case *ast.CallExpr:
			for _, operand := range w.putOperands(node) {
				w.putPaths[w.path(operand)] = true
			}
		case *ast.CommClause:
			w.postponed[node.Comm] = true
			for target := range code.Initialisers(node.Comm) {
				w.postponed[target] = true
			}
		case *ast.RangeStmt:
			w.postponed[node.Key], w.postponed[node.Value] = true, true
		}
		if e, ok := c.Node().(ast.Expr); ok && types.Identical(types.Default(w.info.TypeOf(e)), types.Typ[types.Bool]) {
			name, _ := w.condition(e)
			w.conditions[name]++
		}
	}
}

func isDeferred(closure inspector.Cursor) bool {
	_, ok := closure.Parent().Parent().Node().(*ast.DeferStmt)
	return ok
}

// putOperands returns what a call puts, without the & or the [:0] around it.
func (s *survey) putOperands(call *ast.CallExpr) (put []ast.Expr) {
	puts := s.summaryOfCall(call).Puts
	for i, operand := range code.Operands(s.info, call) {
		if puts>>i&1 == 0 {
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
		if t := s.info.TypeOf(operand); refers(t) && !isString(t) && (!code.Is[*types.Struct](t) || code.Name(t) == ourPool+".Loan") {
			put = append(put, operand)
		}
	}
	return put
}

// conditionOf returns what chooses between a block's two successors, if that is a condition.
func (w *walker) conditionOf(block *cfg.Block) ast.Expr {
	if len(block.Succs) != 2 || len(block.Nodes) == 0 {
		return nil
	}
	last, _ := block.Nodes[len(block.Nodes)-1].(ast.Expr)
	switch stmt := block.Succs[0].Stmt.(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return last
	case *ast.CaseClause:
		clause, _ := w.function.FindNode(stmt)
		if in, ok := clause.Parent().Parent().Node().(*ast.SwitchStmt); ok && in.Tag == nil {
			return last
		}
	}
	return nil
}

// enter does what the graph leaves out, or puts too early.
func (w *walker) enter(st *state, block *cfg.Block) {
	var from, to token.Pos
	switch block.Kind {
	case cfg.KindSelectCaseBody:
		w.execute(st, block.Stmt.(*ast.CommClause).Comm)
		return
	case cfg.KindRangeBody:
		loop := block.Stmt.(*ast.RangeStmt)
		from, to = loop.Pos(), loop.End()
		st.forget(w.path(loop.Key))
		st.forget(w.path(loop.Value))
	case cfg.KindForBody:
		from, to = block.Stmt.(*ast.ForStmt).Body.Pos(), block.Stmt.End()
	default:
		return
	}
	// Each pass has variables of its own.
	for node := range ast.Preorder(block.Stmt) {
		if id, ok := node.(*ast.Ident); ok {
			if v := code.Var(w.info, id); v != nil && from <= v.Pos() && v.Pos() < to {
				st.forget(varPath(v))
			}
		}
	}
}

// evaluator starts a value at a Get, and at the first sight of a path that is Put.
func (w *walker) evaluator(st *state) evaluator {
	return evaluator{w.survey, func(path string, e ast.Expr) ref {
		if path == "" {
			return ref{value: valueID(e.End()), kind: itself}
		}
		if _, ok := st.refs[path]; !ok && w.putPaths[path] && !w.shared[path] {
			st.refs[path] = st.begin(valueID(e.End()-1), value{})
		}
		return st.refs[path]
	}}
}

// always reports whether a Put in some function happens on every call, but for a
// value that is nil or of the wrong size.
func (w *walker) always(function inspector.Cursor, at token.Pos) bool {
	for c := range function.Preorder((*ast.CallExpr)(nil), (*ast.ReturnStmt)(nil)) {
		_, returns := c.Node().(*ast.ReturnStmt)
		if in, _ := code.Function(c); in != function || c.Node().Pos() > at || !returns && c.Node().Pos() != at {
			continue
		}
		for around := range c.Enclosing((*ast.IfStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil), (*ast.FuncLit)(nil)) {
			if around == function {
				break
			}
			tested := around.Parent().Parent().Node()
			if test, ok := around.Node().(*ast.IfStmt); ok {
				tested = test.Cond
			}
			if !w.testsSize(tested, function.Node(), true) {
				return false
			}
		}
	}
	return true
}

// testsSize reports whether a node looks at a length or a capacity, itself or through
// a variable of some function. It may also accept a comparison with nil.
func (s *survey) testsSize(node, function ast.Node, orNil bool) bool {
	measures := func(call *ast.CallExpr) bool {
		name := types.ExprString(call.Fun)
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			name = method.Sel.Name
		}
		return slices.Contains([]string{"len", "cap", "Len", "Cap", "Size"}, name)
	}
	return code.Contains(node, measures) ||
		orNil && code.Contains(node, func(e *ast.BinaryExpr) bool {
			return s.info.Types[e.Y].IsNil() && refers(s.info.TypeOf(e.X)) && code.Field(s.info, e.X) == nil
		}) ||
		code.Contains(function, func(set *ast.AssignStmt) bool {
			return code.Contains(set, measures) && !refers(s.info.TypeOf(set.Lhs[0])) && code.Mentions(s.info, node, code.Var(s.info, set.Lhs[0]))
		})
}
