package pools

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A pooled struct's next owner overwrites only what some of its fields point to. The
// rest are replaced, and what they pointed to is safe to keep.

// An ownedField is one whose memory is reused along with its struct.
type ownedField struct{}

func (*ownedField) AFact()         {}
func (*ownedField) String() string { return "owned" }

// A fieldUse is what a package does with a field that is a slice or a pointer.
type fieldUse struct {
	truncated bool // to [:0], to be filled again
	allocated bool // in a literal of its struct
	replaced  bool
	appended  bool
}

func (u fieldUse) owned() bool { return u.truncated || u.allocated && !u.replaced }

func (s *survey) surveyFields() {
	s.fields = map[*types.Var]fieldUse{}
	note := func(field *types.Var, change func(*fieldUse)) {
		if field != nil && field.IsField() {
			use := s.fields[field.Origin()]
			change(&use)
			s.fields[field.Origin()] = use
		}
	}
	for c := range s.root.Preorder((*ast.AssignStmt)(nil), (*ast.KeyValueExpr)(nil), (*ast.SliceExpr)(nil)) {
		switch node := c.Node().(type) {
		case *ast.SliceExpr:
			if node.High != nil && !node.Slice3 && code.IsZero(s.info, node.High) {
				note(code.Field(s.info, node.X), func(u *fieldUse) { u.truncated = true })
			}
		case *ast.KeyValueExpr:
			note(code.Var(s.info, node.Key), func(u *fieldUse) {
				u.allocated, u.replaced = u.allocated || s.allocates(node.Value), u.replaced || !s.allocates(node.Value)
			})
		default:
			for target, value := range code.Initialisers(node) {
				name, args := code.Builtin(s.info, value)
				grows := name == "append" && code.Field(s.info, args[0]) == code.Field(s.info, target)
				note(code.Field(s.info, target), func(u *fieldUse) { u.appended, u.replaced = u.appended || grows, u.replaced || !grows })
			}
		}
	}
	for field, use := range s.fields {
		if use.owned() && field.Exported() && field.Pkg() == s.pass.Pkg {
			s.pass.ExportObjectFact(field, new(ownedField))
		}
	}
}

func (s *survey) allocates(e ast.Expr) bool {
	if name, _ := code.Builtin(s.info, e); name == "make" {
		return code.Is[*types.Slice](s.info.TypeOf(e))
	}
	if unary, ok := e.(*ast.UnaryExpr); ok && unary.Op == token.AND {
		e = unary.X
	}
	_, named := e.(*ast.Ident)
	return !named && code.Field(s.info, e) == nil && code.Name(s.info.TypeOf(e)) == "bytes.Buffer"
}

func (s *survey) owns(field *types.Var) bool {
	if !code.Is[*types.Slice](field.Type()) && !code.Is[*types.Pointer](field.Type()) {
		return code.Is[*types.Struct](field.Type()) || code.Is[*types.Array](field.Type())
	}
	return s.fields[field].owned() ||
		field.Pkg() != s.pass.Pkg && s.pass.ImportObjectFact(field, new(ownedField))
}
