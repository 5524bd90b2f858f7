package pools

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A struct owns a field's memory if that is reused along with the struct. After
// e.out = e.out[:0], the next owner overwrites the array of out, so it must not be kept.
// After e.errs = nil, the next owner makes a new array, and the old one is safe to keep.

// An ownedField is the fact that a struct owns the memory of an exported field.
type ownedField struct{}

func (*ownedField) AFact()         {}
func (*ownedField) String() string { return "owned" }

// A fieldUse is what a package does with a field that is a slice or a pointer.
type fieldUse struct {
	emptied   bool // it is resliced to [:0], to be filled again
	allocated bool // a literal of its struct gives it new memory
	replaced  bool // it is set to anything else
	appended  bool
	pooled    bool // it is Put into a pool of its own, as when its struct is reset
	borrowed  bool // it is set to a parameter, so its array may be the caller's
	assigned  bool // it is set outside a literal, or may be through a pointer
}

func (u *fieldUse) owned() bool {
	return u.emptied && !u.borrowed || u.pooled || u.allocated && !u.replaced
}

// useOf returns the record of a field. For anything else, it returns one that is thrown away.
func (s *survey) useOf(field *types.Var) *fieldUse {
	if field == nil || !field.IsField() {
		return new(fieldUse)
	}
	field = field.Origin()
	if s.fields[field] == nil {
		s.fields[field] = new(fieldUse)
	}
	return s.fields[field]
}

func (s *survey) surveyFields() {
	for c := range s.root.Preorder() {
		switch node := c.Node().(type) {
		case *ast.CallExpr:
			s.useOf(code.Field(s.info, s.knownPutOperand(node))).pooled = true
		case *ast.IncDecStmt:
			s.useOf(code.Field(s.info, node.X)).assigned = true
		case *ast.UnaryExpr:
			s.useOf(code.Field(s.info, code.WithoutAddress(node))).assigned = true
		case *ast.SliceExpr:
			if node.High != nil && !node.Slice3 && code.IsZero(s.info, node.High) {
				s.useOf(code.Field(s.info, node.X)).emptied = true
			}
		case *ast.KeyValueExpr:
			if use := s.useOf(code.Var(s.info, node.Key)); s.allocatesBuffer(node.Value) {
				use.allocated = true
			} else {
				use.replaced = true
			}
		case *ast.AssignStmt:
			for target, source := range code.Assignments(node) {
				field := code.Field(s.info, target)
				s.useOf(field).assigned = true
				name, args := code.Builtin(s.info, source)
				if name == "append" && code.Field(s.info, args[0]) == field {
					s.useOf(field).appended = true
				} else {
					s.useOf(field).replaced = true
				}
				from := code.Root(s.info, source)
				if from != nil && from.Kind() == types.ParamVar && from != code.Root(s.info, target) {
					s.useOf(field).borrowed = true
				}
			}
		}
	}
	for field, use := range s.fields {
		if use.owned() && field.Exported() && field.Pkg() == s.pass.Pkg {
			s.pass.ExportObjectFact(field, new(ownedField))
		}
	}
}

// allocatesBuffer reports whether an expression makes a new slice or bytes.Buffer.
func (s *survey) allocatesBuffer(e ast.Expr) bool {
	if name, _ := code.Builtin(s.info, e); name == "make" {
		return code.Is[*types.Slice](s.info.TypeOf(e))
	}
	e = code.WithoutAddress(e)
	_, isVariable := e.(*ast.Ident)
	return !isVariable && code.Field(s.info, e) == nil && code.Name(s.info.TypeOf(e)) == "bytes.Buffer"
}

// owns reports whether a field's memory is reused along with its struct.
func (s *survey) owns(field *types.Var) bool {
	switch field.Type().Underlying().(type) {
	case *types.Struct, *types.Array:
		return true // it is a part of the struct
	case *types.Slice, *types.Pointer:
		if use := s.fields[field]; use != nil && use.owned() || field.Pkg().Path() == poolPackage {
			return true
		}
		return field.Pkg() != s.pass.Pkg && s.pass.ImportObjectFact(field, new(ownedField))
	}
	return false
}
