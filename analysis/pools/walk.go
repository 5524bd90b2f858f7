package pools

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A walker reads one function that gets or puts, from the top.
type walker struct {
	*survey
	function   inspector.Cursor
	body       *ast.BlockStmt
	signature  *types.Signature
	parameters []*types.Var // none for a closure, which has no summary

	// These are read off the function's text before the walk.
	isPut        map[*path]bool // it is Put somewhere, wherever it came from
	setByClosure map[*path]bool // it can change at any call, so it is not followed
	tidiesAtExit bool           // a deferred call may part a value from its array, or replace a result

	// The walk fills these in.
	sum          *summary
	jumps        []*state // at each break and continue so far
	returnsReset bool     // some return gives a pooled value that is not stale
}

// walk reports a function's bugs, and adds what it gets and puts to sum. fn is nil for a closure.
func (s *survey) walk(function inspector.Cursor, fn *types.Func, sum *summary) {
	_, body := code.Function(function)
	usesPool := code.Contains(body, func(call *ast.CallExpr) bool {
		callee := s.summaryOfCall(call)
		return callee.Gets || callee.Puts != 0
	})
	if !usesPool || code.Contains(body, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO }) {
		return
	}
	w := &walker{survey: s, function: function, body: body, sum: sum}
	if fn != nil {
		w.signature, w.parameters = fn.Signature(), code.Parameters(fn)
	} else {
		w.signature = s.info.TypeOf(function.Node().(ast.Expr)).(*types.Signature)
	}
	w.prepare()
	st := &state{refs: map[*path]ref{}, values: map[valueID]value{}}
	for _, parameter := range w.parameters {
		putsAlias := func(set *ast.AssignStmt) bool {
			return w.isPut[w.path(set.Lhs[0])] && code.Mentions(s.info, set.Rhs[0], parameter)
		}
		if p := w.varPath(parameter); (w.isPut[p] || code.Contains(body, putsAlias)) && !w.setByClosure[p] {
			st.refs[p] = st.begin(valueID{parameter: parameter}, value{})
		}
	}
	if w.block(st, body.List) && w.signature.Results().Len() == 0 {
		w.exit(st, &ast.ReturnStmt{})
	}
	sum.Stale = sum.Gets && !w.returnsReset
}

func (w *walker) prepare() {
	w.isPut, w.setByClosure = map[*path]bool{}, map[*path]bool{}
	for c := range w.function.Preorder() {
		in, _ := code.Function(c)
		_, isDeferred := in.Parent().Parent().Node().(*ast.DeferStmt)
		for target, source := range code.Assignments(c.Node()) {
			if root := code.Root(w.info, target); in == w.function || root == nil || code.Declares(in.Node(), root) {
				continue
			}
			if _, isCut := source.(*ast.SliceExpr); !isDeferred {
				w.setByClosure[w.path(target)] = true
			} else if !isCut && canRefer(w.info.TypeOf(target)) {
				w.tidiesAtExit = true
			}
		}
		if call, ok := c.Node().(*ast.CallExpr); ok {
			for _, operand := range w.putOperands(call) {
				w.isPut[w.path(operand)] = true
			}
			_, isDefer := c.Parent().Node().(*ast.DeferStmt)
			w.tidiesAtExit = w.tidiesAtExit || (isDefer || isDeferred) && w.summaryOfCall(call).Detaches != 0
		}
	}
}

// block applies some statements to a state, and reports whether the code after them is reached.
func (w *walker) block(st *state, list []ast.Stmt) (goesOn bool) {
	for _, stmt := range list {
		if !w.statement(st, stmt) {
			return false
		}
	}
	return true
}

func (w *walker) statement(st *state, stmt ast.Stmt) (goesOn bool) {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		return w.block(st, stmt.List)
	case *ast.LabeledStmt:
		return w.statement(st, stmt.Stmt)
	case *ast.CaseClause:
		return w.block(st, stmt.Body)
	case *ast.CommClause:
		w.execute(st, stmt.Comm)
		return w.block(st, stmt.Body)
	case *ast.BranchStmt:
		w.jumps = append(w.jumps, st)
		return false
	case *ast.ReturnStmt:
		w.exit(st, stmt)
		return false
	case *ast.IfStmt:
		w.choose(st, stmt.Init, stmt.Cond, stmt.Body, stmt.Else)
	case *ast.SwitchStmt:
		w.choose(st, stmt.Init, stmt.Tag, stmt.Body.List...)
	case *ast.TypeSwitchStmt:
		w.choose(st, stmt.Init, stmt.Assign, stmt.Body.List...)
	case *ast.SelectStmt:
		w.choose(st, nil, nil, stmt.Body.List...)
	case *ast.ForStmt:
		w.execute(st, stmt.Init)
		w.repeat(st, stmt, stmt.Body)
	case *ast.RangeStmt:
		w.run(st, stmt.X)
		w.repeat(st, stmt, stmt.Body)
	case *ast.ExprStmt:
		w.run(st, stmt.X)
		call, isCall := stmt.X.(*ast.CallExpr)
		return !isCall || !code.NeverReturns(w.info, call)
	default:
		w.execute(st, stmt)
	}
	return true
}

// choose walks each branch from the same state, and then joins their ends to that.
func (w *walker) choose(st *state, init ast.Stmt, test ast.Node, branches ...ast.Stmt) {
	w.execute(st, init)
	st.forgetUnsure()
	w.run(st, test)
	earlier := len(w.jumps)
	var ends []*state
	for _, branch := range branches {
		if end := st.clone(); branch != nil && w.statement(end, branch) {
			ends = append(ends, end)
		}
	}
	for _, end := range ends {
		st.join(end)
		st.notePuts(end)
	}
	for _, end := range w.jumps[earlier:] {
		st.join(end)
	}
}

// repeat walks a loop's body once. Nothing is known there of what any pass sets.
func (w *walker) repeat(st *state, loop ast.Stmt, body *ast.BlockStmt) {
	st.forgetUnsure()
	for node := range ast.Preorder(loop) {
		if each, ok := node.(*ast.RangeStmt); ok {
			st.forget(w.path(each.Key))
			st.forget(w.path(each.Value))
		}
		for target, source := range code.Assignments(node) {
			// A slice that is only appended to is the same value on each pass.
			if name, args := code.Builtin(w.info, source); name != "append" || !code.Same(args[0], target) {
				st.forget(w.path(target))
			}
		}
	}
	earlier, end := len(w.jumps), st.clone()
	if w.block(end, body.List) {
		w.checkNextPass(st, end)
		st.join(end)
	}
	for _, jump := range w.jumps[earlier:] {
		st.join(jump)
	}
}

// in returns the evaluator for a state. A path that is Put somewhere begins a value when it
// is first seen, so that its Put can be followed without its Get.
func (w *walker) in(st *state) evaluator {
	lookup := func(p *path, e ast.Expr) ref {
		if _, seen := st.refs[p]; !seen && w.isPut[p] && !w.setByClosure[p] && code.IsLocal(p.root()) {
			st.refs[p] = st.begin(valueID{expr: e}, value{})
		}
		return st.refs[p]
	}
	ofGet := func(e ast.Expr) (ref, bool) {
		_, isGet := st.values[valueID{expr: e}]
		return ref{value: valueID{expr: e}, kind: itself}, isGet && w.path(e) == nil
	}
	return evaluator{survey: w.survey, lookup: lookup, override: ofGet}
}
