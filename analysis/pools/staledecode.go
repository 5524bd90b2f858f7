package pools

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// StaleDecode finds a pooled struct or map that is decoded into with the last owner's data in it.
var StaleDecode = bugRule(staleDecode, `a pooled value is decoded into, and was not reset

A decoder sets only what its input mentions. Any other field or key keeps what
the last owner's input put there, so one request sees another's data.

	o := orders.Get().(*order)
	defer orders.Put(o)
	err := json.Unmarshal(body, o)

Clear it straight after Get:

	*o = order{}

It knows Unmarshal and Decode for JSON, XML, gob, YAML, TOML, CBOR and
MessagePack, and functions that pass an interface on to those. A type that
decodes itself is not reported, nor is a pool that another package manages.`)

// The decoders of these formats merge their input into what is there.
var mergingFormats = []string{"json", "xml", "gob", "yaml", "toml", "cbor", "msgpack", "sonic"}

// decodedBy returns the operand that a call decodes into, or nil.
func (s *survey) decodedBy(call *ast.CallExpr) ast.Expr {
	fn := code.Callee(s.info, call)
	if fn == nil || fn.Pkg() == nil {
		return nil
	}
	isFormat := func(format string) bool { return strings.Contains(fn.Pkg().Name(), format) }
	isDecoder := strings.HasPrefix(fn.Name(), "Unmarshal") || fn.Name() == "Decode"
	if isDecoder && slices.ContainsFunc(mergingFormats, isFormat) {
		for i, arg := range call.Args[:min(len(call.Args), fn.Signature().Params().Len())] {
			if t, ok := fn.Signature().Params().At(i).Type().Underlying().(*types.Interface); ok && t.Empty() {
				return arg
			}
		}
	}
	if operands := s.summaryOfCall(call).Decodes.of(s.info, call); len(operands) > 0 {
		return operands[0]
	}
	return nil
}

// A decode is a call that decodes into a pooled value, which no call has touched since its Get.
type decode struct {
	function inspector.Cursor
	value    ast.Expr
	pool     poolID
}

func (w *walker) noteDecode(st *state, call *ast.CallExpr) {
	value := code.WithoutAddress(w.decodedBy(call))
	r := w.in(st).refOf(value)
	if v := st.values[r.value]; r.kind != none && r.kind != holder && !r.inField && v.stale {
		w.decodes[call] = decode{w.function, value, v.pool}
	}
}

// reportStaleDecodes runs after the walks, since a value may be reset by whichever function Puts it.
func (s *survey) reportStaleDecodes() {
	for call, d := range s.decodes {
		t := code.Pointee(s.info.TypeOf(d.value))
		c := &clearing{survey: s, of: t, fields: map[*types.Var]bool{}, seen: map[*types.Func]bool{}}
		c.aroundDecode(d.function, call)
		c.aroundPuts()
		if !s.pool(d.pool).put || c.whole || decodesItself(t) {
			continue
		}
		left := "a key"
		if field := c.unclearedField(t); field != nil {
			left = field.Name()
		} else if !code.Is[*types.Map](t) {
			continue
		}
		s.reportf(staleDecode, call.Pos(),
			"%s is from a pool and was not reset, so %s keeps the last owner's data if the input leaves it out",
			types.ExprString(d.value), left)
	}
}

func decodesItself(t types.Type) bool {
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if hasPrefix(method.Obj().(*types.Func), "unmarshal", "decode", "gobdecode") {
			return true
		}
	}
	return false
}

// A clearing is what some code may clear in a struct or a map of one type. It doesn't tell one
// value of the type from another, and takes any assignment to a field for a reset.
type clearing struct {
	*survey
	of types.Type

	whole  bool
	fields map[*types.Var]bool
	seen   map[*types.Func]bool
}

// aroundDecode takes in the function that decodes. What a later branch sets is a default, and no
// reset, unless that branch Puts.
func (c *clearing) aroundDecode(function inspector.Cursor, decoder *ast.CallExpr) {
	puts := func(call *ast.CallExpr) bool { return c.summaryOfCall(call).Puts != 0 }
	_, body := code.Function(function)
	for _, stmt := range body.List {
		if _, branches := stmt.(*ast.IfStmt); !branches || stmt.Pos() < decoder.Pos() || code.Contains(stmt, puts) {
			c.inNode(stmt)
		}
	}
}

// aroundPuts takes in the functions that Put the type.
func (c *clearing) aroundPuts() {
	for at := range c.root.Preorder((*ast.CallExpr)(nil)) {
		call := at.Node().(*ast.CallExpr)
		if !slices.ContainsFunc(c.putOperands(call), c.isValue) {
			continue
		}
		// A Put that is out of sight may reset, and so may one that is given a function for that.
		fn := code.Callee(c.info, call)
		_, isKnown := knownSummary(fn)
		isGeneric := fn.Signature().RecvTypeParams().Len()+fn.Signature().TypeParams().Len() > 0
		if _, ours := c.decls[fn]; !isKnown && !ours || (isKnown || isGeneric) && c.summaryOfCall(call).Resets {
			c.whole = true
		}
		// What a function clears for a decode of its own is of no help to this one.
		function, _ := code.Function(at)
		decodes := func(call *ast.CallExpr) bool { return c.isValue(c.decodedBy(call)) }
		if !code.Contains(function.Node(), decodes) {
			c.inNode(function.Node())
		}
	}
}

func (c *clearing) inNode(root ast.Node) {
	for node := range ast.Preorder(root) {
		for target := range code.Assignments(node) {
			if star, ok := ast.Unparen(target).(*ast.StarExpr); ok && c.isValue(star) {
				c.whole = true
			}
			c.noteFields(target)
		}
		if call, ok := node.(*ast.CallExpr); ok {
			c.inCall(call)
		}
	}
}

func (c *clearing) inCall(call *ast.CallExpr) {
	operands, fn := code.Operands(c.info, call), code.Callee(c.info, call)
	name := strings.ToLower(types.ExprString(call.Fun))
	clears := slices.ContainsFunc([]string{"reset", "clear", "delete", "zero"}, func(word string) bool {
		return strings.Contains(name, word)
	})
	decl, ours := c.decls[fn]
	for _, operand := range operands {
		// A method of a field may reset that, whatever it is called.
		if clears || ours && !slices.Contains(call.Args, operand) {
			c.noteFields(code.WithoutAddress(operand))
		}
		c.whole = c.whole || clears && !ours && c.isValue(operand)
	}
	if ours && !c.seen[fn] && (c.isValue(call) || slices.ContainsFunc(operands, c.isValue)) {
		c.seen[fn] = true
		c.inNode(decl.Node())
	}
}

// noteFields notes each field in a chain such as o.Customer.Name.
func (c *clearing) noteFields(e ast.Expr) {
	for field := code.Field(c.info, e); field != nil; field = code.Field(c.info, e) {
		c.fields[field] = true
		e = ast.Unparen(e).(*ast.SelectorExpr).X
	}
}

// isValue reports whether an expression is of the type, or points to it.
func (c *clearing) isValue(e ast.Expr) bool {
	if e == nil {
		return false
	}
	t := code.FirstType(c.info.TypeOf(code.WithoutAddress(e)))
	return t != nil && types.Identical(code.Pointee(t), c.of)
}

// unclearedField returns the first field of a struct that a decoder can set and nothing clears, or nil.
func (c *clearing) unclearedField(t types.Type) *types.Var {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		field, tag := fields.Field(i).Origin(), reflect.StructTag(fields.Tag(i))
		isSkipped := slices.ContainsFunc(mergingFormats, func(format string) bool { return tag.Get(format) == "-" })
		switch {
		case isSkipped || c.fields[field]:
		case field.Embedded() && code.Is[*types.Struct](field.Type()):
			if inner := c.unclearedField(field.Type()); inner != nil {
				return inner
			}
		case field.Exported():
			return field
		}
	}
	return nil
}
