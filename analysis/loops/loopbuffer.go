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
var LoopBuffer = rule.New("loopbuffer", rule.Cost,
	`a buffer is made on each pass of a loop, and doesn't outlive the pass

	for {
		buf := make([]byte, 32<<10)
		n, err := conn.Read(buf)
		...
	}

Make it once, before the loop. Reset a bytes.Buffer on each pass, and clear a
slice if the pass relies on its zeros. That is why there is no fix.

A small buffer that the compiler can keep on the stack is not reported, nor one
that is given to a function that might keep it.`, runLoopBuffer)

func runLoopBuffer(pass *rule.Pass) {
	decls := code.Declarations(pass.TypesInfo, pass.Root)
	for c := range pass.Root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil)) {
		body, ok := everyPass(c)
		if !ok {
			continue
		}
		for target, value := range code.Assignments(c.Node()) {
			id, _ := target.(*ast.Ident)
			v, _ := pass.TypesInfo.Defs[id].(*types.Var)
			_, isVarDecl := c.Node().(*ast.ValueSpec)
			if v == nil || v.Name() == "_" || value == nil && !isVarDecl {
				continue
			}
			always, ifLent := allocatesBuffer(pass, v, value)
			if !always && !ifLent {
				continue
			}
			lifetimes := code.Lifetimes{Info: pass.TypesInfo, Decls: decls}
			if fate := lifetimes.Of(v, body); fate == code.Lent || fate == code.Stays && always {
				pass.Reportf(rule.Span{From: c.Node().Pos(), To: lastUse(pass, body, v, c)}, nil,
					"%s is allocated on each pass of the loop, and doesn't outlive it: make it once, and reuse it",
					v.Name())
			}
		}
	}
}

// everyPass returns the body of the loop that a declaration is in. It fails if the
// declaration's branch ends in a return, and so runs only once.
func everyPass(c inspector.Cursor) (body inspector.Cursor, ok bool) {
	blocks := []ast.Node{(*ast.FuncLit)(nil), (*ast.BlockStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)}
	for around := range c.Enclosing(blocks...) {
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

// allocatesBuffer reports whether a variable's value is a buffer on the heap: always, or only
// if it is lent to an interface.
func allocatesBuffer(pass *rule.Pass, v *types.Var, value ast.Expr) (always, ifLent bool) {
	// A smaller buffer is as cheap to allocate as to reuse. The compiler keeps no larger make on the stack.
	const smallestWorthReusing, largestOnStack = 64, 64 << 10
	info := pass.TypesInfo
	if code.Name(v.Type()) == "bytes.Buffer" {
		return isNewBytesBuffer(info, v, value), false
	}
	name, args := code.Builtin(info, value)
	slice, ok := v.Type().Underlying().(*types.Slice)
	if !ok || name != "make" || !code.Is[*types.Basic](slice.Elem()) {
		return false, false
	}
	length, constant := code.Int(info, args[len(args)-1])
	size := length * code.Sizeof(pass.TypesSizes, slice.Elem())
	return !constant || size > largestOnStack, size >= smallestWorthReusing
}

// isNewBytesBuffer reports whether a value is a bytes.Buffer that will have an array of its own.
func isNewBytesBuffer(info *types.Info, v *types.Var, value ast.Expr) bool {
	switch value := code.WithoutAddress(value).(type) {
	case nil:
		return !code.Is[*types.Pointer](v.Type())
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		fn := code.Callee(info, value)
		if fn == nil {
			builtin, _ := code.Builtin(info, value)
			return builtin == "new"
		}
		if fn.FullName() == "bytes.NewBuffer" {
			builtin, _ := code.Builtin(info, value.Args[0])
			return builtin == "make" || info.Types[value.Args[0]].IsNil()
		}
		return fn.FullName() == "bytes.NewBufferString"
	}
	return false
}

// lastUse returns where a finding should end. A bytes.Buffer allocates when it is written to,
// so a profile shows its cost on those lines.
func lastUse(pass *rule.Pass, body inspector.Cursor, v *types.Var, declaration inspector.Cursor) token.Pos {
	end := declaration.Node().End()
	for use := range body.Preorder((*ast.Ident)(nil)) {
		if pass.TypesInfo.Uses[use.Node().(*ast.Ident)] == v && code.Name(v.Type()) == "bytes.Buffer" {
			end = max(end, use.Node().End())
		}
	}
	return end
}
