package sizes

import (
	"go/ast"
	"go/types"
	"math/bits"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// LargeLocal finds a large variable on the stack.
var LargeLocal = rule.New("largelocal", rule.Cost,
	`a large local is zeroed on each call, or swells every goroutine's stack

	func relay(c *conn) {
		var buf [16 << 10]byte
		...
	}

A stack is a power of two, so each goroutine here holds 32 KiB for as long as
it runs. In a function that is called often, the cost is the zeroing instead.
Make it smaller, keep it in a struct that lasts, or take it from a pool while
it is needed.

It reports from 8 KiB, if the compiler has put the variable in the frame.`, runLargeLocal, compiler)

func runLargeLocal(pass *rule.Pass) {
	// The runtime keeps about this much of each stack free.
	const stackGuard = 1 << 10
	// A local of this size takes a new goroutine to 16 KiB, which is eight times its usual start.
	const least = 8 << 10
	for _, a := range allocations(pass, least) {
		d := decisionsOf(pass)
		frame := d.frameOf(a.Cursor)
		if d.onHeap[d.at(a.at)] || frame < a.size {
			continue
		}
		takes := a.name() + " takes " + bytesize.Format(a.size)
		switch function, _ := code.Function(a.Cursor); {
		case isStarted(pass, function):
			stack := bytesize.Format(1 << bits.Len64(uint64(frame+stackGuard-1)))
			pass.Reportf(a.Node(), nil,
				"%s, so each goroutine that starts here has a stack of at least %s: shrink or pool it", takes, stack)
		case a.zeroed:
			pass.Reportf(a.Node(), nil, "%s of the stack, and is zeroed on each call: shrink, reuse or pool it", takes)
		default:
			pass.Reportf(a.Node(), nil, "%s of the stack, and is filled on each call: use a pointer", takes)
		}
	}
}

// isStarted reports whether a go statement of the package runs a function, directly or from a literal.
func isStarted(pass *rule.Pass, function inspector.Cursor) bool {
	var declared types.Object
	if decl, ok := function.Node().(*ast.FuncDecl); ok {
		declared = pass.TypesInfo.Defs[decl.Name]
	}
	for c := range pass.Root.Preorder((*ast.GoStmt)(nil)) {
		if code.Contains(c.Node(), func(call *ast.CallExpr) bool {
			fn := code.Callee(pass.TypesInfo, call)
			return call.Fun == function.Node() || fn != nil && fn == declared
		}) {
			return true
		}
	}
	return false
}
