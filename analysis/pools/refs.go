package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A valueID stands for a pooled value. It is where that was got or first seen.
type valueID token.Pos

// A ref is how an expression leads to a pooled value.
type ref struct {
	value valueID
	kind  refKind
	grown token.Pos // of an append to it that is yet to be stored back
}

type refKind int

const (
	none   refKind = iota
	itself         // the value that is Put
	view           // a slice of its memory, or a pointer into it
	holder         // something else that has one of those inside
)

func (r ref) as(kind refKind) ref {
	if r.kind != none {
		r.kind = max(r.kind, kind)
	}
	return r
}

// A path names a variable or a chain of its fields, such as "c@120.buf.". So one
// path starts with another if it goes through it.
func varPath(v *types.Var) string { return v.Name() + "@" + strconv.Itoa(int(v.Pos())) + "." }

func (s *survey) path(e ast.Expr) string {
	if field := code.Field(s.info, e); field != nil {
		if base := s.path(ast.Unparen(e).(*ast.SelectorExpr).X); base != "" {
			return base + field.Name() + "."
		}
	}
	if v := code.Var(s.info, e); v != nil && v.Name() != "_" {
		return varPath(v)
	}
	return ""
}

// refers reports whether a value of some type can lead to pooled memory.
func refers(t types.Type) bool {
	if t == nil {
		return false
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind() == types.String || basic.Kind() == types.UnsafePointer
	}
	return !code.Is[*types.Array](t) && t != types.Universe.Lookup("error").Type()
}

// An evaluator finds the ref of an expression, given those of paths.
type evaluator struct {
	*survey
	lookup func(path string, e ast.Expr) ref
}

func (ev evaluator) eval(e ast.Expr) ref {
	if e == nil {
		return ref{}
	}
	t := ev.info.TypeOf(e)
	if all, ok := t.(*types.Tuple); ok && all.Len() > 0 {
		t = all.At(0).Type()
	}
	// A struct that is read out of pooled memory is a copy.
	if r := ev.place(e); refers(t) && (r.kind != view || !code.Is[*types.Struct](t)) {
		return r
	}
	return ref{}
}

// place is eval, but also for what only lies in pooled memory, such as an array.
func (ev evaluator) place(e ast.Expr) ref {
	if path := ev.path(e); path != "" {
		if r := ev.lookup(path, e); r.kind != none {
			return r
		}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.TypeAssertExpr:
		return ev.place(e.X)
	case *ast.StarExpr:
		if t := ev.info.TypeOf(e); !code.Is[*types.Pointer](t) && !types.IsInterface(t) {
			return ev.place(e.X).as(view)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return ev.place(e.X)
		}
	case *ast.SliceExpr:
		r := ev.place(e.X)
		if e.Max != nil && code.IsZero(ev.info, e.Max) {
			return ref{}
		}
		if e.High != nil {
			r.grown = token.NoPos
		}
		if code.Is[*types.Pointer](ev.info.TypeOf(e.X)) {
			return r.as(view)
		}
		return r
	case *ast.SelectorExpr:
		if field := code.Field(ev.info, e); field != nil && ev.owns(field) {
			return inside(ev.place(e.X))
		}
	case *ast.IndexExpr:
		if t := ev.info.TypeOf(e); (!refers(t) || code.Is[*types.Struct](t)) && !code.Is[*types.Map](ev.info.TypeOf(e.X)) {
			return inside(ev.place(e.X))
		}
	case *ast.CompositeLit:
		return ev.anyOf(e.Elts).as(holder)
	case *ast.FuncLit:
		return ev.captured(e).as(holder)
	case *ast.CallExpr:
		return ev.result(e)
	}
	return ref{}
}

// inside is for a part of something. Which part of a holder has the view is unknown.
func inside(r ref) ref {
	if r.kind == holder {
		return ref{}
	}
	return r.as(view)
}

func (ev evaluator) anyOf(all []ast.Expr) ref {
	for _, e := range all {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		if r := ev.eval(e); r.kind != none {
			return r
		}
	}
	return ref{}
}

func (ev evaluator) captured(closure *ast.FuncLit) ref {
	for node := range ast.Preorder(closure.Body) {
		if id, ok := node.(*ast.Ident); ok {
			if v := code.Var(ev.info, id); v != nil && !v.IsField() && v.Pos() < closure.Pos() && ev.eval(id).kind != none {
				return ev.eval(id)
			}
		}
	}
	return ref{}
}

func (ev evaluator) result(call *ast.CallExpr) ref {
	switch name, args := code.Builtin(ev.info, call); name {
	case "append":
		r := ev.eval(args[0])
		if r.kind == none && !call.Ellipsis.IsValid() {
			return ev.anyOf(args[1:]).as(holder)
		}
		if _, resliced := ast.Unparen(args[0]).(*ast.SliceExpr); !resliced && r.kind != none && !r.grown.IsValid() {
			r.grown = call.Pos()
		}
		return r
	case "String", "Slice", "SliceData", "StringData": // of package unsafe
		return ev.eval(args[0]).as(view)
	}
	if code.IsConversion(ev.info, call) {
		if from, to := ev.info.TypeOf(call.Args[0]), ev.info.TypeOf(call); isString(from) != isString(to) && !types.IsInterface(to) {
			return ref{}
		}
		return ev.eval(call.Args[0])
	}

	sum := ev.summaryOfCall(call)
	if sum.Gets {
		return ev.lookup("", call)
	}
	for i, operand := range code.Operands(ev.info, call) {
		if sum.Views>>i&1 == 0 {
			continue
		}
		if r := inside(ev.place(operand)); r.kind != none {
			if t := code.Callee(ev.info, call).Signature().Results().At(0).Type(); !code.Is[*types.Slice](t) && !isString(t) {
				return r.as(holder)
			}
			return r
		}
	}
	return ref{}
}

func isString(t types.Type) bool {
	return t != nil && types.Identical(t.Underlying(), types.Typ[types.String])
}

// within returns the ref of the value whose memory an assignment to target changes.
func (ev evaluator) within(target ast.Expr) ref {
	switch target := ast.Unparen(target).(type) {
	case *ast.StarExpr:
		return inside(ev.place(target.X))
	case *ast.SelectorExpr:
		return inside(ev.place(target.X))
	case *ast.IndexExpr:
		return inside(ev.place(target.X))
	}
	return ref{}
}

// dropped returns the ref of the value, if any, that an assignment makes let go of an array.
func (ev evaluator) dropped(target, value ast.Expr) ref {
	r, t := ev.within(target), ev.info.TypeOf(target)
	if _, element := ast.Unparen(target).(*ast.IndexExpr); r.kind == none || element || value == nil || code.Mentions(ev.info, value, code.Root(ev.info, target)) {
		return ref{}
	}
	if ev.place(target).kind == none || !refers(t) || ev.eval(value).value == r.value {
		return ref{}
	}
	return r
}
