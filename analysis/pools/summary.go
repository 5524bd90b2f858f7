package pools

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A summary is what a function does with pools. Its masks have a bit for each
// parameter, the receiver first.
type summary struct {
	Gets  bool // its first result is from a pool
	Stale bool // and may hold the last owner's data

	Puts   uint64
	Resets bool // what it puts
	Pool   string

	Views uint64 // its first result may point into these
	Drops uint64 // these let go of their arrays, so that earlier views are the only owners
}

func (*summary) AFact()           {}
func (s *summary) String() string { return fmt.Sprintf("%+v", *s) }

const ourPool = "github.com/presize-dev/presize/pool"

// summaryOfCall also names the pool, if the call is one of its own methods.
func (s *survey) summaryOfCall(call *ast.CallExpr) summary {
	fn := code.Callee(s.info, call)
	if fn == nil || fn.Pkg() == nil {
		return summary{}
	}
	sum, known := knownPool(fn)
	if !known {
		return s.summaryOf(fn)
	}
	if fn.Signature().Recv() != nil {
		pool := code.Operands(s.info, call)[0]
		if sum.Pool = s.poolName(pool); code.Name(s.info.TypeOf(pool)) == ourPool+".Objects" {
			sum.Resets = s.mayHave(pool, "Reset")
		}
	}
	sum.Stale = sum.Gets && !sum.Resets
	return sum
}

func knownPool(fn *types.Func) (sum summary, known bool) {
	if fn.Name() != "Get" && fn.Name() != "Put" {
		return summary{}, false
	}
	receiver := fn.Signature().Recv()
	switch path := fn.Pkg().Path(); {
	case path == "sync" && receiver != nil && code.Name(receiver.Type()) == "sync.Pool":
	case path == ourPool || strings.HasSuffix(path, "/bytebufferpool"):
		sum.Resets = true
	default:
		return summary{}, false
	}
	if sum.Gets = fn.Name() == "Get"; !sum.Gets {
		sum.Puts = 1 << len(code.Parameters(fn)) >> 1
	}
	return sum, true
}

// poolVar returns the variable or field that a pool is, or nil.
func (s *survey) poolVar(pool ast.Expr) *types.Var {
	if field := code.Field(s.info, pool); field != nil {
		return field
	}
	return code.Root(s.info, pool)
}

func (s *survey) poolName(pool ast.Expr) string {
	if v := s.poolVar(pool); v != nil {
		return fmt.Sprint(v.Pkg().Path(), ".", v.Name(), ":", s.line(v.Pos()))
	}
	return ""
}

// mayHave reports whether a field of a pool.Objects may be set.
func (s *survey) mayHave(pool ast.Expr, field string) bool {
	if v := s.poolVar(pool); v == nil || v.Pkg() != s.pass.Pkg || v.Kind() == types.ParamVar {
		return true
	}
	want, _, _ := types.LookupFieldOrMethod(s.info.TypeOf(pool), true, s.pass.Pkg, field)
	for _, used := range s.info.Uses {
		if used.Pos() == want.Pos() && types.Identical(used.Type(), want.Type()) {
			return true
		}
	}
	return false
}

func (s *survey) summaryOf(fn *types.Func) summary {
	if sum := s.summaries[fn]; sum != nil {
		return *sum
	}
	sum := new(summary)
	s.summaries[fn] = sum // what recursion sees
	decl, ours := s.decls[fn]
	if _, known := knownPool(fn); known {
		return *sum
	}
	if !ours {
		s.pass.ImportObjectFact(fn, sum)
		return *sum
	}
	var found summary
	s.findViews(fn, decl.Node().(*ast.FuncDecl).Body, &found)
	s.walk(decl, fn, &found)
	*sum = found
	return found
}

// findViews reads a body once, from the top. So it misses some views, and makes up none.
func (s *survey) findViews(fn *types.Func, body *ast.BlockStmt, sum *summary) {
	refs := map[string]ref{}
	for i, parameter := range code.Parameters(fn) {
		if refers(parameter.Type()) && !types.IsInterface(parameter.Type()) && i < 64 {
			refs[varPath(parameter)] = ref{value: valueID(i + 1), kind: itself}
		}
	}
	if len(refs) == 0 {
		return
	}
	e := evaluator{s, func(path string, _ ast.Expr) ref { return refs[path] }}
	for _, stmt := range body.List {
		for target, value := range code.Initialisers(stmt) {
			if r := e.dropped(target, value); r.kind != none {
				sum.Drops |= 1 << (r.value - 1)
			}
		}
		ast.Inspect(stmt, func(node ast.Node) bool {
			for target, value := range code.Initialisers(node) {
				if v := code.Var(s.info, target); v != nil {
					refs[varPath(v)] = e.eval(value)
				}
			}
			if ret, ok := node.(*ast.ReturnStmt); ok && len(ret.Results) > 0 {
				if r := e.eval(ret.Results[0]); r.kind != none {
					sum.Views |= 1 << (r.value - 1)
				}
			}
			_, closure := node.(*ast.FuncLit)
			return !closure
		})
	}
	sum.Views &^= sum.Drops
}
