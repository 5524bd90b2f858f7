package pools

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A summary is what a function does with pools. It is a fact, so its fields are exported.
type summary struct {
	Gets  bool // its first result is from a pool
	Stale bool // that result may hold the last owner's data

	Puts   operandSet // it gives these to a pool
	Resets bool       // it empties them first

	Pool poolID // the one that it gets from or puts into

	Views  operandSet // its first result may lead to these
	Inside operandSet // those of Views whose memory the result points into
	Whole  operandSet // those of Views that the result is, or holds whole

	LaterViews [2]operandSet // its second and third results are slices that may point into these

	Detaches operandSet // it parts these from their arrays, so earlier views are safe to keep
	Decodes  operandSet // it decodes into these, and leaves alone what the input doesn't mention
	Refills  operandSet // its first result is a view of a reader in these, which its next call overwrites
}

func (*summary) AFact()           {}
func (s *summary) String() string { return fmt.Sprintf("%+v", *s) }

// An operandSet has a bit for each of a function's first 64 parameters, the receiver first.
type operandSet uint64

func (set operandSet) has(i int) bool { return set&(1<<i) != 0 }

// of returns the operands of a call that are in the set.
func (set operandSet) of(info *types.Info, call *ast.CallExpr) (operands []ast.Expr) {
	if set == 0 {
		return nil
	}
	for i, operand := range code.Operands(info, call) {
		if set.has(i) {
			operands = append(operands, operand)
		}
	}
	return operands
}

// summaryOfCall returns the summary of the function that is called. If that is a pool's own
// Get or Put, the summary is of that pool.
func (s *survey) summaryOfCall(call *ast.CallExpr) summary {
	fn := code.Callee(s.info, call)
	if fn == nil || fn.Pkg() == nil {
		return summary{}
	}
	sum, known := knownSummary(fn)
	if !known {
		return s.summaryOf(fn)
	}
	if fn.Signature().Recv() != nil {
		pool := code.Operands(s.info, call)[0]
		sum.Pool = s.identify(pool)
		if code.Name(s.info.TypeOf(pool)) == objectsType {
			sum.Resets = s.maySet(pool, "Reset")
		}
	}
	sum.Stale = sum.Gets && !sum.Resets
	return sum
}

// summaryOf surveys one of the package's functions the first time that it is asked for, so
// callees are surveyed before their callers. Other packages' summaries are facts.
func (s *survey) summaryOf(fn *types.Func) summary {
	if sum, ok := s.summaries[fn]; ok {
		return sum
	}
	// A recursive call sees this empty summary.
	var sum summary
	s.summaries[fn] = sum
	if _, known := knownSummary(fn); known {
		return sum
	}
	if decl, ours := s.decls[fn]; ours {
		s.findViews(fn, decl.Node().(*ast.FuncDecl).Body, &sum)
		s.walk(decl, fn, &sum)
		sum.Refills = s.followViews(decl, code.Parameters(fn))
	} else {
		s.pass.ImportObjectFact(fn, &sum)
	}
	s.summaries[fn] = sum
	return sum
}
