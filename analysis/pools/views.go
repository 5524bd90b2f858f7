package pools

import (
	"go/ast"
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

	returnsOther bool // some return gives a first result that is neither nil nor from the parameter
}

// These keep their first operand in what they return, by ways that a tracer can't follow.
var wrappingFunctions = []string{"io.MultiReader", "io.MultiWriter", "net/http.ReadRequest", "net/http.ReadResponse"}

// findViews adds to a summary how a function's result leads to its parameters, and which of
// them it keeps or detaches.
func (s *survey) findViews(fn *types.Func, body *ast.BlockStmt, sum *summary) {
	for i, parameter := range code.Parameters(fn) {
		if !canRefer(parameter.Type()) {
			continue
		}
		t := &tracer{fn: fn, body: body, parameter: parameter, bit: 1 << i, sum: sum}
		t.refs = map[*types.Var]ref{parameter: {value: valueID{parameter: parameter}, kind: itself}}
		t.evaluator = evaluator{survey: s, lookup: t.lookupVariable}
		t.trace()
		// A flag that comes with the result may tell the caller which of the two it has.
		if t.returnsOther && returnsFlag(fn) {
			sum.Views &^= t.bit
		}
	}
	sum.Views &^= sum.Detaches
	for i := range sum.LaterViews {
		sum.LaterViews[i] &^= sum.Detaches
	}
	if slices.Contains(wrappingFunctions, fn.Pkg().Path()+"."+fn.Name()) {
		sum.Views |= 1
		sum.Whole |= 1
	}
}

func returnsFlag(fn *types.Func) bool {
	isFlag := func(v *types.Var) bool { return types.Identical(v.Type(), types.Typ[types.Bool]) }
	return slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), isFlag)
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
			if code.Is[*types.Slice](t.parameter.Type()) && t.retains(node) {
				t.sum.Retains |= t.bit
			}
			switch node := node.(type) {
			case *ast.FuncLit:
				return false
			case *ast.AssignStmt, *ast.ValueSpec:
				t.assignAll(node, node == stmt)
			case *ast.CallExpr:
				if keeper, r := t.kept(node); r.kind != none {
					t.storeIn(code.Root(t.info, keeper), r)
				}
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

// retains reports whether a node keeps the parameter beyond the call, along with those of other calls.
func (t *tracer) retains(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.SendStmt:
		return t.refOf(node.Value).kind != none && !code.Contains(t.body, t.waits)
	case *ast.GoStmt:
		return t.startedWith(node.Call).kind != none && !code.Contains(t.body, t.waits)
	case *ast.CallExpr:
		return t.anyOf(t.summaryOfCall(node).Retains.of(t.info, node)).kind != none && t.retainsForCaller(node)
	case *ast.AssignStmt:
		target, root := node.Lhs[0], code.Root(t.info, node.Lhs[0])
		if root == nil || code.Declares(t.body, root) || code.IsLocal(root) && !isShared(root.Type()) {
			return false
		}
		// A list that the function also cuts is a stack, or a batch that it empties.
		isCut := func(other *ast.AssignStmt) bool { return other != node && code.Same(other.Lhs[0], target) }
		return t.collected(target, node.Rhs[0]).kind != none && !code.Contains(t.body, isCut)
	}
	return false
}

// retainsForCaller reports whether what a call retains outlasts this function too. A method
// retains it in its receiver, which may be this function's own.
func (t *tracer) retainsForCaller(call *ast.CallExpr) bool {
	first := code.Root(t.info, code.Operands(t.info, call)[0])
	return first != nil && !code.Declares(t.body, first) && !code.Contains(t.body, t.waits)
}

// isShared reports whether a caller sees what is stored through a parameter of some type.
func isShared(t types.Type) bool { return code.Is[*types.Pointer](t) || code.Is[*types.Map](t) }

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
	// Which of two buffers ends up where depends on how often they are swapped.
	if set, ok := node.(*ast.AssignStmt); ok && !sureToRun && len(set.Rhs) == 2 && code.Same(set.Lhs[0], set.Rhs[1]) {
		clear(refs)
	}
	for target, source := range code.Assignments(node) {
		r, v := refs[0], code.Var(t.info, target)
		refs = refs[1:]
		// A default, as in "if len(path) == 0 { path = root }", leaves the other branch a view.
		// A copy, as in "if b != nil { b = clone(b) }", doesn't.
		isDefault := !sureToRun && source != nil && !code.Contains(source, isLocal)
		if v != nil && !isDefault && (sureToRun || !t.mayBeOutgrown(target, source)) {
			t.refs[v] = r
		} else if v == nil && r.kind != none {
			t.storeIn(code.Root(t.info, target), r)
		}
	}
}

// mayBeOutgrown reports whether an assignment chooses a slice that was appended to over a new one.
// A function does that when it has seen that append moved the slice to an array of its own.
func (t *tracer) mayBeOutgrown(target, source ast.Expr) bool {
	cut, ok := source.(*ast.SliceExpr)
	return ok && t.refOf(cut.X).appended.IsValid() && code.Contains(t.body, func(set *ast.AssignStmt) bool {
		return code.Same(set.Lhs[0], target) && t.allocatesBuffer(set.Rhs[0])
	})
}

// storeIn notes that a variable has been given a ref, in a field or an element.
func (t *tracer) storeIn(v *types.Var, r ref) {
	switch {
	case v == nil || t.refs[v].kind != none:
		// It leads to the parameter already, or can't be followed.
	case v == code.Parameters(t.fn)[0]:
		if isSetter(t.fn) && !r.partial {
			t.sum.Keeps |= t.bit
			t.refs[v] = r.as(holder) // a builder goes on to return it
		}
	case code.Declares(t.body, v) || v.Kind() == types.ResultVar:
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
			t.returnsOther = t.returnsOther || r.kind == none && len(ret.Results) > 0 && t.isComputed(ret.Results[0])
		} else if i <= len(t.sum.LaterViews) && isView && code.Is[*types.Slice](results.At(i).Type()) {
			t.sum.LaterViews[i-1] |= t.bit
		}
	}
}

func (t *tracer) isComputed(e ast.Expr) bool {
	return !t.info.Types[e].IsNil() && t.info.Types[e].Value == nil
}

func (t *tracer) noteFirstResult(r ref) {
	if r.kind == none {
		return
	}
	// A parser may well leave its reader in what it returns, and never touch it again.
	result := t.fn.Signature().Results().At(0).Type()
	if types.IsInterface(t.parameter.Type()) && !isStream(result) && (r.kind != holder || !isConstructor(t.fn)) {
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

// isSetter reports whether a function's name says that it keeps what it is given. Another
// may store an operand only for as long as it runs.
func isSetter(fn *types.Func) bool { return hasPrefix(fn, "reset", "init", "set", "with", "add") }

func isConstructor(fn *types.Func) bool { return hasPrefix(fn, "new", "wrap") }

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
