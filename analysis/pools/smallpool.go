package pools

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
	"github.com/presize-dev/presize/internal/bytesize"
)

// SmallPool finds a pool that is slower than no pool.
var SmallPool = rule.New("smallpool", rule.Cost,
	`a pooled object is so small and short-lived that it costs more than it saves

A Get and a Put take some 15 ns. A small variable that doesn't leave its
function is on the stack, and takes next to nothing.

	p := points.Get().(*point)
	defer points.Put(p)

Declare it instead:

	var p point

It reports objects of up to 128 bytes that hold no slice, map or pointer to
reuse, and that go nowhere but to the Put. "presize lab breakeven" measures the
line on your machine.`, runSmallPool, flow)

func runSmallPool(pass *rule.Pass) {
	// Zeroing this much on the stack is still much cheaper than a Get and a Put.
	const largest = 128
	s := surveyOf(pass)
	for get := range s.directCalls("Get") {
		if _, asserted := get.Parent().Node().(*ast.TypeAssertExpr); asserted {
			get = get.Parent()
		}
		assignment := get.Parent().Node()
		for target, source := range code.Assignments(assignment) {
			v := code.Var(s.info, target)
			if source != get.Node() || v == nil || v.Kind() != types.LocalVar || !code.Is[*types.Pointer](v.Type()) {
				continue
			}
			object := code.Pointee(v.Type())
			size := code.Sizeof(pass.TypesSizes, object)
			if size > 0 && size <= largest && isFlat(object) && s.goesOnlyToPut(v, get) {
				pass.Reportf(assignment, nil,
					"%s is %s and never leaves this function: a variable on the stack is faster than a pool",
					v.Name(), bytesize.Format(size))
			}
		}
	}
}

// goesOnlyToPut reports whether a variable is Put, and could be on the stack if it were not.
func (s *survey) goesOnlyToPut(v *types.Var, get inspector.Cursor) bool {
	isPut := false
	lifetimes := code.Lifetimes{Info: s.info, Decls: s.decls, Harmless: func(call *ast.CallExpr) bool {
		puts := s.summaryOfCall(call).Puts != 0
		isPut = isPut || puts
		return puts
	}}
	function, _ := code.Function(get)
	return lifetimes.Of(v, function) == code.Stays && isPut
}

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
