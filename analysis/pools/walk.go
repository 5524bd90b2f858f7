package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A walker takes every route through one function that gets or puts.
type walker struct {
	*survey
	function   inspector.Cursor
	body       *ast.BlockStmt
	signature  *types.Signature
	parameters []*types.Var // none for a closure, which has no summary

	// These are read off the function's text before the walk.
	isPut        map[*path]bool      // it is Put somewhere, wherever it came from
	setByClosure map[*path]bool      // it can change at any call, so it is not followed
	occurrences  map[condition]int   // how often it is tested or set
	early        map[ast.Node]bool   // the graph has it before the branch that it belongs to
	lastUse      map[*path]token.Pos // after which nothing can ask about it

	// The walk fills these in.
	sum          *summary
	returned     operandSet // parameters that may be given back, as by a function that grows a buffer
	reported     map[lateUse]bool
	returnsReset bool // some route returns a pooled value that is not stale
}

// A lateUse is the use of a path after one Put.
type lateUse struct {
	put  token.Pos
	path *path
}

// mostStates bounds the work for one function. Routes beyond it are not taken.
const mostStates = 4000

// walk reports a function's bugs, and adds what it gets and puts to sum. fn is nil for a closure.
func (s *survey) walk(function inspector.Cursor, fn *types.Func, sum *summary) {
	_, body := code.Function(function)
	usesPool := code.Contains(body, func(call *ast.CallExpr) bool {
		callee := s.summaryOfCall(call)
		return callee.Gets || callee.Puts != 0
	})
	if !usesPool {
		return
	}
	w := &walker{survey: s, function: function, body: body, sum: sum, reported: map[lateUse]bool{}}
	if fn != nil {
		w.signature, w.parameters = fn.Signature(), code.Parameters(fn)
	} else {
		w.signature = s.info.TypeOf(function.Node().(ast.Expr)).(*types.Signature)
	}
	w.prepare()
	w.takeRoutes(s.graphOf(body))
	sum.Stale = sum.Gets && !w.returnsReset
	sum.Puts &^= w.returned
}

func (s *survey) graphOf(body *ast.BlockStmt) *cfg.CFG {
	return cfg.New(body, func(call *ast.CallExpr) bool { return !code.NeverReturns(s.info, call) })
}

func (w *walker) firstState() *state {
	st := newState()
	mayBePut := w.variablesThatMayBePut()
	for _, parameter := range w.parameters {
		if p := w.varPath(parameter); mayBePut[parameter] && canRefer(parameter.Type()) && !w.setByClosure[p] {
			st.refs[p] = st.begin(valueID{parameter: parameter}, value{})
		}
	}
	return st
}

// takeRoutes walks each block once for each state that reaches it. It goes breadth first,
// so that the short routes have been taken if it has to stop.
func (w *walker) takeRoutes(graph *cfg.CFG) {
	type step struct {
		block *cfg.Block
		state *state
	}
	type visit struct {
		block       *cfg.Block
		fingerprint uint64
	}
	seen := map[visit]bool{}
	queue := []step{{graph.Blocks[0], w.firstState()}}
	for len(queue) > 0 {
		if len(seen) == mostStates {
			w.cutShort = append(w.cutShort, w.function.Node().Pos())
			return
		}
		block, st := queue[0].block, queue[0].state
		queue = queue[1:]
		w.dropDeadConditions(st, block)
		this := visit{block, st.fingerprint()}
		if seen[this] {
			continue
		}
		seen[this] = true

		w.enter(st, block)
		for _, node := range block.Nodes {
			if !w.early[node] {
				w.execute(st, node)
			}
		}
		test := w.testOf(block)
		for i, next := range block.Succs {
			if test == nil {
				queue = append(queue, step{next, st.clone()})
				continue
			}
			// The first successor is the one for true.
			for _, assumed := range w.assume(st, test, i == 0) {
				queue = append(queue, step{next, assumed})
			}
		}
	}
}

// dropDeadConditions forgets the conditions that nothing from a block on can ask about. States
// that differed only in those become one.
func (w *walker) dropDeadConditions(st *state, block *cfg.Block) {
	if len(block.Nodes) == 0 {
		return
	}
	isDead := func(p *path) bool { return p != nil && w.lastUse[p] < block.Nodes[0].Pos() }
	maps.DeleteFunc(st.known, func(c condition, _ bool) bool { return isDead(c.x.path) || isDead(c.y.path) })
}

// testOf returns the boolean that chooses between a block's two successors, or nil.
func (w *walker) testOf(block *cfg.Block) ast.Expr {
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

// enter does what happens at the start of a block, and is not among its nodes.
func (w *walker) enter(st *state, block *cfg.Block) {
	switch block.Kind {
	case cfg.KindSelectCaseBody:
		w.execute(st, block.Stmt.(*ast.CommClause).Comm)
	case cfg.KindRangeLoop:
		if code.Is[*types.Chan](w.info.TypeOf(block.Stmt.(*ast.RangeStmt).X)) {
			st.wait()
		}
	case cfg.KindRangeBody:
		loop := block.Stmt.(*ast.RangeStmt)
		st.forget(w.path(loop.Key))
		st.forget(w.path(loop.Value))
		w.forgetDeclared(st, loop)
	case cfg.KindForBody:
		w.forgetDeclared(st, block.Stmt.(*ast.ForStmt).Body)
	}
}

// forgetDeclared forgets the variables of a loop, since each pass has its own.
func (w *walker) forgetDeclared(st *state, loop ast.Node) {
	for node := range ast.Preorder(loop) {
		if id, ok := node.(*ast.Ident); ok {
			if v := code.Var(w.info, id); v != nil && code.Declares(loop, v) {
				st.forget(w.varPath(v))
			}
		}
	}
}

// in returns the evaluator for a state. A path that is Put somewhere begins a value when it
// is first seen, so that its Put can be followed without its Get.
func (w *walker) in(st *state) evaluator {
	lookup := func(p *path, e ast.Expr) ref {
		if _, seen := st.refs[p]; !seen && w.isPut[p] && !w.setByClosure[p] {
			st.refs[p] = st.begin(valueID{expr: e}, value{})
		}
		return st.refs[p]
	}
	borrows := func(e ast.Expr) bool { return st.values[st.refs[w.path(e)].value].borrows }
	inBorrower := func(e ast.Expr) (ref, bool) {
		if call, ok := e.(*ast.CallExpr); ok {
			sum := w.summaryOfCall(call)
			return ref{}, slices.ContainsFunc((sum.Views&^sum.Whole).of(w.info, call), borrows)
		}
		field, ok := e.(*ast.SelectorExpr)
		return ref{}, ok && borrows(field.X)
	}
	return evaluator{survey: w.survey, lookup: lookup, followsGets: true, override: inBorrower}
}
