package pools

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// SmallPool finds a pool that is slower than no pool.
var SmallPool = rule.New("smallpool", rule.Cost, `a pooled object is so small and short-lived that it costs more than it saves

A Get and a Put take some 15 ns. A small variable that doesn't leave its
function is on the stack, and takes next to nothing.

	p := points.Get().(*point)
	defer points.Put(p)

Declare it instead:

	var p point

It reports objects of up to 128 bytes that hold no slice, map or pointer to
reuse, and that go nowhere but to the Put. "presize lab breakeven" measures the
line on your machine.`, func(pass *rule.Pass) {
	const small = 128
	s := pass.ResultOf[flow].(*survey)
	for c := range poolCalls(pass, "Get") {
		if _, asserted := c.Parent().Node().(*ast.TypeAssertExpr); asserted {
			c = c.Parent()
		}
		for target, value := range code.Initialisers(c.Parent().Node()) {
			v := code.Var(s.info, target)
			if value != c.Node() || !code.IsLocal(v) || !code.Is[*types.Pointer](v.Type()) || v.Kind() != types.LocalVar {
				continue
			}
			put, size := false, code.Sizeof(pass.TypesSizes, code.Pointee(v.Type()))
			lifetimes := code.Lifetimes{Info: s.info, Decls: s.decls, Harmless: func(call *ast.CallExpr) bool {
				puts := s.summaryOfCall(call).Puts != 0
				put = put || puts
				return puts
			}}
			function, _ := code.Function(c)
			if size > 0 && size <= small && isFlat(code.Pointee(v.Type())) && lifetimes.Of(v, function) == code.Stays && put {
				pass.Reportf(c.Parent().Node(), nil, "%s is %s and never leaves this function: a variable on the stack is faster than a pool", v.Name(), rule.Size(size))
			}
		}
	}
}, flow)

// isFlat reports whether a type has no memory but its own to reuse.
func isFlat(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return isFlat(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !isFlat(field.Type()) {
				return false
			}
		}
		return true
	}
	return code.Is[*types.Basic](t)
}
