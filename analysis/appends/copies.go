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

// A fieldAppend is an append to a field in the array that it has, or a call that makes one.
type fieldAppend struct {
	at    ast.Expr
	field fieldChain
}

// reportCopies reports the appends to a field of a copied struct that is then returned.
func reportCopies(pass *rule.Pass, fs *functions) {
	for function := range pass.Root.Preorder((*ast.FuncDecl)(nil)) {
		fn, _ := fs.info.Defs[function.Node().(*ast.FuncDecl).Name].(*types.Func)
		if !fs.decls[fn].Valid() {
			continue
		}
		for _, c := range fs.returnedCopies(fn) {
			for _, a := range fs.changesTo(c.v, function, c.settled).appends {
				// If each copy appends the same, overwriting it changes nothing.
				if !addsVariable(fs.info, a.at, c.v, c.original) {
					continue
				}
				pass.Reportf(a.at, nil,
					"%s is a copy, so this append to %[1]s%s may overwrite another copy's: clip or copy it first",
					c.v.Name(), a.field)
			}
		}
	}
}

// A structCopy is a variable with a shallow copy of a struct, or with a pointer to one.
type structCopy struct {
	v, original *types.Var
	settled     []fieldChain // what the function that made the copy has replaced in it
}

// returnedCopies returns the copies of a caller's struct that a function returns, as a second one
// beside the original.
func (fs *functions) returnedCopies(fn *types.Func) (copies []structCopy) {
	for _, v := range fs.returnedVariables(fs.decls[fn]) {
		c := fs.copyIn(v, fs.decls[fn], true)
		if !slices.Contains(code.Parameters(fn), c.original) {
			continue
		}
		// A function that takes a struct and returns it, as it is or in an interface, is most often
		// one step of a chain that drops the old value. Unknown callers may well keep both.
		isStep := code.Is[*types.Struct](c.original.Type()) && !fs.returnsAddress(fs.decls[fn], v)
		if !isStep || fn.Signature().Recv() == c.original && isPublic(fn) {
			copies = append(copies, c)
		}
	}
	return copies
}

func (fs *functions) returnsAddress(function inspector.Cursor, v *types.Var) bool {
	return code.Contains(function.Node(), func(ret *ast.ReturnStmt) bool {
		return len(ret.Results) > 0 && code.Root(fs.info, ret.Results[0]) == v &&
			code.Is[*types.Pointer](fs.info.TypeOf(ret.Results[0]))
	})
}

// isPublic reports whether other modules can call a method, and name what it returns.
func isPublic(method *types.Func) bool {
	result, _ := types.Unalias(method.Signature().Results().At(0).Type()).(*types.Named)
	isInternal := slices.Contains(strings.Split(method.Pkg().Path(), "/"), "internal")
	return method.Exported() && result != nil && result.Obj().Exported() && !isInternal
}

// returnedVariables returns the local variables that are a function's first result, or that it points to.
func (fs *functions) returnedVariables(function inspector.Cursor) (all []*types.Var) {
	for c := range function.Preorder((*ast.ReturnStmt)(nil)) {
		ret := c.Node().(*ast.ReturnStmt)
		if in, _ := code.Function(c); in != function || len(ret.Results) == 0 {
			continue
		}
		if v := code.Var(fs.info, code.WithoutAddress(ret.Results[0])); code.IsLocal(v) && !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// copyIn says what a variable is a copy of. Its original is nil if it is none. If throughCalls is
// set, the copy may come from a method such as clone.
func (fs *functions) copyIn(v *types.Var, function inspector.Cursor, throughCalls bool) structCopy {
	source := fs.firstValue(v, function)
	if source == nil && code.Is[*types.Struct](v.Type()) {
		return structCopy{v: v, original: v}
	}
	call, isCall := source.(*ast.CallExpr)
	if !isCall {
		if star, ok := source.(*ast.StarExpr); ok && code.Is[*types.Struct](fs.info.TypeOf(star)) {
			return structCopy{v: v, original: code.Var(fs.info, star.X)}
		}
		if code.Is[*types.Struct](v.Type()) {
			return structCopy{v: v, original: code.Var(fs.info, source)}
		}
		return structCopy{}
	}
	callee, parameters := fs.callee(call)
	if !throughCalls || len(parameters) != 1 || len(code.Operands(fs.info, call)) != 1 {
		return structCopy{}
	}
	returned := fs.returnedVariables(callee)
	if len(returned) != 1 || fs.copyIn(returned[0], callee, false).original != parameters[0] {
		return structCopy{}
	}
	settled := fs.changesTo(returned[0], callee, nil).settled
	return structCopy{v, code.Var(fs.info, code.Operands(fs.info, call)[0]), settled}
}

// firstValue returns what a variable is declared with, or nil. For c := new(T), that is what *c is set to.
func (fs *functions) firstValue(v *types.Var, function inspector.Cursor) ast.Expr {
	for c := range function.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil)) {
		for target, value := range code.Assignments(c.Node()) {
			name, _ := code.Builtin(fs.info, value)
			star, _ := target.(*ast.StarExpr)
			isPointee := star != nil && code.Var(fs.info, star.X) == v && v.Kind() == types.LocalVar
			if target.Pos() == v.Pos() && name != "new" || isPointee {
				return value
			}
		}
	}
	return nil
}

// isDerivation matches an append to a field of an exported method's receiver, whose result goes to
// the same field of another struct, as in "return &logger{tags: append(l.tags, tag)}".
func (fs *functions) isDerivation(appended inspector.Cursor) bool {
	info, call := fs.info, appended.Node().(*ast.CallExpr)
	field, root := code.Field(info, call.Args[0]), code.Root(info, call.Args[0])
	function, body := code.Function(appended)
	decl, _ := function.Node().(*ast.FuncDecl)
	if field == nil || root == nil || root.Kind() != types.RecvVar || decl == nil || !decl.Name.IsExported() {
		return false
	}
	var target *types.Var
	if pair, ok := appended.Parent().Node().(*ast.KeyValueExpr); ok && code.Var(info, pair.Key) != nil {
		target = code.Var(info, pair.Key).Origin()
	}
	for assigned, value := range code.Assignments(appended.Parent().Node()) {
		if other := code.Root(info, assigned); value == call && other != nil && code.Declares(body, other) {
			target = code.Field(info, assigned)
		}
	}
	if target != field || decl.Type.Results == nil || !addsVariable(info, call, root) {
		return false
	}
	// A method that sets the receiver's own field, or calls one that does, minds who has the array.
	chain, _ := chainOf(info, call.Args[0], root)
	settled := fs.changesTo(root, function, nil).settled
	return !slices.Contains(settled, chain) && !isStoredBack(info, body, call.Args[0])
}

// changes is what a function does to the fields of one struct, itself or through those that it
// gives the struct's address to.
type changes struct {
	appends []fieldAppend // the first to each field, unless that is replaced before
	settled []fieldChain  // each field that is appended to or replaced
}

func (ch *changes) addAppend(at ast.Expr, field fieldChain) {
	if !slices.ContainsFunc(ch.settled, func(outer fieldChain) bool { return outer.covers(field) }) {
		ch.appends = append(ch.appends, fieldAppend{at, field})
	}
}

func (ch *changes) settle(field fieldChain) {
	if !slices.Contains(ch.settled, field) {
		ch.settled = append(ch.settled, field)
	}
}

// changesTo returns a function's changes to a variable's struct, in which some fields are settled already.
func (fs *functions) changesTo(v *types.Var, function inspector.Cursor, settled []fieldChain) changes {
	ch, first := changes{settled: settled}, fs.firstValue(v, function)
	for c := range function.Preorder((*ast.AssignStmt)(nil), (*ast.CallExpr)(nil)) {
		if call, ok := c.Node().(*ast.CallExpr); ok {
			fs.addChangesOfCall(&ch, call, v)
		}
		for target, value := range code.Assignments(c.Node()) {
			field, ok := chainOf(fs.info, target, v)
			if makesCopy := target.Pos() == v.Pos() || value != nil && value == first; !ok || makesCopy {
				continue
			}
			name, args := code.Builtin(fs.info, value)
			if name == "append" && code.Same(args[0], target) && addsVariable(fs.info, value, v) {
				ch.addAppend(value, field)
			}
			ch.settle(field)
		}
	}
	return ch
}

func (fs *functions) addChangesOfCall(ch *changes, call *ast.CallExpr, v *types.Var) {
	callee, parameters := fs.callee(call)
	for i, operand := range code.Operands(fs.info, call) {
		outer, ok := chainOf(fs.info, operand, v)
		if !ok || i >= len(parameters) || !fs.isAddressFor(operand, outer, parameters[i]) {
			continue
		}
		inner, seen := fs.changesThrough[parameters[i]]
		if !seen {
			fs.changesThrough[parameters[i]] = changes{} // for a recursive call
			inner = fs.changesTo(parameters[i], callee, nil)
			fs.changesThrough[parameters[i]] = inner
		}
		for _, a := range inner.appends {
			ch.addAppend(call, outer+a.field)
		}
		for _, field := range inner.settled {
			ch.settle(outer + field)
		}
	}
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
