package loops

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// CopyLoop finds a slice that is appended to another an element at a time.
var CopyLoop = rule.New("copyloop", rule.Cost, `a slice is copied element by element

	for _, v := range src {
		dst = append(dst, v)
	}

One append grows at most once, and copies in bulk:

	dst = append(dst, src...)

There is advice but no fix if the loop has a comment, if one slice is cut from
the other, or if assigning dst could fail or add a key when src is empty.`, func(pass *rule.Pass) {
	for loop := range pass.Root.Preorder(loopTypes...) {
		c, ok := copyOf(pass, loop)
		if !ok {
			continue
		}
		to, from := source(pass, c.to), source(pass, c.from)
		var fix []analysis.TextEdit
		if c.isSafe(pass.TypesInfo, loop) {
			fix = replace(loop.Node(), fmt.Sprintf("%s = append(%[1]s, %s...)", to, from))
		}
		pass.Reportf(loop.Node(), fix, "%s is copied to %s element by element: use one append", types.ExprString(c.from), to)
	}
})

type sliceCopy struct{ to, from ast.Expr }

func copyOf(pass *rule.Pass, loop inspector.Cursor) (c sliceCopy, ok bool) {
	info, body := pass.TypesInfo, bodyOf(loop.Node()).List
	if len(body) != 1 {
		return c, false
	}
	to, elements := appendTo(info, body[0])
	if len(elements) != 1 {
		return c, false
	}
	var index, value *types.Var
	switch header := loop.Node().(type) {
	case *ast.RangeStmt:
		if header.Tok != token.DEFINE {
			return c, false
		}
		c, index, value = sliceCopy{to, header.X}, code.Var(info, header.Key), code.Var(info, header.Value)
		if name, args := code.Builtin(info, header.X); name == "len" {
			c.from = args[0]
		}
	case *ast.ForStmt:
		counter, ok := counterOf(info, header)
		name, args := code.Builtin(info, counter.bound)
		if !ok || name != "len" || counter.bound != counter.high || counter.inclusive || !code.IsZero(info, counter.low) || code.Same(to, args[0]) {
			return c, false
		}
		c, index = sliceCopy{to, args[0]}, counter.v
	}
	element, indexed := ast.Unparen(elements[0]).(*ast.IndexExpr)
	copies := value != nil && code.Var(info, elements[0]) == value ||
		indexed && index != nil && code.Var(info, element.Index) == index && code.Same(element.X, c.from) && code.Pure(info, c.from)
	fromType, isSlice := info.TypeOf(c.from).Underlying().(*types.Slice)
	toType, _ := info.TypeOf(to).Underlying().(*types.Slice)
	return c, copies && isSlice && toType != nil && types.Identical(fromType.Elem(), toType.Elem()) &&
		code.Pure(info, to) && !code.Mentions(info, to, index) && !code.Mentions(info, to, value)
}

func (c sliceCopy) isSafe(info *types.Info, loop inspector.Cursor) bool {
	to, from := code.Root(info, c.to), code.Root(info, c.from)
	if to == nil || hasComment(loop) || loop.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		return false
	}
	// The loop evaluates from first, and a call in it may set to.
	if !code.Pure(info, c.from) && (code.Var(info, c.to) == nil || !isPrivate(info, loop, to)) {
		return false
	}
	// With nothing to copy, the loop doesn't touch to. A receiver is taken not to be nil.
	for e := ast.Unparen(c.to); code.Var(info, e) == nil; {
		selector, ok := e.(*ast.SelectorExpr)
		if !ok || info.Selections[selector] == nil {
			return false
		}
		if e = ast.Unparen(selector.X); info.Selections[selector].Indirect() && (code.Var(info, e) != to || to.Kind() != types.RecvVar) {
			return false
		}
	}
	// Where they overlap, a loop reads what it has just written.
	_, body := code.Function(loop)
	return !code.Contains(body, func(e *ast.SliceExpr) bool {
		return code.Same(e.X, c.to) && (e.High == nil || !code.IsZero(info, e.High) || from == to)
	}) &&
		!code.Contains(body, func(set *ast.AssignStmt) bool {
			for target, value := range code.Initialisers(set) {
				if value != nil && code.Same(target, c.to) && from != nil && code.Root(info, value) == from && code.Field(info, c.to) == nil {
					return true
				}
			}
			return false
		})
}
