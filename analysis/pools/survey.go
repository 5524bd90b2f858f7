package pools

import (
	"cmp"
	"fmt"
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

// The rules whose bugs the survey finds.
const (
	useAfterPut = "useafterput"
	doublePut   = "doubleput"
	noReset     = "noreset"
	staleDecode = "staledecode"
	staleView   = "staleview"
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

// A survey is what is known of one package. Rules read it concurrently, once it is complete.
type survey struct {
	pass  *analysis.Pass
	info  *types.Info
	root  inspector.Cursor
	decls map[*types.Func]inspector.Cursor

	paths     map[path]*path
	summaries map[*types.Func]summary
	fields    map[*types.Var]*fieldUse
	pools     map[poolID]*poolUse
	decodes   map[*ast.CallExpr]decode

	bugs    []bug
	failure error // the first, which cost the survey of one function
}

// A poolUse is what all of a package's functions do with one pool.
type poolUse struct {
	put        bool // some function Puts into it
	resetOnPut bool // some function resets what it Puts
	grown      bool // its slices are appended to, or are emptied for that

	// unreset has the appends to values that were not reset after their Get, and that
	// another function Puts. They are bugs unless some Put resets.
	unreset []token.Pos
}

// A bug is a finding that waits for its rule to report it.
type bug struct {
	rule    string
	at      token.Pos
	message string
}

func surveyPackage(pass *analysis.Pass) *survey {
	root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
	s := &survey{
		pass:      pass,
		info:      pass.TypesInfo,
		root:      root,
		decls:     code.Declarations(pass.TypesInfo, root),
		paths:     map[path]*path{},
		summaries: map[*types.Func]summary{},
		fields:    map[*types.Var]*fieldUse{},
		pools:     map[poolID]*poolUse{},
		decodes:   map[*ast.CallExpr]decode{},
	}
	// An error of flow's own would keep every rule from the packages that import this one.
	s.failure = rule.Contain(s.surveyFields)
	for function := range root.Preorder((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		if err := rule.Contain(func() { s.surveyFunction(function) }); err != nil && s.failure == nil {
			s.failure = fmt.Errorf("%s: %w", pass.Fset.Position(function.Node().Pos()), err)
		}
	}
	s.reportUnreset()
	s.failure = cmp.Or(s.failure, rule.Contain(s.reportStaleDecodes))
	slices.SortStableFunc(s.bugs, func(a, b bug) int { return cmp.Compare(a.at, b.at) })
	return s
}

func (s *survey) surveyFunction(function inspector.Cursor) {
	decl, ok := function.Node().(*ast.FuncDecl)
	if !ok {
		s.walk(function, nil, new(summary))
		s.followViews(function, nil)
		return
	}
	fn, ok := s.info.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil {
		return
	}
	if sum := s.summaryOf(fn); sum != (summary{}) && fn.Exported() {
		s.pass.ExportObjectFact(fn, &sum)
	}
}

func (s *survey) pool(id poolID) *poolUse {
	if s.pools[id] == nil {
		s.pools[id] = new(poolUse)
	}
	return s.pools[id]
}

// reportf keeps one bug of a rule for each line, however often it is come to.
func (s *survey) reportf(rule string, at token.Pos, format string, args ...any) {
	for _, old := range s.bugs {
		if old.rule == rule && s.pass.Fset.File(old.at) == s.pass.Fset.File(at) && s.line(old.at) == s.line(at) {
			return
		}
	}
	s.bugs = append(s.bugs, bug{rule, at, fmt.Sprintf(format, args...)})
}

func (s *survey) line(at token.Pos) int { return s.pass.Fset.Position(at).Line }

func surveyOf(pass *rule.Pass) *survey { return pass.ResultOf[flow].(*survey) }

// bugRule makes the analyzer that reports the survey's bugs of one name.
func bugRule(name, doc string) *analysis.Analyzer {
	return rule.New(name, rule.Bug, doc, func(pass *rule.Pass) {
		s := surveyOf(pass)
		// One rule speaks for the survey, so that each thing is said once.
		if name == useAfterPut {
			pass.Fail(s.failure)
		}
		for _, b := range s.bugs {
			if b.rule == name {
				pass.Reportf(rule.Span{From: b.at, To: b.at}, nil, "%s", b.message)
			}
		}
	}, flow)
}
