package pools

import (
	"go/ast"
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

// selectsFrom is startsWith for expressions that need not be paths, such as m[k].body
// and m[k]. It goes by how they are written.
func selectsFrom(e, prefix ast.Expr) bool {
	for e != nil {
		if code.Same(e, prefix) {
			return true
		}
		selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
		if !ok {
			break
		}
		e = selector.X
	}
	return false
}
