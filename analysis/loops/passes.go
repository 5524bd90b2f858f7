package loops

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// passes is how often a loop's body runs.
type passes struct {
	count string
	guard string // holds if there are any
	from  []ast.Expr

	neverNegative bool
	repeatable    bool // count can be evaluated before the loop, and gives the same
	fixed         int64
}

func passesOf(pass *rule.Pass, loop inspector.Cursor) (p passes, known bool) {
	info := pass.TypesInfo
	if leavesEarly(info, loop) {
		return p, false
	}
	ranged, ok := loop.Node().(*ast.RangeStmt)
	if !ok {
		return passesOfCounter(pass, loop)
	}
	t := code.Pointee(info.TypeOf(ranged.X))
	if isInteger(t) {
		return between(pass, nil, ranged.X, false), true
	}
	changesMap := code.Is[*types.Map](t) && code.Contains(ranged.Body, func(call *ast.CallExpr) bool {
		name, args := code.Builtin(info, call)
		return (name == "delete" || name == "clear") && code.Same(args[0], ranged.X)
	})
	if changesMap || !code.Is[*types.Slice](t) && !code.Is[*types.Map](t) && !code.Is[*types.Array](t) {
		return p, false
	}
	p = passes{count: "len(" + source(pass, ranged.X) + ")", from: []ast.Expr{ranged.X}, neverNegative: true, repeatable: code.Pure(info, ranged.X)}
	p.guard = p.count + " > 0"
	if array, ok := t.Underlying().(*types.Array); ok {
		p.fixed = max(array.Len(), 1)
	} else if literal, ok := ranged.X.(*ast.CompositeLit); ok {
		p.fixed, p.count = int64(max(len(literal.Elts), 1)), "the literal's length"
	}
	return p, true
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// A counter is the header of a loop that goes by ones.
type counter struct {
	v         *types.Var
	low, high ast.Expr
	bound     ast.Expr // the one of them that is evaluated on each pass
	inclusive bool
}

func counterOf(info *types.Info, loop *ast.ForStmt) (c counter, ok bool) {
	start, _ := loop.Init.(*ast.AssignStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if start == nil || test == nil || step == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 {
		return c, false
	}
	c = counter{code.Var(info, start.Lhs[0]), start.Rhs[0], test.Y, test.Y, test.Op == token.LEQ || test.Op == token.GEQ}
	if c.v == nil || !isInteger(c.v.Type()) || code.Var(info, test.X) != c.v || code.Var(info, step.X) != c.v ||
		code.Mentions(info, test.Y, c.v) || changes(info, loop.Body, c.v) {
		return c, false
	}
	if step.Tok == token.DEC {
		c.low, c.high = c.high, c.low
		return c, test.Op == token.GTR || test.Op == token.GEQ
	}
	return c, test.Op == token.LSS || test.Op == token.LEQ
}

func passesOfCounter(pass *rule.Pass, at inspector.Cursor) (passes, bool) {
	info, loop := pass.TypesInfo, at.Node().(*ast.ForStmt)
	c, ok := counterOf(info, loop)
	if !ok || code.Contains(c.bound, func(id *ast.Ident) bool { return changes(info, loop.Body, code.Var(info, id)) }) {
		return passes{}, false
	}
	p := between(pass, c.low, c.high, c.inclusive)
	// A call in the body could change any bound but a variable of the function's own.
	calls := code.Contains(loop.Body, func(call *ast.CallExpr) bool {
		name, _ := code.Builtin(info, call)
		return name == "" && !code.IsConversion(info, call)
	})
	p.repeatable = p.repeatable && !code.Contains(c.bound, func(e ast.Expr) bool {
		switch e.(type) {
		case *ast.IndexExpr, *ast.StarExpr:
			return true
		}
		v := code.Var(info, e)
		return v != nil && (code.Is[*types.Map](v.Type()) || code.Is[*types.Chan](v.Type()) || calls && !isPrivate(info, at, v))
	})
	return p, code.Pure(info, c.bound) || !code.Contains(c.bound, func(call *ast.CallExpr) bool { return len(call.Args) > 0 })
}

// between counts from low, which is 0 if nil, up to high.
func between(pass *rule.Pass, low, high ast.Expr, inclusive bool) passes {
	info := pass.TypesInfo
	if last, ok := high.(*ast.BinaryExpr); ok && inclusive && last.Op == token.SUB && info.TypeOf(last) == types.Typ[types.Int] {
		if n, _ := code.Int(info, last.Y); n == 1 {
			high, inclusive = last.X, false
		}
	}
	operand := func(e ast.Expr) string {
		// The difference of two narrow integers can overflow.
		if info.Types[e].Value == nil && code.Sizeof(pass.TypesSizes, info.TypeOf(e)) < 8 && info.TypeOf(e).Underlying() != types.Typ[types.Int] {
			return "int(" + source(pass, e) + ")"
		}
		if _, compound := e.(*ast.BinaryExpr); compound && e == low {
			return "(" + source(pass, e) + ")"
		}
		return source(pass, e)
	}
	p := passes{count: operand(high), from: []ast.Expr{high}, repeatable: code.Pure(info, high)}
	lowText, first, lowIsConstant := "0", int64(0), true
	if low != nil {
		p.from, p.repeatable = append(p.from, low), p.repeatable && code.Pure(info, low)
		lowText = source(pass, low)
		first, lowIsConstant = code.Int(info, low)
	}
	p.guard = source(pass, high) + map[bool]string{false: " > ", true: " >= "}[inclusive] + lowText

	extra := map[bool]int64{true: 1}[inclusive]
	if !lowIsConstant || first != extra {
		if !lowIsConstant || first != 0 {
			p.count += "-" + cmp.Or(map[bool]string{true: "(" + lowText + ")"}[first < 0], operand(low))
		}
		if inclusive {
			p.count += "+1"
		}
	}
	name, _ := code.Builtin(info, high)
	p.neverNegative = name == "len" && lowIsConstant && first <= extra
	if last, ok := code.Int(info, high); ok && lowIsConstant {
		p.fixed, p.neverNegative = max(last-first+extra, 1), true
	}
	return p
}

// leavesEarly reports whether anything in a loop's body may cut a pass, or the loop, short.
func leavesEarly(info *types.Info, loop inspector.Cursor) (leaves bool) {
	loop.Child(bodyOf(loop.Node())).Inspect(nil, func(c inspector.Cursor) bool {
		switch node := c.Node().(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			leaves = true
		case *ast.CallExpr:
			leaves = leaves || code.NeverReturns(info, node)
		case *ast.BranchStmt:
			targets := loopTypes
			if node.Tok != token.CONTINUE {
				targets = append([]ast.Node{(*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil)}, loopTypes...)
			}
			for target := range c.Enclosing(targets...) {
				leaves = leaves || node.Label != nil || target == loop
				break
			}
		}
		return !leaves
	})
	return leaves
}

// changes reports whether a node may set a variable or a field.
func changes(info *types.Info, node ast.Node, v *types.Var) bool {
	is := func(e ast.Expr) bool { return e != nil && (code.Var(info, e) == v || code.Field(info, e) == v) }
	return v != nil && code.Contains(node, func(node ast.Node) bool {
		for target := range code.Initialisers(node) {
			if id, _ := target.(*ast.Ident); is(target) && info.Defs[id] == nil {
				return true
			}
		}
		switch node := node.(type) {
		case *ast.IncDecStmt:
			return is(node.X)
		case *ast.UnaryExpr:
			return node.Op == token.AND && is(node.X)
		case *ast.RangeStmt:
			return node.Tok == token.ASSIGN && (is(node.Key) || is(node.Value))
		case *ast.SelectorExpr:
			return takesAddress(info, node) && is(node.X)
		}
		return false
	})
}

// takesAddress reports whether a selector is a pointer's method, on what is no pointer.
func takesAddress(info *types.Info, e *ast.SelectorExpr) bool {
	s := info.Selections[e]
	return s != nil && s.Kind() == types.MethodVal && !code.Is[*types.Pointer](s.Recv()) &&
		code.Is[*types.Pointer](s.Obj().(*types.Func).Signature().Recv().Type())
}

// isPrivate reports whether only the plain statements of c's function can get at a variable.
func isPrivate(info *types.Info, c inspector.Cursor, v *types.Var) bool {
	function, body := code.Function(c)
	return code.IsLocal(v) && v.Pos() > function.Node().Pos() && !code.Contains(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			// One that comes later can't have run yet, or has a variable from an earlier pass.
			return code.Mentions(info, node, v) && (node.Pos() < c.Node().End() || inLoopWithout(c, v))
		case *ast.UnaryExpr, *ast.SelectorExpr:
			return changes(info, node, v) && (node.Pos() < c.Node().End() || inLoopWithout(c, v))
		case *ast.BranchStmt:
			return node.Tok == token.GOTO
		}
		return false
	})
}

// inLoopWithout reports whether c is in a loop that a variable is declared outside of.
func inLoopWithout(c inspector.Cursor, v *types.Var) bool {
	for loop := range c.Parent().Enclosing(loopTypes...) {
		return v.Pos() < bodyOf(loop.Node()).Pos()
	}
	return false
}
