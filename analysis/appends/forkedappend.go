package appends

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// ForkedAppend finds several appends to one array, whose results are all meant to last.
var ForkedAppend = rule.New("forkedappend", rule.Bug, `appends to one array are kept, and overwrite each other

A parameter, or a field of a copied struct, shares its array with the original.
If that has room to spare, each append to it writes to the same place.

	func walk(n *node, path []string) {
		n.path = path
		for _, child := range n.children {
			walk(child, append(path, child.name))
		}
	}

It works until the slice happens to have room, such as at a depth of three. Clip
it, so that each append makes a copy:

	walk(child, append(slices.Clip(path), child.name))

It reports:

  - a recursive function that appends to its parameter for each branch, and keeps
    the result;
  - a loop that keeps an append to the same slice on each pass, and two appends
    in a row whose first result is read after the second;
  - a function that returns a copy of a struct with more in one of its slices, as
    a logger's With does.

It follows the slice only through the functions of its own package.`, runForkedAppend)

func runForkedAppend(pass *rule.Pass) {
	functions := functionsOf(pass)
	for c := range pass.Root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		name, args := code.Builtin(pass.TypesInfo, call)
		if name != "append" || len(args) < 2 {
			continue
		}
		if functions.isDerivation(c) {
			pass.Reportf(call, nil,
				"each call appends to the same %s, and may overwrite an earlier result: clip or copy it first",
				types.ExprString(args[0]))
		}
		base := code.Var(pass.TypesInfo, args[0])
		if !code.IsLocal(base) {
			continue
		}
		if kept := functions.keptFork(c, base); kept != nil {
			pass.Reportf(call, nil,
				"appends to %s may share its spare room, and overwrite what line %d keeps: clip or copy it first",
				base.Name(), pass.Fset.Position(kept.Pos()).Line)
		}
	}
	reportCopies(pass, functions)
}

// addsVariable reports whether an append names a local variable other than some fixed ones. If it
// doesn't, each run adds the same, and overwriting that changes nothing.
func addsVariable(info *types.Info, call ast.Expr, fixed ...*types.Var) bool {
	return code.Contains(call, func(id *ast.Ident) bool {
		v := code.Var(info, id)
		return code.IsLocal(v) && !slices.Contains(fixed, v)
	})
}

// keptFork returns where the result of an append is kept, if the append runs again on the same array.
func (fs *functions) keptFork(appended inspector.Cursor, base *types.Var) ast.Node {
	scope := fs.scopeOf(base, appended)
	if !scope.Valid() || fs.isReplaced(base, scope) {
		return nil
	}
	if earlier := fs.earlierAppend(appended, base); earlier != nil && fs.mayHaveRoom(base, scope) {
		return earlier
	}
	if !addsVariable(fs.info, appended.Node().(ast.Expr), base) {
		return nil
	}
	if base.Kind() == types.ParamVar {
		if t := fs.trailOf(appended, base, nil); t.branches && t.kept != nil {
			return t.kept
		}
	}
	for loop := range appended.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil)) {
		if _, isClosure := loop.Node().(*ast.FuncLit); isClosure || code.Declares(loop.Node(), base) {
			break
		}
		if fs.isAssigned(base, loop) || !fs.mayHaveRoom(base, scope) || endsLoop(appended, loop) {
			break
		}
		if t := fs.trailOf(appended, base, loop.Node()); t.kept != nil {
			return t.kept
		}
	}
	return nil
}

// earlierAppend returns a different append to base in the same block, whose result is still
// wanted after this one, as in "a := append(base, 1); b := append(base, 2); use(a, b)".
func (fs *functions) earlierAppend(appended inspector.Cursor, base *types.Var) ast.Node {
	var block inspector.Cursor
	for block = range appended.Enclosing((*ast.BlockStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
		break
	}
	call := appended.Node().(*ast.CallExpr)
	for stmt := range block.Children() {
		for target, value := range code.Assignments(stmt.Node()) {
			name, args := code.Builtin(fs.info, value)
			if name != "append" || code.Var(fs.info, args[0]) != base || value.End() > call.Pos() {
				continue
			}
			result := code.Var(fs.info, target)
			if result != nil && !code.Same(value, call) && fs.isReadAfter(result, base, block, value, call) {
				return value
			}
		}
	}
	return nil
}

// isReadAfter reports whether the result of one append is read after a second, with neither it
// nor base set on the way.
func (fs *functions) isReadAfter(result, base *types.Var, block inspector.Cursor, first, second ast.Node) bool {
	for c := range block.Preorder((*ast.Ident)(nil), (*ast.ReturnStmt)(nil)) {
		if c.Node().Pos() < first.End() || result == base {
			continue
		}
		isLater := c.Node().Pos() >= second.End()
		if ret, ok := c.Node().(*ast.ReturnStmt); ok {
			if isLater && len(ret.Results) == 0 && result.Kind() == types.ResultVar {
				return true
			}
			continue
		}
		v, isSet := code.Var(fs.info, c.Node().(ast.Expr)), c.ParentEdgeKind() == edge.AssignStmt_Lhs
		if isSet && (v == result || v == base && c.Parent().Node().End() <= second.Pos()) {
			return false
		}
		if v == result && isLater {
			return true
		}
	}
	return false
}

// endsLoop reports whether the block that c is in ends by leaving a loop, and so runs only once.
func endsLoop(c, loop inspector.Cursor) bool {
	for block := range c.Enclosing((*ast.BlockStmt)(nil), (*ast.CaseClause)(nil)) {
		last, ok := block.LastChild()
		if !ok || !loop.Contains(block) {
			break
		}
		switch last := last.Node().(type) {
		case *ast.ReturnStmt:
			return true
		case *ast.BranchStmt:
			return last.Tok == token.BREAK
		}
	}
	return false
}

// mayHaveRoom reports whether something shows that a slice variable can have spare room.
func (fs *functions) mayHaveRoom(v *types.Var, scope inspector.Cursor) bool {
	for c := range scope.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.RangeStmt)(nil)) {
		// The elements of a list of slices are often the results of the last round of appends.
		if loop, ok := c.Node().(*ast.RangeStmt); ok && code.Var(fs.info, loop.Value) == v {
			_, isLiteral := loop.X.(*ast.CompositeLit)
			return !isLiteral
		}
		for target, value := range code.Assignments(c.Node()) {
			if code.Var(fs.info, target) == v && makesRoom(fs.info, value) {
				return true
			}
		}
	}
	if decl, ok := scope.Node().(*ast.FuncDecl); ok && decl.Name.IsExported() && v.Kind() == types.ParamVar {
		return true
	}
	return fs.isGivenRoom(v)
}

// isGivenRoom reports whether some call gives a parameter the result of an append.
func (fs *functions) isGivenRoom(parameter *types.Var) bool {
	for c := range fs.root.Preorder((*ast.CallExpr)(nil)) {
		for operand := range c.Children() {
			if operand.ParentEdgeKind() != edge.CallExpr_Args || fs.parameterFor(operand) != parameter {
				continue
			}
			arg := operand.Node().(ast.Expr)
			caller, _ := code.Function(c)
			isGrown := func(set *ast.AssignStmt) bool {
				return code.Same(set.Lhs[0], arg) && makesRoom(fs.info, set.Rhs[0])
			}
			if makesRoom(fs.info, arg) || code.Contains(caller.Node(), isGrown) {
				return true
			}
		}
	}
	return false
}

// makesRoom matches an append, and a make with a capacity.
func makesRoom(info *types.Info, e ast.Expr) bool {
	name, args := code.Builtin(info, e)
	return name == "append" || name == "make" && len(args) == 3
}
