package loops

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// A reservation is the fix for one fill: a make with room for all that the loop adds.
type reservation struct {
	pass  *rule.Pass
	loop  ast.Node
	start inspector.Cursor // the loop, or its label
	count count
	fill  *fill
	empty emptiness
}

// size spells the number of elements.
func (r reservation) size() string {
	switch {
	case r.fill.each == 1:
		return r.count.text
	case strings.ContainsAny(r.count.text, "+-|^/%<>&"):
		return fmt.Sprintf("%d*(%s)", r.fill.each, r.count.text)
	}
	return fmt.Sprintf("%d*%s", r.fill.each, r.count.text)
}

// isSafe reports whether the loop would do the same with room reserved, on every platform,
// and would not be given much more than it uses.
func (r reservation) isSafe() bool {
	info := r.pass.TypesInfo
	if !r.count.repeatable || r.fill.isMap && !r.fill.hasDistinctKeys(info, r.loop) {
		return false
	}
	for _, operand := range r.count.operands {
		if !namesArePortable(r.pass, operand) {
			return false
		}
	}
	if !mayStop(info, bodyOf(r.loop), r.fill.container) {
		return true
	}
	// If a panic on the first pass is recovered, the caller sees that a result is no longer nil.
	_, body := code.Function(r.start)
	isResult := code.Root(info, r.fill.container).Kind() == types.ResultVar
	mayRecover := code.Contains(body, func(*ast.DeferStmt) bool { return true })
	return r.isModest() && (!isResult || !mayRecover)
}

// edits returns the fix, or none if it can't be written where it belongs.
func (r reservation) edits() []analysis.TextEdit {
	written := writtenType(r.pass, r.fill.container, r.empty.made)
	if written == nil {
		return nil
	}
	sizes := r.size()
	if !r.fill.isMap {
		sizes = "0, " + sizes
	}
	made := fmt.Sprintf("make(%s, %s)", source(r.pass, written), sizes)
	t := r.pass.TypesInfo.TypeOf(r.fill.container)
	if r.fitsInPlace() && compiles(r.pass, r.empty.made.Pos(), made, t) {
		return replace(r.empty.made, made)
	}
	// A map has been made already, and a second would waste the first.
	if r.fill.isMap {
		return nil
	}

	at := r.start.Node().Pos()
	if !compiles(r.pass, at, made, t) || !compiles(r.pass, at, r.count.positive, types.Typ[types.Bool]) {
		return nil
	}
	assignment := source(r.pass, r.fill.container) + " = " + made
	if r.count.isConstant {
		return r.insertBeforeLoop(assignment)
	}
	return r.insertBeforeLoop("if "+r.count.positive+" {", "\t"+assignment, "}")
}

// insertBeforeLoop adds lines at the loop's indentation, above any comment that belongs to it.
func (r reservation) insertBeforeLoop(lines ...string) []analysis.TextEdit {
	at := r.start.Node().Pos()
	file := r.pass.Fset.File(at)
	text, err := r.pass.ReadFile(file.Name())
	if err != nil || len(text) != file.Size() {
		return nil
	}
	// These go by the file as it is, whatever its //line comments say.
	lineOf := func(pos token.Pos) int { return file.PositionFor(pos, false).Line }
	before := func(pos token.Pos) []byte { return text[file.Offset(file.LineStart(lineOf(pos))):file.Offset(pos)] }
	startsLine := func(pos token.Pos) bool { return len(bytes.TrimSpace(before(pos))) == 0 }
	if !startsLine(at) {
		return nil
	}
	newLine := "\n" + string(before(at))
	for _, group := range code.File(r.start).Comments {
		if lineOf(group.End()) == lineOf(at)-1 && startsLine(group.Pos()) {
			at = group.Pos()
			break
		}
	}
	return replace(rule.Span{From: at, To: at}, strings.Join(lines, newLine)+newLine)
}

// fitsInPlace reports whether the make can take the place of the container's empty value.
// The count must then need no test, and must mean there what it does at the loop.
func (r reservation) fitsInPlace() bool {
	// A negative hint is harmless to a map.
	needsNoTest := r.count.neverNegative || r.fill.isMap && r.count.fromZero
	if r.empty.made == nil || !r.empty.direct || !needsNoTest {
		return false
	}
	declaredSince := func(id *ast.Ident) bool {
		at := r.pass.TypesInfo.ObjectOf(id).Pos()
		return r.empty.made.Pos() < at && at < r.start.Node().Pos()
	}
	return !slices.ContainsFunc(r.count.operands, func(e ast.Expr) bool { return code.Contains(e, declaredSince) })
}

// compiles reports whether an expression has some type at a place, with every
// built-in that it names still built in.
func compiles(pass *rule.Pass, at token.Pos, text string, want types.Type) bool {
	fset := token.NewFileSet()
	e, err := parser.ParseExprFrom(fset, "", text, 0)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if err != nil || types.CheckExpr(pass.Fset, pass.Pkg, at, e, info) != nil {
		return false
	}
	for id, object := range info.Uses {
		if slices.Contains([]string{"make", "len", "int", "append"}, id.Name) && object.Pkg() != nil {
			return false
		}
	}
	return types.Identical(types.Default(info.TypeOf(e)), want)
}
