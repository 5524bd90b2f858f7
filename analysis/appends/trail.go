package appends

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A trail follows the result of one append through variables and calls, to a place that surely
// keeps it. Whatever is out of sight is taken to keep nothing, which is the opposite of what
// [code.Lifetimes] assumes.
type trail struct {
	*functions
	base *types.Var // what is appended to
	loop ast.Node   // the loop that repeats the append, or nil if recursion does

	outcomes map[carrier]outcome

	kept     ast.Node // the first place that keeps the result
	branches bool     // the result comes back to base by more than one call
}

// A form is how an expression has the result of the append.
type form int

const (
	absent    form = iota
	bare           // it is the slice
	wrapped        // it is a struct or a list with the slice inside
	collected      // it is a list that a loop has added the slice to
)

// A carrier is a variable that has the result, from some place on.
type carrier struct {
	v    *types.Var
	form form
	from token.Pos
}

// An outcome is what becomes of a value in its own function.
type outcome struct {
	returned form
	recurs   bool // it is passed on as base
}

func (o outcome) or(other outcome) outcome {
	return outcome{max(o.returned, other.returned), o.recurs || other.recurs}
}

func (fs *functions) trailOf(appended inspector.Cursor, base *types.Var, loop ast.Node) *trail {
	t := &trail{functions: fs, base: base, loop: loop, outcomes: map[carrier]outcome{}}
	t.value(appended, bare)
	return t
}

func (t *trail) keep(at inspector.Cursor) { t.kept = cmp.Or(t.kept, at.Node()) }

// value follows the expression at c.
func (t *trail) value(c inspector.Cursor, f form) outcome {
	parent := c.Parent()
	switch kind, i := c.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.KeyValueExpr_Value:
		return t.value(parent, f)
	case edge.SliceExpr_X:
		// A cut may leave out what was appended.
		if cut := parent.Node().(*ast.SliceExpr); cut.High == nil {
			return t.value(parent, f)
		}
	case edge.UnaryExpr_X:
		if parent.Node().(*ast.UnaryExpr).Op == token.AND {
			return t.value(parent, max(f, wrapped))
		}
	case edge.CompositeLit_Elts:
		return t.value(parent, max(f, wrapped))
	case edge.SendStmt_Value:
		t.keep(parent)
	case edge.ReturnStmt_Results:
		if i == 0 {
			return t.returned(parent, f)
		}
	case edge.CallExpr_Args:
		return t.argument(c, f)
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values:
		for target, value := range code.Assignments(parent.Node()) {
			if value == c.Node() {
				return t.stored(parent, target, f)
			}
		}
	}
	return outcome{}
}

func (t *trail) returned(at inspector.Cursor, f form) outcome {
	if f == collected && t.loop == nil {
		t.keep(at)
	}
	return outcome{returned: f}
}

func (t *trail) argument(arg inspector.Cursor, f form) outcome {
	at := arg.Parent()
	call := at.Node().(*ast.CallExpr)
	if name, args := code.Builtin(t.info, call); name == "append" {
		switch {
		case args[0] == arg.Node():
			return t.value(at, f)
		case call.Ellipsis.IsValid() && f == bare:
			return outcome{} // the elements are copied
		}
		return t.added(at, args[0], f)
	}
	if code.IsConversion(t.info, call) {
		if to := t.info.TypeOf(call); code.Is[*types.Slice](to) || types.IsInterface(to) {
			return t.value(at, f)
		}
		return outcome{}
	}
	if at.ParentEdgeKind() == edge.GoStmt_Call {
		t.keep(at)
	}
	parameter := t.parameterFor(arg)
	if parameter == nil {
		return outcome{}
	}
	function, _ := t.callee(call)
	inside := t.variable(parameter, function, token.NoPos, f)
	recurs := inside.recurs || parameter == t.base && f == bare
	if recurs {
		t.noteRecursion(at)
	}
	after := outcome{recurs: recurs}
	if inside.returned != absent && !code.IsError(code.FirstType(t.info.TypeOf(call))) {
		after = after.or(t.value(at, inside.returned))
	}
	return after
}

// noteRecursion takes in a call that leads back to base. One in a return statement is its
// function's last, and so has no sibling.
func (t *trail) noteRecursion(call inspector.Cursor) {
	if call.ParentEdgeKind() == edge.ReturnStmt_Results {
		return
	}
	function, _ := code.Function(call)
	for loop := range call.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		t.branches = t.branches || function.Contains(loop)
	}
	t.branches = t.branches || code.Contains(function.Node(), func(other *ast.CallExpr) bool {
		return other != call.Node() && t.callsSame(other, call.Node().(*ast.CallExpr))
	})
}

func (t *trail) callsSame(a, b *ast.CallExpr) bool {
	first, _ := t.callee(a)
	second, _ := t.callee(b)
	return first == second
}

// added follows a value that the append at c adds to a list.
func (t *trail) added(c inspector.Cursor, list ast.Expr, f form) outcome {
	function, _ := code.Function(c)
	isCut := func(cut *ast.SliceExpr) bool { return cut.High != nil && code.Same(cut.X, list) }
	root := code.Root(t.info, list)
	switch {
	case root == nil:
		return t.value(c, max(f, wrapped))
	case code.Contains(function.Node(), isCut):
		return outcome{} // the list is a stack, or is emptied for reuse
	case !code.Declares(function.Node(), root) && t.stopsOnceFilled(function, list):
		return outcome{}
	case t.outlasts(root, list, c):
		t.keep(c)
		return outcome{}
	}
	return t.value(c, collected)
}

// stopsOnceFilled matches a search that ends at its first result, with "if len(found) > 0 { return }".
func (t *trail) stopsOnceFilled(function inspector.Cursor, list ast.Expr) bool {
	return code.Contains(function.Node(), func(stmt *ast.IfStmt) bool {
		test, ok := stmt.Cond.(*ast.BinaryExpr)
		if !ok || test.Op == token.EQL || !code.IsZero(t.info, test.Y) {
			return false
		}
		name, args := code.Builtin(t.info, test.X)
		return name == "len" && code.Same(args[0], list) &&
			code.Contains(stmt.Body, func(*ast.ReturnStmt) bool { return true })
	})
}

// outlasts reports whether a container is still there when the append next runs. at is a place
// in the function that names it.
func (t *trail) outlasts(root *types.Var, container ast.Expr, at inspector.Cursor) bool {
	if t.loop != nil && t.loop.Pos() <= at.Node().Pos() && at.Node().End() <= t.loop.End() {
		return !code.Declares(t.loop, root)
	}
	function, body := code.Function(at)
	isCallers := code.Var(t.info, container) == nil || code.Is[*types.Map](root.Type())
	isShared := code.Is[*types.Pointer](root.Type()) || code.Is[*types.Map](root.Type())
	return !code.Declares(function.Node(), root) || !code.Declares(body, root) && isCallers && isShared
}

// stored follows a value into the target of the assignment at c.
func (t *trail) stored(c inspector.Cursor, target ast.Expr, f form) outcome {
	root := code.Root(t.info, target)
	if root == nil || root.Name() == "_" {
		return outcome{}
	}
	if code.Var(t.info, target) == nil {
		varies := func(e *ast.IndexExpr) bool { return t.info.Types[e.Index].Value == nil }
		isElement := code.Contains(target, varies)
		if isElement && t.outlasts(root, target, c) || t.isOwnNode(root, c) {
			t.keep(c)
			return outcome{}
		}
		f = max(f, wrapped)
		if isElement {
			f = collected
		}
		// One field of something that lasts is only the current position, until it is set again.
		if _, body := code.Function(c); !code.Declares(body, root) {
			return outcome{}
		}
	}
	scope := t.scopeOf(root, c)
	if !scope.Valid() {
		return outcome{}
	}
	return t.variable(root, scope, c.Node().End(), f)
}

// isOwnNode reports whether a variable points to something that lasts, and to another each time
// that the append runs. That is so of a loop's element, and of a parameter that a recursive call
// gives a new value.
func (t *trail) isOwnNode(v *types.Var, at inspector.Cursor) bool {
	if !code.Is[*types.Pointer](v.Type()) {
		return false
	}
	function, body := code.Function(at)
	return code.Contains(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.RangeStmt:
			return code.Var(t.info, node.Value) == v
		case *ast.CallExpr:
			callee, parameters := t.callee(node)
			i, operands := slices.Index(parameters, v), code.Operands(t.info, node)
			isRecursive := t.loop == nil && callee == function
			return isRecursive && i >= 0 && i < len(operands) && code.Var(t.info, operands[i]) != v
		}
		return false
	})
}

// variable follows the uses of a variable that come after some place.
func (t *trail) variable(v *types.Var, scope inspector.Cursor, after token.Pos, f form) outcome {
	key := carrier{v, f, after}
	if known, seen := t.outcomes[key]; seen || t.isReplaced(v, scope) && f == bare {
		return known
	}
	t.outcomes[key] = outcome{}
	var all outcome
	if v.Kind() == types.ResultVar {
		all = t.returned(scope, f)
	}
	for c := range scope.Preorder((*ast.Ident)(nil)) {
		if id := c.Node().(*ast.Ident); t.info.Uses[id] == v && id.Pos() >= after {
			all = all.or(t.value(c, f))
			t.outcomes[key] = all
		}
	}
	return all
}
