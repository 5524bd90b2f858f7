package pools

import (
	"go/ast"
	"go/types"
	"iter"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// PutValue finds a Put into a sync.Pool that allocates.
var PutValue = rule.New("putvalue", rule.Cost, `a value that is not a pointer is Put into a sync.Pool

Put takes an interface, and a slice or a struct is copied to the heap to
become one. So each Put allocates.

	buffers.Put(b[:0])

Pool a pointer, and Put the same one that Get gave:

	p := buffers.Get().(*[]byte)
	*p = (*p)[:0]
	buffers.Put(p)

pool.Slices and pool.Buffers need no such care.`, func(pass *rule.Pass) {
	for c, pool := range poolCalls(pass, "Put") {
		call := c.Node().(*ast.CallExpr)
		if tv := pass.TypesInfo.Types[call.Args[0]]; pool == "sync.Pool" && tv.Value == nil && !fitsInterface(tv.Type) && !isEmpty(pass, tv.Type) {
			pass.Reportf(call, nil, "Put allocates, as %s is not a pointer: pool a pointer to it", types.TypeString(tv.Type, (*types.Package).Name))
		}
	}
})

func isEmpty(pass *rule.Pass, t types.Type) bool {
	return !code.Is[*types.Slice](t) && code.Sizeof(pass.TypesSizes, t) <= 1
}

// fitsInterface reports whether a type goes into an interface as it is.
func fitsInterface(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return t.NumFields() == 1 && fitsInterface(t.Field(0).Type())
	case *types.Array:
		return t.Len() == 1 && fitsInterface(t.Elem())
	case *types.Basic:
		return t.Kind() == types.UnsafePointer || t.Kind() == types.UntypedNil
	}
	return !code.Is[*types.Slice](t)
}

// poolCalls yields the calls of a method of sync.Pool or pool.Objects, with that name.
func poolCalls(pass *rule.Pass, method string) iter.Seq2[inspector.Cursor, string] {
	return func(yield func(inspector.Cursor, string) bool) {
		for c := range pass.Root.Preorder((*ast.CallExpr)(nil)) {
			call := c.Node().(*ast.CallExpr)
			fn := code.Callee(pass.TypesInfo, call)
			if fn == nil || fn.Name() != method || fn.Signature().Recv() == nil || len(call.Args) != fn.Signature().Params().Len() {
				continue
			}
			if pool := code.Name(fn.Signature().Recv().Type()); (pool == "sync.Pool" || pool == ourPool+".Objects") && !yield(c, pool) {
				return
			}
		}
	}
}
