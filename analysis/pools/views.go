package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A tracer follows one parameter through its function, to add to the summary where it ends
// up. It has to look at every function of every dependency, so it takes no routes: it reads
// the body once, from the top.
type tracer struct {
	evaluator
	fn        *types.Func
	body      *ast.BlockStmt
	parameter *types.Var
	bit       operandSet
	refs      map[*types.Var]ref
	sum       *summary
}

// findViews adds to a summary how a function's result leads to its parameters, and which of
// them it detaches or decodes into.
func (s *survey) findViews(fn *types.Func, body *ast.BlockStmt, sum *summary) {
	for i, parameter := range code.Parameters(fn) {
		if !canRefer(parameter.Type()) {
			continue
		}
		t := &tracer{fn: fn, body: body, parameter: parameter, bit: 1 << i, sum: sum}
		t.refs = map[*types.Var]ref{parameter: {value: valueID{parameter: parameter}, kind: itself}}
		t.evaluator = evaluator{survey: s, lookup: t.lookupVariable}
		t.trace()
	}
	sum.Views &^= sum.Detaches
	for i := range sum.LaterViews {
		sum.LaterViews[i] &^= sum.Detaches
	}
}

func (t *tracer) lookupVariable(p *path, _ ast.Expr) ref {
	if p.parent != nil {
		return ref{}
	}
	return t.refs[p.last]
}

func (t *tracer) trace() {
	for _, stmt := range t.body.List {
		// Only a statement at the top level is sure to run.
		for target, source := range code.Assignments(stmt) {
			if t.detached(target, source).kind != none && !t.isPutHere(target) {
				t.sum.Detaches |= t.bit
			}
		}
		ast.Inspect(stmt, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncLit:
				return false
			case *ast.AssignStmt, *ast.ValueSpec:
				t.assignAll(node, node == stmt)
			case *ast.CallExpr:
				// A function that knows the parameter's type may reset it first, which only its
				// own package can see.
				isVisible := types.IsInterface(t.parameter.Type()) || !t.fn.Exported()
				if isVisible && t.refOf(t.decodedBy(node)).kind == itself {
					t.sum.Decodes |= t.bit
				}
			case *ast.ReturnStmt:
				t.noteResults(node)
			}
			return true
		})
	}
}

// isPutHere reports whether the function Puts a field into a pool. Clearing that field then
// doesn't make its views safe.
func (t *tracer) isPutHere(field ast.Expr) bool {
	return code.Contains(t.body, func(call *ast.CallExpr) bool {
		operand := t.knownPutOperand(call)
		return operand != nil && code.Same(operand, field)
	})
}

func (t *tracer) assignAll(node ast.Node, sureToRun bool) {
	isLocal := func(id *ast.Ident) bool { return code.IsLocal(code.Var(t.info, id)) }
	refs := t.refsOfSources(node)
	for target, source := range code.Assignments(node) {
		r, v := refs[0], code.Var(t.info, target)
		refs = refs[1:]
		// A default, as in "if len(path) == 0 { path = root }", leaves the other branch a view.
		// A copy, as in "if b != nil { b = clone(b) }", doesn't. No branch makes a view of what was none.
		isDefault := source != nil && !code.Contains(source, isLocal)
		switch {
		case v == nil:
			t.storeIn(code.Root(t.info, target), r)
		case sureToRun || v.Pos() == target.Pos() || !isDefault && t.refs[v].kind != none:
			t.refs[v] = r
		}
	}
}

// storeIn notes that a variable has been given a ref, in a field or an element.
func (t *tracer) storeIn(v *types.Var, r ref) {
	if v != nil && t.refs[v].kind == none && (code.Declares(t.body, v) || v.Kind() == types.ResultVar) {
		t.refs[v] = r.as(holder)
	}
}

func (t *tracer) noteResults(ret *ast.ReturnStmt) {
	results := t.fn.Signature().Results()
	refs := t.refsOf(ret.Results, results.Len())
	for i, r := range refs {
		if len(ret.Results) == 0 {
			r = t.refs[results.At(i)]
		}
		isView := r.kind == itself || r.kind == view
		if i == 0 {
			t.noteFirstResult(r)
		} else if i <= len(t.sum.LaterViews) && isView && code.Is[*types.Slice](results.At(i).Type()) {
			t.sum.LaterViews[i-1] |= t.bit
		}
	}
}

func (t *tracer) noteFirstResult(r ref) {
	if r.kind == none {
		return
	}
	// A parser may well leave its reader in what it returns, and never touch it again.
	result := t.fn.Signature().Results().At(0).Type()
	isWrapper := isStream(result) || r.kind == holder && hasPrefix(t.fn, "new", "wrap")
	if types.IsInterface(t.parameter.Type()) && !isWrapper {
		return
	}
	t.sum.Views |= t.bit
	if !r.partial {
		t.sum.Whole |= t.bit
	}
	if r.kind == view {
		t.sum.Inside |= t.bit
	}
}

func hasPrefix(fn *types.Func, prefixes ...string) bool {
	name := strings.ToLower(fn.Name())
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// The methods by which something reads from, or writes to, what it was made around.
var streamMethods = []string{
	"Read", "ReadByte", "ReadLine", "ReadString", "WriteTo", "Scan", "Decode", "NextPart",
	"Write", "WriteString", "Encode", "Flush",
}

// isStream reports whether a type has one of the streamMethods.
func isStream(t types.Type) bool {
	return slices.ContainsFunc(streamMethods, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		_, ok := method.(*types.Func)
		return ok
	})
}

// waits reports whether an expression is a receive or a call of Wait.
func (s *survey) waits(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		return code.CalleeName(s.info, call) == "Wait"
	}
	receive, ok := e.(*ast.UnaryExpr)
	return ok && receive.Op == token.ARROW
}
