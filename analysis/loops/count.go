package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// A count is a loop's number of passes, as source text.
type count struct {
	text     string     // such as "hi-lo"
	positive string     // the test that it is above 0, such as "hi > lo"
	operands []ast.Expr // what those are made of

	neverNegative bool
	repeatable    bool // it can be evaluated before the loop too, and gives the same
	fromZero      bool // nothing is subtracted, so it can't wrap around

	// input is set if the count is at most the length of something in memory.
	input input

	isConstant bool
	constant   int64
}

// An input is what a loop has in memory for each of its passes, before the first.
type input struct {
	of       types.Type // a slice, an array, a map, a channel or a string; nil if there is no input
	elements int64
}

// countOf returns the count of a loop, if it can be told beforehand.
func countOf(pass *rule.Pass, loop inspector.Cursor) (n count, known bool) {
	info := pass.TypesInfo
	if leavesEarly(info, loop) {
		return count{}, false
	}
	ranged, ok := loop.Node().(*ast.RangeStmt)
	if !ok {
		return countOfCounter(pass, loop)
	}
	t := code.Pointee(info.TypeOf(ranged.X))
	if isInteger(t) {
		return between(pass, nil, ranged.X, false), true
	}

	length := "len(" + source(pass, ranged.X) + ")"
	n = count{
		text:          length,
		positive:      length + " > 0",
		operands:      []ast.Expr{ranged.X},
		neverNegative: true,
		repeatable:    code.Pure(info, ranged.X),
		fromZero:      true,
		input:         input{t, 1},
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		n.isConstant, n.constant = true, t.Len()
		return n, true
	case *types.Map:
		if mayShrink(info, ranged.Body, ranged.X) {
			return count{}, false
		}
	case *types.Slice:
	default:
		return count{}, false
	}
	if literal, ok := ranged.X.(*ast.CompositeLit); ok {
		n.text = "the literal's length"
		n.isConstant, n.constant = true, int64(len(literal.Elts))
	}
	return n, true
}

// mayShrink reports whether a loop gives the map that it ranges over to a call that could
// delete from it.
func mayShrink(info *types.Info, body *ast.BlockStmt, m ast.Expr) bool {
	return code.Contains(body, func(call *ast.CallExpr) bool {
		name, _ := code.Builtin(info, call)
		isMap := func(operand ast.Expr) bool { return code.Same(operand, m) }
		return name != "len" && slices.ContainsFunc(code.Operands(info, call), isMap)
	})
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// A counter is the header of a loop that goes up or down by ones.
type counter struct {
	v         *types.Var
	low, high ast.Expr
	bound     ast.Expr // whichever of low and high is evaluated on each pass
	inclusive bool     // the test is <= or >=
}

func counterOf(info *types.Info, loop *ast.ForStmt) (c counter, ok bool) {
	start, _ := loop.Init.(*ast.AssignStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if start == nil || test == nil || step == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 {
		return counter{}, false
	}
	v := code.Var(info, start.Lhs[0])
	if v == nil || !isInteger(v.Type()) || code.Var(info, test.X) != v || code.Var(info, step.X) != v {
		return counter{}, false
	}
	if code.Mentions(info, test.Y, v) || changes(info, loop.Body, v) {
		return counter{}, false
	}
	c = counter{v: v, bound: test.Y, inclusive: test.Op == token.LEQ || test.Op == token.GEQ}
	if step.Tok == token.DEC {
		c.low, c.high = test.Y, start.Rhs[0]
		return c, test.Op == token.GTR || test.Op == token.GEQ
	}
	c.low, c.high = start.Rhs[0], test.Y
	return c, test.Op == token.LSS || test.Op == token.LEQ
}

func countOfCounter(pass *rule.Pass, loop inspector.Cursor) (n count, known bool) {
	info, body := pass.TypesInfo, bodyOf(loop.Node())
	c, ok := counterOf(info, loop.Node().(*ast.ForStmt))
	if !ok || code.Contains(c.bound, func(id *ast.Ident) bool { return changes(info, body, code.Var(info, id)) }) {
		return count{}, false
	}
	// A bound such as list.Len() is likely to hold still. One with arguments may be anything.
	hasArguments := func(call *ast.CallExpr) bool { return len(call.Args) > 0 }
	if !code.Pure(info, c.bound) && code.Contains(c.bound, hasArguments) {
		return count{}, false
	}
	n = between(pass, c.low, c.high, c.inclusive)
	n.repeatable = n.repeatable && holdsStill(info, loop, c.bound)
	return n, true
}

// holdsStill reports whether a bound, which the loop doesn't set by name, can't change in
// some other way either.
func holdsStill(info *types.Info, loop inspector.Cursor, bound ast.Expr) bool {
	calls := code.Contains(bodyOf(loop.Node()), func(call *ast.CallExpr) bool {
		name, _ := code.Builtin(info, call)
		return name == "" && !code.IsConversion(info, call)
	})
	return !code.Contains(bound, func(e ast.Expr) bool {
		switch e.(type) {
		case *ast.IndexExpr, *ast.StarExpr:
			return true // it can be set through an alias
		}
		v := code.Var(info, e)
		if v == nil {
			return false
		}
		lengthVaries := code.Is[*types.Map](v.Type()) || code.Is[*types.Chan](v.Type())
		return lengthVaries || calls && !isPrivate(info, loop, v)
	})
}

// between counts from low, which is 0 if nil, up to high.
func between(pass *rule.Pass, low, high ast.Expr, inclusive bool) count {
	info := pass.TypesInfo
	// Up to and including n-1 reads better as up to n.
	if last, ok := high.(*ast.BinaryExpr); ok && inclusive && last.Op == token.SUB {
		if one, _ := code.Int(info, last.Y); one == 1 && info.TypeOf(last) == types.Typ[types.Int] {
			high, inclusive = last.X, false
		}
	}
	n := count{text: widened(pass, high), operands: []ast.Expr{high}, repeatable: code.Pure(info, high)}

	lowText, first, lowIsConstant := "0", int64(0), true
	if low != nil {
		n.operands = append(n.operands, low)
		n.repeatable = n.repeatable && code.Pure(info, low)
		lowText = source(pass, low)
		first, lowIsConstant = code.Int(info, low)
	}
	comparison, extra := " > ", int64(0)
	if inclusive {
		comparison, extra = " >= ", 1
	}
	n.positive = source(pass, high) + comparison + lowText

	// The count is high - low + extra, without the terms that cancel.
	if cancels := lowIsConstant && first == extra; !cancels {
		if !lowIsConstant || first != 0 {
			n.text += "-" + subtrahend(pass, low)
		}
		if inclusive {
			n.text += "+1"
		}
	}
	builtin, _ := code.Builtin(info, high)
	n.neverNegative = builtin == "len" && lowIsConstant && first <= extra
	n.fromZero = lowIsConstant && first == 0
	if lowIsConstant && first >= 0 {
		n.input = inputOf(info, high)
	}
	if last, ok := code.Int(info, high); ok && lowIsConstant {
		n.isConstant, n.constant = true, last-first+extra
		n.neverNegative = n.constant >= 0
	}
	return n
}

// inputOf matches len(x), and what is made smaller from it, such as len(x)/2.
func inputOf(info *types.Info, e ast.Expr) input {
	if binary, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		in := inputOf(info, binary.X)
		switch by, _ := code.Int(info, binary.Y); {
		case by > 0 && binary.Op == token.SUB:
			return in
		case by > 0 && binary.Op == token.QUO:
			return input{in.of, max(in.elements, by)}
		}
		return input{}
	}
	switch name, args := code.Builtin(info, e); name {
	case "len":
		return input{code.Pointee(info.TypeOf(args[0])), 1}
	case "min":
		for _, arg := range args {
			if in := inputOf(info, arg); in.of != nil {
				return in
			}
		}
	}
	return input{}
}

// isNarrow reports whether a variable integer has fewer bits than an int may have.
func isNarrow(pass *rule.Pass, e ast.Expr) bool {
	tv := pass.TypesInfo.Types[e]
	return tv.Value == nil && code.Sizeof(pass.TypesSizes, tv.Type) < 8 && tv.Type.Underlying() != types.Typ[types.Int]
}

// widened spells an operand of a count. The difference of two narrow integers can overflow.
func widened(pass *rule.Pass, e ast.Expr) string {
	if isNarrow(pass, e) {
		return "int(" + source(pass, e) + ")"
	}
	return source(pass, e)
}

// subtrahend spells an operand that comes after a minus sign.
func subtrahend(pass *rule.Pass, e ast.Expr) string {
	_, compound := e.(*ast.BinaryExpr)
	_, signed := e.(*ast.UnaryExpr)
	if (compound || signed) && !isNarrow(pass, e) {
		return "(" + source(pass, e) + ")"
	}
	return widened(pass, e)
}

// leavesEarly reports whether a statement in a loop's body may cut a pass, or the loop, short.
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
			leaves = leaves || node.Label != nil || targetOf(c) == loop
		}
		return !leaves
	})
	return leaves
}

// targetOf returns the statement that a break or a continue with no label applies to.
func targetOf(branch inspector.Cursor) inspector.Cursor {
	targets := loopTypes
	if branch.Node().(*ast.BranchStmt).Tok != token.CONTINUE {
		targets = []ast.Node{(*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil)}
		targets = append(targets, loopTypes...)
	}
	for target := range branch.Enclosing(targets...) {
		return target
	}
	return branch
}
