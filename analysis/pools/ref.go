package pools

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A path is a variable or a chain of its fields. The survey makes each path once, so
// pointers to them can be compared, and be keys. A nil path stands for any other
// expression, such as an element or a call.
type path struct {
	parent *path      // nil for a variable
	last   *types.Var // the variable, or the last field
}

func (s *survey) intern(p path) *path {
	if s.paths[p] == nil {
		s.paths[p] = &p
	}
	return s.paths[p]
}

func (s *survey) varPath(v *types.Var) *path { return s.intern(path{last: v}) }

// path returns the path that an expression is, or nil.
func (s *survey) path(e ast.Expr) *path {
	if field := code.Field(s.info, e); field != nil {
		if parent := s.path(ast.Unparen(e).(*ast.SelectorExpr).X); parent != nil {
			return s.intern(path{parent, field})
		}
	}
	if v := code.Var(s.info, e); v != nil && v.Name() != "_" {
		return s.varPath(v)
	}
	return nil
}

func (p *path) String() string {
	if p.parent == nil {
		return p.last.Name()
	}
	return p.parent.String() + "." + p.last.Name()
}

// root returns the variable that a path starts at.
func (p *path) root() *types.Var {
	for p.parent != nil {
		p = p.parent
	}
	return p.last
}

// startsWith reports whether p is prefix, or goes on from it through more fields.
func (p *path) startsWith(prefix *path) bool {
	for ; p != nil; p = p.parent {
		if p == prefix {
			return true
		}
	}
	return false
}

// A valueID names a value by where it began. One of its fields is set.
type valueID struct {
	parameter *types.Var
	expr      ast.Expr // a Get, or the first sight of a path that is Put
}

// A ref is how an expression leads to a value. The zero ref leads to none.
type ref struct {
	value valueID
	kind  refKind

	partial bool // it leads to some of the value's memory, and not to the value itself
	inField bool // it was reached through a field, whose memory may be from a pool of its own
	guessed bool // it is a holder that a call made, which may never look at what it holds

	// appended is the append that made this slice, if its result has not yet been
	// stored back in the value.
	appended token.Pos
}

// The kinds of ref are in order of their distance from the value.
type refKind int

const (
	none   refKind = iota
	itself         // what is Put
	view           // a slice of its memory, or a pointer into it
	holder         // something else that has one of those inside
)

// as moves a ref further from its value. It never moves one closer.
func (r ref) as(kind refKind) ref {
	if r.kind != none {
		r.kind = max(r.kind, kind)
		r.partial = r.partial || r.kind == view
	}
	return r
}

// part returns the ref of a field or an element of what r stands for. A holder's parts
// have none, since it is unknown which of them leads to the value.
func (r ref) part() ref {
	if r.kind == holder {
		return ref{}
	}
	return r.as(view)
}

// field is part for a field.
func (r ref) field() ref {
	r = r.part()
	r.inField = r.kind != none
	return r
}

// canRefer reports whether something of a type can lead to pooled memory. A string can,
// through package unsafe. An array is copied, and an error is taken to be.
func canRefer(t types.Type) bool {
	if t == nil {
		return false
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind() == types.String || basic.Kind() == types.UnsafePointer
	}
	return !code.Is[*types.Array](t) && !code.IsError(t)
}

func isString(t types.Type) bool {
	return t != nil && types.Identical(t.Underlying(), types.Typ[types.String])
}
