package pools

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A viewFlow follows the views of one source through its function. Unlike a walker, it goes round
// each loop until nothing changes, since it is the next pass that overwrites a view.
type viewFlow struct {
	evaluator
	source   viewSource
	function inspector.Cursor
	body     *ast.BlockStmt
	loop     ast.Node // the innermost one around the source, or nil

	// copied has the paths that some branch replaces before a refill, as in
	// "if more { line = bytes.Clone(line) }". That branch is taken to be the one that matters.
	copied map[*path]bool

	st       viewState // at the node that is being applied
	bugs     []bug
	returned bool // the function's first result may be a view
}

// A viewState is where the views may be at one point of a function.
type viewState struct {
	held   map[*path]heldView
	away   leak // a view that another goroutine has
	filled bool // the source has run, so that there is something to overwrite
}

// A heldView is a path that leads to a view.
type heldView struct {
	ref       ref
	stale     bool      // a refill has come since
	collected token.Pos // where the view was added to a list or a map, if it was
	inElement bool      // it was put in an element that each view is put in
}

// followViews reports a function's stale views. It returns the parameters whose reader the
// function refills, and returns a view of.
func (s *survey) followViews(function inspector.Cursor, parameters []*types.Var) (refills operandSet) {
	_, body := code.Function(function)
	var graph *cfg.CFG
	for c := range function.Preorder((*ast.CallExpr)(nil)) {
		source := s.sourceAt(c, body)
		if in, _ := code.Function(c); source.reader == nil || in != function {
			continue
		}
		if graph == nil {
			graph = cfg.New(body, func(call *ast.CallExpr) bool { return !code.NeverReturns(s.info, call) })
		}
		f := &viewFlow{source: source, function: function, body: body, loop: loopAround(c), copied: map[*path]bool{}}
		f.evaluator = evaluator{survey: s, lookup: f.lookupHeld, override: f.refOfSpecial}
		// The first run finds what is copied, and the second takes that into account.
		f.run(graph)
		if len(f.copied) > 0 {
			f.bugs, f.returned = nil, false
			f.run(graph)
		}
		// One copy at the source mends them all, so the first stands for the rest.
		if len(f.bugs) > 0 {
			first := slices.MinFunc(f.bugs, func(a, b bug) int { return cmp.Compare(a.at, b.at) })
			s.reportf(staleView, first.at, "%s", first.message)
		}
		i := slices.Index(parameters, source.reader.root())
		if i >= 0 && f.returned && code.Contains(body, f.refills) {
			refills |= 1 << i
		}
	}
	return refills
}

// run applies each block again, until nothing more can reach it.
func (f *viewFlow) run(graph *cfg.CFG) {
	// The graph has the communication of each case before the select, and not in its branch.
	early := map[ast.Node]bool{}
	for _, block := range graph.Blocks {
		if clause, ok := block.Stmt.(*ast.CommClause); ok {
			early[clause.Comm] = true
		}
	}
	entries := map[*cfg.Block]*viewState{graph.Blocks[0]: {held: map[*path]heldView{}}}
	for queue := []*cfg.Block{graph.Blocks[0]}; len(queue) > 0; queue = queue[1:] {
		block := queue[0]
		f.st = *entries[block]
		f.st.held = maps.Clone(f.st.held)
		f.enter(block)
		var ifTrue ast.Expr
		for i, node := range block.Nodes {
			// When "!found && s.Scan()" ends a loop, that is taken to be before the Scan.
			if both, ok := node.(*ast.BinaryExpr); ok && both.Op == token.LAND && i == len(block.Nodes)-1 {
				node, ifTrue = both.X, both.Y
			}
			if !early[node] {
				f.apply(node)
			}
		}
		// The first successor is the one for true.
		for i, next := range slices.Backward(block.Succs) {
			if i == 0 && ifTrue != nil {
				f.apply(ifTrue)
			}
			isNew := entries[next] == nil
			if isNew {
				entries[next] = &viewState{held: map[*path]heldView{}}
			}
			if entries[next].absorb(f.st) || isNew {
				queue = append(queue, next)
			}
		}
	}
}

// absorb adds another state to this one, and reports whether that changed it.
func (st *viewState) absorb(other viewState) (changed bool) {
	for p, h := range other.held {
		old, had := st.held[p]
		if had {
			h = heldView{old.ref, old.stale || h.stale, max(old.collected, h.collected), old.inElement && h.inElement}
		}
		st.held[p], changed = h, changed || h != old
	}
	if other.away.at > st.away.at {
		st.away, changed = other.away, true
	}
	if other.filled && !st.filled {
		st.filled, changed = true, true
	}
	return changed
}

func (f *viewFlow) enter(block *cfg.Block) {
	switch block.Kind {
	case cfg.KindSelectCaseBody:
		if comm := block.Stmt.(*ast.CommClause).Comm; comm != nil {
			f.apply(comm)
		}
	case cfg.KindRangeBody:
		loop := block.Stmt.(*ast.RangeStmt)
		f.assign(loop.Key, nil, ref{})
		f.assign(loop.Value, nil, f.elementOf(loop.X))
	}
}

func (f *viewFlow) view() ref {
	return ref{value: valueID{expr: f.source.call}, kind: view, partial: true}
}

func (f *viewFlow) refills(call *ast.CallExpr) bool {
	// A buffer that is reset outside the loop may never be written again.
	inReach := !f.source.inLoop || f.loop.Pos() <= call.Pos() && call.End() <= f.loop.End()
	return inReach && f.isRefill(call, f.source)
}

// isOwn reports whether a path ends with the function's call, unless it is returned.
func (f *viewFlow) isOwn(p *path) bool {
	return code.Declares(f.body, p.root()) || p.root().Kind() == types.ResultVar
}

func (f *viewFlow) lookupHeld(p *path, _ ast.Expr) ref {
	if f.source.isBuffer && f.st.filled && p == f.source.reader {
		return f.view()
	}
	if h, ok := f.st.held[p]; ok {
		return h.ref
	}
	for field := range f.st.held {
		if field.startsWith(p) && f.isOwn(p) {
			return f.view().as(holder)
		}
	}
	return ref{}
}

// refOfSpecial answers for the source itself, and for the elements of a list of views.
func (f *viewFlow) refOfSpecial(e ast.Expr) (r ref, answered bool) {
	if f.source.viewTypes != nil && f.st.filled && f.hasViewType(e) {
		return f.view(), true
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		if e == f.source.call && f.source.viewTypes == nil && !f.source.isBuffer {
			return f.view(), true
		}
		// What is made from a reader of the view has most likely copied its bytes by now.
		isReader := func(arg ast.Expr) bool { return f.locate(arg).kind == holder && isStream(f.info.TypeOf(arg)) }
		return ref{}, code.Callee(f.info, e) != nil && slices.ContainsFunc(e.Args, isReader)
	case *ast.SliceExpr:
		return ref{}, e.High != nil && code.IsZero(f.info, e.High)
	case *ast.IndexExpr:
		r = f.elementOf(e.X)
	}
	return r, r.kind != none
}

// hasViewType is false of a variable that is assigned to, since that may be given a copy.
func (f *viewFlow) hasViewType(e ast.Expr) bool {
	t := f.info.TypeOf(e)
	if t == nil || code.Is[*types.Pointer](t) || !slices.Contains(f.source.viewTypes, code.Name(t)) {
		return false
	}
	switch e.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		return !code.Contains(f.body, func(set *ast.AssignStmt) bool {
			guard, _ := set.Rhs[0].(*ast.TypeAssertExpr)
			isTypeSwitch := guard != nil && guard.Type == nil
			return !isTypeSwitch && code.Same(set.Lhs[0], e)
		})
	case *ast.StarExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

// elementOf returns the ref of an element of a list of slices, such as bytes.Fields gives.
func (f *viewFlow) elementOf(list ast.Expr) ref {
	t, ok := f.info.TypeOf(list).Underlying().(*types.Slice)
	if !ok || !code.Is[*types.Slice](t.Elem()) || f.locate(list).kind == none {
		return ref{}
	}
	return f.view()
}
