package loops

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// LoopBuffer finds a buffer that each pass of a loop allocates and is done with.
var LoopBuffer = rule.New("loopbuffer", rule.Cost, `a buffer is made on each pass of a loop, and doesn't outlive the pass

	for {
		buf := make([]byte, 32<<10)
		n, err := conn.Read(buf)
		...
	}

Make it once, before the loop. Reset a bytes.Buffer on each pass, and clear a
slice if the pass relies on its zeros. That is why there is no fix.

A small buffer that the compiler can keep on the stack is not reported, nor one
that is given to a function that might keep it.`, func(pass *rule.Pass) {
	decls := code.Declarations(pass.TypesInfo, pass.Root)
	for c := range pass.Root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil)) {
		body, ok := everyPass(c)
		if !ok {
			continue
		}
		for target, value := range code.Initialisers(c.Node()) {
			id, _ := target.(*ast.Ident)
			v, _ := pass.TypesInfo.Defs[id].(*types.Var)
			if _, declared := c.Node().(*ast.ValueSpec); v == nil || v.Name() == "_" || value == nil && !declared {
				continue
			}
			allocates, ifLent := newBuffer(pass, v, value)
			if !allocates && !ifLent {
				continue
			}
			lifetimes := code.Lifetimes{Info: pass.TypesInfo, Decls: decls}
			if fate := lifetimes.Of(v, body); fate == code.Lent || fate == code.Stays && allocates {
				pass.Reportf(rule.Span{From: c.Node().Pos(), To: lastUse(pass, body, v, c)}, nil,
					"%s is allocated on each pass of the loop, and doesn't outlive it: make it once, and reuse it", v.Name())
			}
		}
	}
})

// everyPass returns the body of the loop that a declaration is in, unless its
// branch then leaves the loop.
func everyPass(c inspector.Cursor) (body inspector.Cursor, ok bool) {
	for around := range c.Enclosing((*ast.FuncLit)(nil), (*ast.BlockStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
		last, _ := around.LastChild()
		if _, closure := around.Node().(*ast.FuncLit); closure || !last.Valid() {
			break
		}
		if _, returns := last.Node().(*ast.ReturnStmt); returns {
			break
		}
		switch around.Parent().Node().(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return around, true
		}
	}
	return c, false
}

// newBuffer reports whether a value allocates a buffer, always or only if it is lent.
func newBuffer(pass *rule.Pass, v *types.Var, value ast.Expr) (always, ifLent bool) {
	const trifle, largestOnStack = 64, 64 << 10
	info := pass.TypesInfo
	name, args := code.Builtin(info, value)
	if code.Name(v.Type()) == "bytes.Buffer" {
		if address, ok := value.(*ast.UnaryExpr); ok {
			value = address.X
		}
		if call, ok := value.(*ast.CallExpr); ok && name == "" {
			fn := code.Callee(info, call)
			if fn == nil || fn.FullName() != "bytes.NewBuffer" {
				return fn != nil && fn.FullName() == "bytes.NewBufferString", false
			}
			name, _ = code.Builtin(info, call.Args[0])
			return name == "make" || info.Types[call.Args[0]].IsNil(), false
		}
		_, literal := value.(*ast.CompositeLit)
		return name == "new" || literal || value == nil && !code.Is[*types.Pointer](v.Type()), false
	}
	slice, ok := v.Type().Underlying().(*types.Slice)
	if !ok || name != "make" || !code.Is[*types.Basic](slice.Elem()) {
		return false, false
	}
	length, constant := code.Int(info, args[len(args)-1])
	size := length * code.Sizeof(pass.TypesSizes, slice.Elem())
	return !constant || size > largestOnStack, size >= trifle
}

// lastUse takes in the writes that a bytes.Buffer grows in.
func lastUse(pass *rule.Pass, body inspector.Cursor, v *types.Var, declaration inspector.Cursor) token.Pos {
	end := declaration.Node().End()
	for use := range body.Preorder((*ast.Ident)(nil)) {
		if pass.TypesInfo.Uses[use.Node().(*ast.Ident)] == v && code.Name(v.Type()) == "bytes.Buffer" {
			end = max(end, use.Node().End())
		}
	}
	return end
}
