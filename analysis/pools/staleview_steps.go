package pools

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// apply applies one node of the graph, a statement or a test, to the state.
func (f *viewFlow) apply(node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
		for _, source := range code.Assignments(node) {
			f.evaluate(source)
		}
		refs := f.refsOfSources(node)
		for target, source := range code.Assignments(node) {
			f.assign(target, source, refs[0])
			refs = refs[1:]
		}
	case *ast.SendStmt:
		f.evaluate(node.Value)
		f.handOn(f.refOf(node.Value), leak{at: node.Pos(), how: "sent on a channel"})
	case *ast.GoStmt:
		f.handOn(f.startedWith(node.Call), leak{at: node.Pos(), how: "given to a goroutine"})
	case *ast.ReturnStmt:
		f.evaluate(node)
		f.exit(node)
	case *ast.DeferStmt:
		// The call doesn't run here.
	default:
		// A bare name that is no test is a variable of a range or a select, which is set and not read.
		if _, isName := node.(*ast.Ident); !isName || f.isRanged(node) {
			f.evaluate(node)
		}
	}
}

func (f *viewFlow) isRanged(node ast.Node) bool {
	return code.Contains(f.body, func(loop *ast.RangeStmt) bool { return loop.X == node })
}

// evaluate checks the uses in a node and applies its calls, in the order in which they run.
func (f *viewFlow) evaluate(node ast.Node) {
	if node == nil {
		return
	}
	e, _ := node.(ast.Expr)
	if p := f.path(e); p != nil {
		f.checkUse(p, e.Pos())
		return
	}
	if f.readsNoBytes(node) {
		return
	}
	for _, child := range children(node) {
		f.evaluate(child)
	}
	if call, ok := node.(*ast.CallExpr); ok {
		f.call(call)
	}
	if f.waits(e) {
		f.st.away = leak{}
	}
}

// readsNoBytes matches a closure, which doesn't run here, and what looks only at a slice's header.
func (f *viewFlow) readsNoBytes(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncLit:
		return true
	case *ast.BinaryExpr:
		return f.info.Types[node.Y].IsNil() && f.path(node.X) != nil
	case *ast.SliceExpr:
		return node.High != nil && code.IsZero(f.info, node.High)
	case *ast.CallExpr:
		name, args := code.Builtin(f.info, node)
		if name == "clear" || name == "delete" {
			f.forget(f.path(args[0]))
			return true
		}
		return (name == "len" || name == "cap") && f.path(args[0]) != nil
	}
	return false
}

func (f *viewFlow) call(call *ast.CallExpr) {
	f.st.filled = f.st.filled || call == f.source.call
	if f.refills(call) {
		f.reportAway()
		for p, h := range f.st.held {
			h.stale = true
			f.st.held[p] = h
			// A row whose elements were set in place is taken to be set again before it is used.
			if h.inElement {
				delete(f.st.held, p)
			}
		}
		return
	}
	operands := code.Operands(f.info, call)
	if builtin, _ := code.Builtin(f.info, call); builtin != "" || len(operands) == 0 {
		return
	}
	if code.CalleeName(f.info, call) == "Go" { // of sync.WaitGroup, errgroup.Group and their like
		f.handOn(f.anyOf(call.Args), leak{at: call.Pos(), how: "given to a goroutine"})
	}
	// A function that is given a struct may consume the views in it, or give it a new buffer.
	for _, operand := range operands {
		given := f.path(code.WithoutAddress(operand))
		if given == nil {
			continue
		}
		if f.source.inLoop && given != f.source.reader && f.source.reader.startsWith(given) {
			f.forget(given)
		}
		maps.DeleteFunc(f.st.held, func(p *path, h heldView) bool {
			return p != given && p.startsWith(given) && (!h.stale || !h.collected.IsValid())
		})
	}
}

func (f *viewFlow) handOn(r ref, l leak) {
	if r.kind != none {
		f.st.away = l
	}
}

// forget drops the views in a path. If that gets another reader, nothing overwrites the old one's.
func (f *viewFlow) forget(p *path) {
	if f.source.reader.startsWith(p) {
		f.st = viewState{held: map[*path]heldView{}}
	}
	maps.DeleteFunc(f.st.held, func(other *path, _ heldView) bool { return other.startsWith(p) })
}

// assign sets one target to a source, whose ref is r.
func (f *viewFlow) assign(target, source ast.Expr, r ref) {
	p, isElement := f.storedIn(target)
	if p == nil {
		return
	}
	old, had := f.st.held[p]
	replaces := r.kind == none && source != nil && code.Mentions(f.info, source, p.root())
	switch {
	case f.adds(target, source) || isElement && r.kind != none && f.isNewElement(target):
		f.st.held[p] = heldView{ref: f.view().as(holder), stale: old.stale, collected: target.Pos()}
	case isElement && r.kind != none:
		f.st.held[p] = heldView{ref: r.as(holder), inElement: true}
	case isElement && !replaces:
		// The other elements are as they were.
	case r.kind == none:
		if had && !old.stale && old.ref.kind == view && source != nil && !f.info.Types[source].IsNil() {
			f.copied[p] = true
		}
		f.forget(p)
		// After m.data = bytes.Clone(m.data), the view that m was made around is taken to be gone.
		if replaces {
			delete(f.st.held, p.parent)
		}
	case had && old.collected.IsValid() && source != nil && code.Mentions(f.info, source, p.root()):
		// The list is cut, or is appended to, and still has its views.
	default:
		f.forget(p)
		if !f.copied[p] && p != f.source.reader {
			f.st.held[p] = heldView{ref: r}
		}
	}
}

// adds reports whether an assignment adds a view to a list or a map, or a whole list of views.
func (f *viewFlow) adds(target, source ast.Expr) bool {
	name, args := code.Builtin(f.info, source)
	if name == "append" && ast.Unparen(source).(*ast.CallExpr).Ellipsis.IsValid() {
		return code.Same(args[0], target) && f.elementOf(args[1]).kind != none
	}
	return f.collected(target, source).kind != none
}

// storedIn returns the path that a target is, or is an element of.
func (f *viewFlow) storedIn(target ast.Expr) (p *path, isElement bool) {
	if p := f.path(target); p != nil {
		return p, false
	}
	switch target := ast.Unparen(target).(type) {
	case *ast.StarExpr:
		return f.storedIn(target.X)
	case *ast.SelectorExpr:
		p, _ = f.storedIn(target.X)
	case *ast.IndexExpr:
		p, _ = f.storedIn(target.X)
	}
	return p, true
}

// isNewElement reports whether each view goes to an element of its own. An index that an inner
// loop counts, such as of a column, starts again for each view.
func (f *viewFlow) isNewElement(target ast.Expr) bool {
	c, _ := f.function.FindNode(target)
	varies := code.Contains(target, func(e *ast.IndexExpr) bool { return f.info.Types[e.Index].Value == nil })
	return varies && f.loop != nil && loopAround(c) == f.loop
}

func (f *viewFlow) checkUse(p *path, at token.Pos) {
	switch h := f.st.held[p]; {
	case !h.stale:
	case h.collected.IsValid():
		f.note(h.collected, "is kept in %s, and the buffer is then overwritten: copy it first", p)
	case !f.source.inLoop:
		f.note(at, "is used through %s after the buffer is overwritten: copy it first", p)
	}
}

// exit reports what outlasts the function. A reader that does so too is sure to be read again.
func (f *viewFlow) exit(ret *ast.ReturnStmt) {
	readAgain := !f.source.inLoop && !f.isOwn(f.source.reader)
	if readAgain {
		f.reportAway()
	}
	byPosition := func(a, b *path) int { return int(a.last.Pos() - b.last.Pos()) }
	for _, p := range slices.SortedFunc(maps.Keys(f.st.held), byPosition) {
		h := f.st.held[p]
		if readAgain && !f.isOwn(p) && h.collected.IsValid() && f.onlyAddsTo(p) {
			h.stale = true
			f.st.held[p] = h
		}
		isResult := len(ret.Results) == 0 && p.root().Kind() == types.ResultVar ||
			f.isOwn(p) && slices.ContainsFunc(ret.Results, func(e ast.Expr) bool {
				return p.startsWith(f.path(code.WithoutAddress(e)))
			})
		// A field that a loop sets is only the current line, and no one reads it afterwards.
		isCallers := !f.isOwn(p) && (h.collected.IsValid() || p.parent != nil && f.loop == nil)
		if isResult || isCallers {
			f.checkUse(p, ret.Pos())
		}
		isFirst := len(ret.Results) == 0 && isResult && p.parent == nil
		f.returned = f.returned || isFirst && !f.source.inLoop && h.ref.kind == view
	}
	if len(ret.Results) > 0 && !f.source.inLoop {
		f.returned = f.returned || f.refOf(ret.Results[0]).kind == view
	}
}

// onlyAddsTo reports whether the function's next call would refill with a list as this one left it.
func (f *viewFlow) onlyAddsTo(list *path) bool {
	return code.Contains(f.body, f.refills) && !code.Contains(f.body, func(set *ast.AssignStmt) bool {
		name, _ := code.Builtin(f.info, set.Rhs[0])
		return name != "append" && list.startsWith(f.path(set.Lhs[0]))
	})
}

func (f *viewFlow) reportAway() {
	if away := f.st.away; away.at.IsValid() {
		f.note(away.at, "is %s, and the buffer is then overwritten: copy it first", away.how)
	}
}

// note keeps a bug, whose message goes on from the name of the view.
func (f *viewFlow) note(at token.Pos, format string, args ...any) {
	subject := "a view from " + types.ExprString(f.source.call.Fun)
	if f.source.isBuffer {
		subject = "a view of " + f.source.reader.String()
	}
	f.bugs = append(f.bugs, bug{staleView, at, subject + " " + fmt.Sprintf(format, args...)})
}
