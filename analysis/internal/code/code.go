// Package code answers questions about typed syntax that several rules ask.
package code

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Builtin returns the name of the built-in function that e calls, if any, and its arguments.
func Builtin(info *types.Info, e ast.Expr) (string, []ast.Expr) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if builtin, ok := typeutil.Callee(info, call).(*types.Builtin); ok {
			return builtin.Name(), call.Args
		}
	}
	return "", nil
}

// Callee returns the declaration of the function or method that is called, or nil.
func Callee(info *types.Info, call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(info, call).(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// CalleeName returns the bare name of the function or method that is called, or "".
func CalleeName(info *types.Info, call *ast.CallExpr) string {
	if fn := Callee(info, call); fn != nil {
		return fn.Name()
	}
	return ""
}

// Operands returns a call's arguments, after its receiver if it has one.
func Operands(info *types.Info, call *ast.CallExpr) []ast.Expr {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if s := info.Selections[method]; s != nil && s.Kind() == types.MethodVal {
			return append([]ast.Expr{method.X}, call.Args...)
		}
	}
	return call.Args
}

// Parameters returns a function's parameters, after its receiver if it has one.
func Parameters(fn *types.Func) (all []*types.Var) {
	if receiver := fn.Signature().Recv(); receiver != nil {
		all = append(all, receiver)
	}
	return slices.AppendSeq(all, fn.Signature().Params().Variables())
}

// Declarations returns a package's functions and methods that have a body.
func Declarations(info *types.Info, root inspector.Cursor) map[*types.Func]inspector.Cursor {
	found := map[*types.Func]inspector.Cursor{}
	for c := range root.Preorder((*ast.FuncDecl)(nil)) {
		decl := c.Node().(*ast.FuncDecl)
		if fn, ok := info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			found[fn] = c
		}
	}
	return found
}

// IsConversion reports whether a call is a conversion.
func IsConversion(info *types.Info, call *ast.CallExpr) bool {
	return info.Types[call.Fun].IsType() && len(call.Args) == 1
}

// Is reports whether a type's underlying type is of a kind, such as *types.Slice.
func Is[Kind types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(Kind)
	return ok
}

// IsError reports whether a type is the built-in error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// FirstType returns the type of a call's first result, and any other type as it is.
func FirstType(t types.Type) types.Type {
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		return results.At(0).Type()
	}
	return t
}

// Pointee returns what a pointer points to, and any other type as it is.
func Pointee(t types.Type) types.Type {
	if Is[*types.Pointer](t) {
		return t.Underlying().(*types.Pointer).Elem()
	}
	return t
}

// Name returns the full name of a named type, or of what a pointer points to, such as
// "bytes.Buffer". It returns "" for any other type.
func Name(t types.Type) string {
	if named, ok := types.Unalias(Pointee(t)).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// Sizeof returns a type's size, or 0 if that depends on a type parameter.
func Sizeof(sizes types.Sizes, t types.Type) int64 {
	if t == nil || !HasSize(t) {
		return 0
	}
	return sizes.Sizeof(t)
}

// HasSize reports whether a type has a size that depends on no type parameter.
func HasSize(t types.Type) bool {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return HasSize(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !HasSize(field.Type()) {
				return false
			}
		}
	case *types.Basic:
		return t.Info()&types.IsUntyped == 0 && t.Kind() != types.Invalid
	case *types.Tuple:
		return false
	}
	return true
}

// Int returns the value of a constant integer.
func Int(info *types.Info, e ast.Expr) (int64, bool) {
	if value := info.Types[e].Value; value != nil {
		return constant.Int64Val(constant.ToInt(value))
	}
	return 0, false
}

// IsZero reports whether e is the constant 0.
func IsZero(info *types.Info, e ast.Expr) bool {
	n, ok := Int(info, e)
	return ok && n == 0
}

// Var returns the variable that e is, or nil.
func Var(info *types.Info, e ast.Expr) *types.Var {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := info.ObjectOf(id).(*types.Var)
	return v
}

// Field returns the declaration of the field that e selects, or nil.
func Field(info *types.Info, e ast.Expr) *types.Var {
	selector, _ := ast.Unparen(e).(*ast.SelectorExpr)
	if s := info.Selections[selector]; s != nil && s.Kind() == types.FieldVal {
		return s.Obj().(*types.Var).Origin()
	}
	return nil
}

// Root returns the variable that a chain of fields, elements and pointers starts at, or nil.
func Root(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if info.Selections[e] == nil {
			return Var(info, e.Sel)
		}
		return Root(info, e.X)
	case *ast.IndexExpr:
		return Root(info, e.X)
	case *ast.SliceExpr:
		return Root(info, e.X)
	case *ast.StarExpr:
		return Root(info, e.X)
	case *ast.UnaryExpr:
		return Root(info, e.X)
	}
	return Var(info, e)
}

// IsLocal reports whether a variable is declared in a function or its signature.
func IsLocal(v *types.Var) bool {
	return v != nil && !v.IsField() && v.Parent() != v.Pkg().Scope()
}

// Declares reports whether an object is declared inside a node.
func Declares(node ast.Node, object types.Object) bool {
	return node.Pos() <= object.Pos() && object.Pos() < node.End()
}

// WithoutAddress returns x for &x, and any other expression as it is.
func WithoutAddress(e ast.Expr) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address.X
	}
	return e
}

// Mentions reports whether a variable occurs in a node.
func Mentions(info *types.Info, node ast.Node, v *types.Var) bool {
	return v != nil && Contains(node, func(id *ast.Ident) bool { return info.ObjectOf(id) == v })
}

// Contains reports whether a node, or any node inside it, is of some type and passes a test.
func Contains[Node ast.Node](node ast.Node, test func(Node) bool) bool {
	for inner := range ast.Preorder(node) {
		if typed, ok := inner.(Node); ok && test(typed) {
			return true
		}
	}
	return false
}

// Same reports whether two expressions, in one scope, are written alike.
func Same(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

// Pure reports whether evaluating e once more would change nothing.
func Pure(info *types.Info, e ast.Expr) bool {
	return !Contains(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			name, _ := Builtin(info, node)
			return name != "len" && name != "cap" && name != "min" && name != "max" && !IsConversion(info, node)
		case *ast.UnaryExpr:
			return node.Op == token.ARROW
		case *ast.CompositeLit, *ast.FuncLit:
			return true
		}
		return false
	})
}

// Function returns the innermost function or literal around c, and its body.
func Function(c inspector.Cursor) (inspector.Cursor, *ast.BlockStmt) {
	for fn := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		if decl, ok := fn.Node().(*ast.FuncDecl); ok {
			return fn, decl.Body
		}
		return fn, fn.Node().(*ast.FuncLit).Body
	}
	return c, nil
}

// File returns the file that c is in.
func File(c inspector.Cursor) (file *ast.File) {
	for around := range c.Enclosing((*ast.File)(nil)) {
		file = around.Node().(*ast.File)
	}
	return file
}

// NeverReturns reports whether a call is known to end the goroutine or to panic.
func NeverReturns(info *types.Info, call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(info, call).(type) {
	case *types.Builtin:
		return callee.Name() == "panic"
	case *types.Func:
		switch callee.Name() {
		case "Exit", "Goexit", "Fatal", "Fatalf", "Fatalln", "Panic", "Panicf", "Panicln",
			"FailNow", "Skip", "Skipf", "SkipNow":
			return callee.Signature().Results().Len() == 0
		}
	}
	return false
}

// Assignments yields each target that a statement or a declaration sets, with its value.
// The value is nil for a zero value, and for all but the first of a call's results.
func Assignments(node ast.Node) iter.Seq2[ast.Expr, ast.Expr] {
	var targets, values []ast.Expr
	switch node := node.(type) {
	case *ast.AssignStmt:
		targets, values = node.Lhs, node.Rhs
	case *ast.ValueSpec:
		for _, name := range node.Names {
			targets = append(targets, name)
		}
		values = node.Values
	}
	return func(yield func(target, value ast.Expr) bool) {
		for i, target := range targets {
			var value ast.Expr
			if i < len(values) {
				value = values[i]
			}
			if !yield(target, value) {
				return
			}
		}
	}
}
