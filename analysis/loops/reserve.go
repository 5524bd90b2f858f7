package loops

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// Reserve finds a slice or map that a loop of known length fills from empty.
var Reserve = rule.New("reserve", rule.Cost, `a slice or map is filled by a loop whose length is known beforehand

It grows, and is copied, several times on the way.

	var names []string
	for _, u := range users {
		names = append(names, u.Name)
	}

The fix makes room first. Its test keeps nil as nil, and a negative count harmless:

	var names []string
	if len(users) > 0 {
		names = make([]string, 0, len(users))
	}

A loop that can skip an element or end early is not reported: its count may be
far more than it needs, and may come from an attacker. Nor is a map that the
loop reads, as in counting or grouping, since keys then repeat. There is advice
but no fix if the count can't be evaluated twice, or the loop tests for nil.`, func(pass *rule.Pass) {
	for loop := range pass.Root.Preorder(loopTypes...) {
		fills := fillsOf(pass.TypesInfo, loop)
		if len(fills) == 0 {
			continue
		}
		if _, copies := copyOf(pass, loop); copies {
			continue
		}
		if p, known := passesOf(pass, loop); known {
			for _, f := range fills {
				reserve(pass, loop, p, f)
			}
		}
	}
})

// A fill is a container that each pass adds to.
type fill struct {
	container ast.Expr
	each      int64
	by        []ast.Node
}

func fillsOf(info *types.Info, loop inspector.Cursor) (fills []*fill) {
	for _, stmt := range bodyOf(loop.Node()).List {
		container, elements := appendTo(info, stmt)
		if container == nil {
			container, elements = insertInto(info, loop.Node(), stmt)
		}
		if container == nil {
			continue
		}
		i := slices.IndexFunc(fills, func(f *fill) bool { return code.Same(f.container, container) })
		if i < 0 {
			i, fills = len(fills), append(fills, &fill{container: container})
		}
		fills[i].each += int64(len(elements))
		fills[i].by = append(fills[i].by, stmt)
	}
	return fills
}

// insertInto matches m[key] = value, with a key that is likely to be new on each pass.
func insertInto(info *types.Info, loop ast.Node, stmt ast.Stmt) (ast.Expr, []ast.Expr) {
	set, ok := stmt.(*ast.AssignStmt)
	if !ok || set.Tok != token.ASSIGN || len(set.Lhs) != 1 {
		return nil, nil
	}
	element, ok := set.Lhs[0].(*ast.IndexExpr)
	if !ok || !code.Is[*types.Map](info.TypeOf(element.X)) {
		return nil, nil
	}
	varies := code.Contains(element.Index, func(id *ast.Ident) bool {
		v := code.Var(info, id)
		return v != nil && loop.Pos() < v.Pos() && v.Pos() < loop.End()
	})
	folds := code.Contains(element.Index, func(e *ast.BinaryExpr) bool {
		return slices.Contains([]token.Token{token.REM, token.QUO, token.AND, token.SHR}, e.Op)
	})
	narrow := slices.ContainsFunc([]types.BasicKind{types.Bool, types.Uint8, types.Int8}, func(kind types.BasicKind) bool {
		return types.Identical(info.TypeOf(element.Index).Underlying(), types.Typ[kind])
	})
	if !varies || folds || narrow {
		return nil, nil
	}
	return element.X, set.Rhs
}

func reserve(pass *rule.Pass, loop inspector.Cursor, p passes, f *fill) {
	// Go gives this many without growing, or nearly.
	const few = 8
	info, start := pass.TypesInfo, loop
	if loop.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		start = loop.Parent()
	}
	empty, ok := emptyAt(info, start, f.container)
	isMap := code.Is[*types.Map](info.TypeOf(f.container))
	root, field := code.Root(info, f.container), code.Field(info, f.container)
	if !ok || p.fixed > 0 && p.fixed*f.each <= few || isMap && empty.made == nil ||
		slices.ContainsFunc(p.from, func(e ast.Expr) bool { return touches(info, e, root, field) }) {
		return
	}
	used, observed := otherUses(info, loop, f)
	if used && isMap || changesOtherwise(info, loop, f) {
		return
	}

	count := p.count
	if f.each > 1 && strings.ContainsAny(count, "+-|^/%<>&") {
		count = "(" + count + ")"
	}
	if f.each > 1 {
		count = fmt.Sprintf("%d*%s", f.each, count)
	}
	var fix []analysis.TextEdit
	if p.repeatable && !observed {
		fix = reservation(pass, start, p, f, empty, count)
	}
	pass.Reportf(loop.Node(), fix, "%s grows as this loop fills it: reserve %s first", source(pass, f.container), strings.Join(strings.Fields(count), " "))
}

// otherUses reports whether the loop does more with a container than fill it, and
// whether that could tell nil from empty.
func otherUses(info *types.Info, loop inspector.Cursor, f *fill) (used, observed bool) {
	root, field := code.Root(info, f.container), code.Field(info, f.container)
	for c := range loop.Preorder((*ast.Ident)(nil)) {
		if info.Uses[c.Node().(*ast.Ident)] != root {
			continue
		}
		if other := code.Field(info, asExpr(c.Parent())); field != nil && other != nil {
			if c = c.Parent(); other != field {
				continue
			}
		}
		name, _ := code.Builtin(info, asExpr(c.Parent()))
		_, index := c.ParentEdge()
		switch kind := c.ParentEdgeKind(); {
		case slices.Contains(f.by, c.Parent().Node()) && kind == edge.AssignStmt_Lhs:
		case slices.Contains(f.by, c.Parent().Parent().Node()) && (name == "append" && index == 0 || c.Parent().ParentEdgeKind() == edge.AssignStmt_Lhs):
		case name == "len" || name == "append" && index == 0 || kind == edge.IndexExpr_X || kind == edge.AssignStmt_Lhs:
			used = true
		default:
			used, observed = true, true
		}
	}
	return used, observed
}

func asExpr(c inspector.Cursor) ast.Expr {
	e, _ := c.Node().(ast.Expr)
	return e
}

// changesOtherwise reports whether the loop may shorten or replace a container, as in a batch.
func changesOtherwise(info *types.Info, loop inspector.Cursor, f *fill) bool {
	return code.Contains(loop.Node(), func(set *ast.AssignStmt) bool {
		for target, value := range code.Initialisers(set) {
			name, args := code.Builtin(info, value)
			if code.Same(target, f.container) && (name != "append" || !code.Same(args[0], target)) || code.Field(info, f.container) != nil && code.Var(info, target) == code.Root(info, f.container) {
				return true
			}
		}
		return false
	})
}

// reservation returns the fix, or none if a name that it needs is hidden.
func reservation(pass *rule.Pass, start inspector.Cursor, p passes, f *fill, empty emptiness, count string) []analysis.TextEdit {
	info, t := pass.TypesInfo, pass.TypesInfo.TypeOf(f.container)
	if !code.Is[*types.Map](t) {
		count = "0, " + count
	}
	made := fmt.Sprintf("make(%s, %s)", typeName(pass, start, t), count)

	// To go in its place, the count must mean there what it does at the loop.
	declaredSince := func(e ast.Expr) bool {
		return code.Contains(e, func(id *ast.Ident) bool {
			at := info.ObjectOf(id).Pos()
			return empty.made.Pos() < at && at < start.Node().Pos()
		})
	}
	if empty.made != nil && empty.direct && p.neverNegative && !slices.ContainsFunc(p.from, declaredSince) && compiles(pass, empty.made.Pos(), made, t) {
		return replace(empty.made, made)
	}
	at := start.Node().Pos()
	if !compiles(pass, at, made, t) || !compiles(pass, at, p.guard, types.Typ[types.Bool]) {
		return nil
	}
	text := source(pass, f.container) + " = " + made
	indent := "\n" + strings.Repeat("\t", pass.Fset.Position(at).Column-1)
	if p.fixed == 0 {
		text = "if " + p.guard + " {" + indent + "\t" + text + indent + "}"
	}
	return []analysis.TextEdit{{Pos: at, End: at, NewText: []byte(text + indent)}}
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
