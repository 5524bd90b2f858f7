package appends

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// A fieldChain is the names that lead from a variable to one of its fields, such as ".prefix.text".
type fieldChain string

// chainOf returns the chain of an expression, if that is a part of a variable's own struct. What
// lies behind a pointer in a field is not copied with the struct.
func chainOf(info *types.Info, e ast.Expr, v *types.Var) (chain fieldChain, ok bool) {
	switch e := ast.Unparen(code.WithoutAddress(e)).(type) {
	case *ast.StarExpr:
		return "", code.Var(info, e.X) == v
	case *ast.SelectorExpr:
		chain, ok = chainOf(info, e.X, v)
		if !ok || code.Field(info, e) == nil {
			return "", false
		}
		// The selection names the embedded fields that the source leaves out.
		t := code.Pointee(info.TypeOf(e.X))
		if chain != "" {
			t = info.TypeOf(e.X)
		}
		return chain.through(t, info.Selections[e].Index())
	default:
		return "", code.Var(info, e) == v
	}
}

// through adds the fields of a struct that some indices choose, one inside the other.
func (chain fieldChain) through(t types.Type, indices []int) (fieldChain, bool) {
	for _, i := range indices {
		fields, ok := t.Underlying().(*types.Struct)
		if !ok {
			return "", false
		}
		chain, t = chain+"."+fieldChain(fields.Field(i).Name()), fields.Field(i).Type()
	}
	return chain, true
}

func (chain fieldChain) covers(inner fieldChain) bool {
	return strings.HasPrefix(string(inner)+".", string(chain)+".")
}

// A fieldAppend is a statement or a call that appends to a field, in the array that it has.
type fieldAppend struct {
	at    ast.Node
	field fieldChain
}

// reportCopies reports the appends to a field of a copied struct that is then returned.
func reportCopies(pass *rule.Pass, fs *functions) {
	for function := range pass.Root.Preorder((*ast.FuncDecl)(nil)) {
		fn, _ := fs.info.Defs[function.Node().(*ast.FuncDecl).Name].(*types.Func)
		if !fs.decls[fn].Valid() {
			continue
		}
		for _, v := range fs.returnedCopies(fn) {
			appends, _ := fs.changesTo(v, function, map[*types.Var]bool{})
			for _, a := range appends {
				pass.Reportf(a.at, nil,
					"%s is a copy, so this append to %[1]s%s may overwrite another copy's: clip or copy it first",
					v.Name(), a.field)
			}
		}
	}
}

// returnedCopies returns the variables that have a shallow copy of a caller's struct, and that a
// function returns as a second one beside the original.
func (fs *functions) returnedCopies(fn *types.Func) (copies []*types.Var) {
	for c := range fs.decls[fn].Preorder((*ast.ReturnStmt)(nil)) {
		ret := c.Node().(*ast.ReturnStmt)
		if in, _ := code.Function(c); in != fs.decls[fn] || len(ret.Results) == 0 {
			continue
		}
		v := code.Var(fs.info, code.WithoutAddress(ret.Results[0]))
		if !code.IsLocal(v) || slices.Contains(copies, v) {
			continue
		}
		original := v
		if source := fs.firstValue(v, fs.decls[fn]); source != nil {
			original = fs.copiedBy(source)
		} else if !code.Is[*types.Struct](v.Type()) {
			continue
		}
		if !slices.Contains(code.Parameters(fn), original) {
			continue
		}
		// A function from a struct to the same type is most often one step of a chain, in which the
		// old value is dropped. The callers of an exported method may well keep both.
		isStep := types.Identical(fn.Signature().Results().At(0).Type(), original.Type()) &&
			code.Is[*types.Struct](original.Type())
		if !isStep || fn.Signature().Recv() == original && fn.Exported() {
			copies = append(copies, v)
		}
	}
	return copies
}

// firstValue returns what a variable is declared with, or nil.
func (fs *functions) firstValue(v *types.Var, function inspector.Cursor) ast.Expr {
	for c := range function.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil)) {
		for target, value := range code.Assignments(c.Node()) {
			if target.Pos() == v.Pos() {
				return value
			}
		}
	}
	return nil
}

// copiedBy returns the variable whose struct an expression makes a shallow copy of, or nil. The
// expression may call a function that does nothing else, as in "c := *l; return &c".
func (fs *functions) copiedBy(e ast.Expr) *types.Var {
	if call, ok := e.(*ast.CallExpr); ok {
		function, parameters := fs.callee(call)
		if len(parameters) != 1 || len(code.Operands(fs.info, call)) != 1 || !fs.onlyCopies(function, parameters[0]) {
			return nil
		}
		return code.Var(fs.info, code.Operands(fs.info, call)[0])
	}
	if !code.Is[*types.Struct](fs.info.TypeOf(e)) {
		return nil
	}
	if star, ok := e.(*ast.StarExpr); ok {
		e = star.X
	}
	return code.Var(fs.info, e)
}

func (fs *functions) onlyCopies(function inspector.Cursor, parameter *types.Var) bool {
	_, body := code.Function(function)
	if len(body.List) != 2 {
		return false
	}
	set, _ := body.List[0].(*ast.AssignStmt)
	ret, _ := body.List[1].(*ast.ReturnStmt)
	if set == nil || ret == nil || len(ret.Results) != 1 {
		return false
	}
	star, _ := set.Rhs[0].(*ast.StarExpr)
	return star != nil && code.Var(fs.info, star.X) == parameter &&
		code.Same(code.WithoutAddress(ret.Results[0]), set.Lhs[0])
}

// changesTo returns the first append to each field of a variable's struct, by a function or by
// those that it gives the struct's address to. It leaves out a field that is replaced before that.
// settled has every field that is appended to or replaced, and open the parameters of the calls under way.
func (fs *functions) changesTo(
	v *types.Var, function inspector.Cursor, open map[*types.Var]bool,
) (appends []fieldAppend, settled []fieldChain) {
	open[v] = true
	defer delete(open, v)
	note := func(at ast.Node, field fieldChain) {
		if !slices.ContainsFunc(settled, func(outer fieldChain) bool { return outer.covers(field) }) {
			appends = append(appends, fieldAppend{at, field})
		}
	}
	for c := range function.Preorder((*ast.AssignStmt)(nil), (*ast.CallExpr)(nil)) {
		for target, value := range code.Assignments(c.Node()) {
			field, ok := chainOf(fs.info, target, v)
			if !ok || target.Pos() == v.Pos() {
				continue
			}
			name, args := code.Builtin(fs.info, value)
			if name == "append" && code.Same(args[0], target) && addsVariable(fs.info, value, v) {
				note(value, field)
			}
			settled = append(settled, field)
		}
		call, ok := c.Node().(*ast.CallExpr)
		if !ok {
			continue
		}
		callee, parameters := fs.callee(call)
		for i, operand := range code.Operands(fs.info, call) {
			outer, ok := chainOf(fs.info, operand, v)
			if !ok || i >= len(parameters) || open[parameters[i]] || !fs.isAddressFor(operand, outer, parameters[i]) {
				continue
			}
			inner, changed := fs.changesTo(parameters[i], callee, open)
			for _, a := range inner {
				note(call, outer+a.field)
			}
			for _, field := range changed {
				settled = append(settled, outer+field)
			}
		}
	}
	return appends, settled
}

// isAddressFor reports whether a parameter points to the very struct or field that an operand names.
func (fs *functions) isAddressFor(operand ast.Expr, chain fieldChain, parameter *types.Var) bool {
	t := fs.info.TypeOf(code.WithoutAddress(operand))
	if chain == "" {
		t = code.Pointee(t)
	}
	return code.Is[*types.Pointer](parameter.Type()) && code.Name(t) != "" && !code.Is[*types.Pointer](t) &&
		code.Name(t) == code.Name(parameter.Type())
}
