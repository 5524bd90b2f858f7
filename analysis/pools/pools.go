// Package pools finds bugs and waste in the use of sync.Pool, bytebufferpool,
// presize's pool, and any function that wraps one of them.
package pools

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// flow follows pooled values through each function, for all the rules at once.
var flow = &analysis.Analyzer{
	Name:       "poolflow",
	Doc:        "follow pooled values",
	Requires:   []*analysis.Analyzer{inspect.Analyzer},
	FactTypes:  []analysis.Fact{new(summary), new(ownedField)},
	ResultType: reflect.TypeFor[*survey](),
	Run:        func(pass *analysis.Pass) (any, error) { return surveyPackage(pass), nil },
}

// A survey is what is known of one package.
type survey struct {
	pass      *analysis.Pass
	info      *types.Info
	root      inspector.Cursor
	decls     map[*types.Func]inspector.Cursor
	summaries map[*types.Func]*summary
	fields    map[*types.Var]fieldUse

	bugs []bug

	// For values that are got in one function and Put in another.
	unreset    map[string][]bug // by pool
	everPut    map[string]bool
	resetOnPut map[string]bool

	grownIn map[string]bool // pools whose slices are appended to, or emptied for that
}

type bug struct {
	rule    string
	at      token.Pos
	message string
}

func surveyPackage(pass *analysis.Pass) *survey {
	s := &survey{
		pass: pass, info: pass.TypesInfo, root: pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(),
		summaries: map[*types.Func]*summary{},
		unreset:   map[string][]bug{}, everPut: map[string]bool{}, resetOnPut: map[string]bool{}, grownIn: map[string]bool{},
	}
	s.decls = code.Declarations(s.info, s.root)
	s.surveyFields()
	for c := range s.root.Preorder((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		decl, ok := c.Node().(*ast.FuncDecl)
		if !ok {
			s.walk(c, nil, new(summary))
		} else if fn, ok := s.info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			if sum := s.summaryOf(fn); sum != (summary{}) && fn.Exported() {
				pass.ExportObjectFact(fn, &sum)
			}
		}
	}
	for pool, bugs := range s.unreset {
		if s.everPut[pool] && !s.resetOnPut[pool] {
			for _, b := range bugs {
				s.report(b)
			}
		}
	}
	slices.SortStableFunc(s.bugs, func(a, b bug) int { return int(a.at - b.at) })
	return s
}

// report keeps one bug of a rule for each line, however many paths lead to it.
func (s *survey) report(b bug) {
	if !slices.ContainsFunc(s.bugs, func(old bug) bool {
		return old.rule == b.rule && s.pass.Fset.File(old.at) == s.pass.Fset.File(b.at) && s.line(old.at) == s.line(b.at)
	}) {
		s.bugs = append(s.bugs, b)
	}
}

func (s *survey) line(at token.Pos) int { return s.pass.Fset.Position(at).Line }

func bugRule(name, doc string) *analysis.Analyzer {
	return rule.New(name, rule.Bug, doc, func(pass *rule.Pass) {
		for _, b := range pass.ResultOf[flow].(*survey).bugs {
			if b.rule == name {
				pass.Reportf(rule.Span{From: b.at, To: b.at}, nil, "%s", b.message)
			}
		}
	}, flow)
}
