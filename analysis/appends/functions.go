package appends

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// functions finds the code that a package's calls run, and what that does with its variables.
type functions struct {
	info     *types.Info
	root     inspector.Cursor
	decls    map[*types.Func]inspector.Cursor
	closures map[*types.Var]inspector.Cursor // by the variable that each is assigned to

	changesThrough map[*types.Var]changes // by a parameter that points to a struct
}

func functionsOf(pass *rule.Pass) *functions {
	info := pass.TypesInfo
	fs := &functions{
		info:           info,
		root:           pass.Root,
		decls:          code.Declarations(info, pass.Root),
		closures:       map[*types.Var]inspector.Cursor{},
		changesThrough: map[*types.Var]changes{},
	}
	for c := range pass.Root.Preorder((*ast.FuncLit)(nil)) {
		for target, value := range code.Assignments(c.Parent().Node()) {
			if v := code.Var(info, target); v != nil && value == c.Node() {
				fs.closures[v] = c
			}
		}
	}
	return fs
}

// callee returns the function that a call runs, and its parameters after its receiver. It has no
// parameters if the function is out of sight.
func (fs *functions) callee(call *ast.CallExpr) (inspector.Cursor, []*types.Var) {
	if fn := code.Callee(fs.info, call); fs.decls[fn].Valid() {
		return fs.decls[fn], code.Parameters(fn)
	}
	closure, ok := fs.closures[code.Var(fs.info, call.Fun)]
	if !ok {
		return closure, nil
	}
	signature := fs.info.TypeOf(closure.Node().(ast.Expr)).(*types.Signature)
	return closure, slices.Collect(signature.Params().Variables())
}

// parameterFor returns the parameter that an argument becomes, or nil.
func (fs *functions) parameterFor(arg inspector.Cursor) *types.Var {
	call := arg.Parent().Node().(*ast.CallExpr)
	_, parameters := fs.callee(call)
	i := slices.Index(code.Operands(fs.info, call), arg.Node().(ast.Expr))
	if i < 0 || i >= len(parameters) {
		return nil
	}
	signature, ok := fs.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if isPacked := ok && signature.Variadic() && i == len(parameters)-1 && !call.Ellipsis.IsValid(); isPacked {
		return nil
	}
	return parameters[i]
}

// scopeOf returns the function around c that declares a variable. It is not valid if there is none.
func (fs *functions) scopeOf(v *types.Var, c inspector.Cursor) inspector.Cursor {
	for function := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		if code.Declares(function.Node(), v) {
			return function
		}
	}
	return inspector.Cursor{}
}

// isAssigned reports whether anything under c sets a variable.
func (fs *functions) isAssigned(v *types.Var, c inspector.Cursor) bool {
	return code.Contains(c.Node(), func(set *ast.AssignStmt) bool {
		return slices.ContainsFunc(set.Lhs, func(target ast.Expr) bool { return code.Var(fs.info, target) == v })
	})
}

// isReplaced reports whether a variable is ever set to a copy of itself, or is clipped. Its
// author then minds who shares its array.
func (fs *functions) isReplaced(v *types.Var, scope inspector.Cursor) bool {
	return code.Contains(scope.Node(), func(set *ast.AssignStmt) bool {
		for target, value := range code.Assignments(set) {
			// The variable's declaration is no use of it.
			id, _ := target.(*ast.Ident)
			if fs.info.Uses[id] == v && value != nil && isCopy(fs.info, value, target) && !fs.isDerived(value) {
				return true
			}
		}
		return false
	})
}

// isCopy reports whether a slice may get an array of its own from a value, or lose its spare room.
// Only an append to a slice that is not clipped, and a plain cut, surely keep an array.
func isCopy(info *types.Info, value, slice ast.Expr) bool {
	if name, args := code.Builtin(info, value); name == "append" {
		value = args[0]
	}
	if cut, ok := ast.Unparen(value).(*ast.SliceExpr); ok && !cut.Slice3 {
		value = cut.X
	}
	return !code.Same(value, slice)
}

// isDerived matches an append to another variable, which shares that one's array.
func (fs *functions) isDerived(value ast.Expr) bool {
	name, args := code.Builtin(fs.info, value)
	return name == "append" && code.Var(fs.info, args[0]) != nil &&
		!ast.Unparen(value).(*ast.CallExpr).Ellipsis.IsValid()
}
