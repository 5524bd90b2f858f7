// Package rule has what all of presize's analyzers share: which findings they
// report, and how.
package rule

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/internal/vet/ruleset"
)

// The categories of a finding.
const (
	Bug  = "bug"
	Cost = "cost"
)

// A Pass is the run of one rule on one package.
type Pass struct {
	*analysis.Pass
	Root inspector.Cursor

	category string
	result   ruleset.Details
	failure  error
}

// New makes an analyzer. The first line of doc is its title.
func New(name, category, doc string, run func(*Pass), requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        doc,
		Requires:   append(requires, inspect.Analyzer),
		ResultType: reflect.TypeFor[*ruleset.Details](),
		Run: func(pass *analysis.Pass) (any, error) {
			root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
			p := &Pass{Pass: pass, Root: root, category: category}
			p.Fail(Contain(func() { run(p) }))
			if p.failure != nil {
				return nil, p.failure
			}
			return &p.result, nil
		},
	}
}

// Contain returns a panic as an error. A driver runs all rules in one process, so a bug in
// one would otherwise lose the findings of all.
func Contain(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in presize: %v", cause)
		}
	}()
	work()
	return nil
}

// Fail notes why the rule couldn't check all of the package, unless err is nil or it has a
// reason already. The rule may go on, and its findings are kept.
func (p *Pass) Fail(err error) {
	p.failure = cmp.Or(p.failure, err)
}

// Warn notes a place where the rule chose to stop short.
func (p *Pass) Warn(at token.Pos, message string) {
	p.result.Warnings = append(p.result.Warnings, fmt.Sprintf("%s: %s", p.Fset.Position(at), message))
}

// Reportf reports a finding. at should take in the lines on which a profile would show its cost.
func (p *Pass) Reportf(at analysis.Range, fix []analysis.TextEdit, format string, args ...any) {
	p.ReportGrowth(at, nil, fix, fmt.Sprintf(format, args...))
}

// ReportGrowth reports a finding about one container, whose growth a profile can then be
// matched to.
func (p *Pass) ReportGrowth(at analysis.Range, container ast.Expr, fix []analysis.TextEdit, message string) {
	file := p.FileAt(at.Pos())
	if file == nil || p.category == Cost && !HasCosts(p.Fset, file) {
		return
	}
	d := analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Category: p.category, Message: message}
	switch ignored, hasReason := ruleset.Ignored(p.Fset, file, p.Fset.Position(at.Pos()).Line, p.Analyzer.Name); {
	case ignored && hasReason:
		return
	case ignored:
		d.Message += " (its presize:ignore comment needs a reason)"
	case len(fix) > 0:
		title, _, _ := strings.Cut(p.Analyzer.Doc, "\n")
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: "fix: " + title, TextEdits: fix}}
	}
	p.Report(d)

	name := ""
	if container != nil {
		name = types.ExprString(container)
	}
	p.result.Containers = append(p.result.Containers, name)
}

// FileAt returns the package's file that has a position, or nil.
func (p *Pass) FileAt(at token.Pos) *ast.File {
	for _, file := range p.Files {
		if file.FileStart <= at && at <= file.FileEnd {
			return file
		}
	}
	return nil
}

// HasCosts reports whether costs are reported in a file. No one tunes tests or generated code.
func HasCosts(fset *token.FileSet, file *ast.File) bool {
	return !ast.IsGenerated(file) && !strings.HasSuffix(fset.File(file.FileStart).Name(), "_test.go")
}

// A Span is a range of source that is not a single node.
type Span struct{ From, To token.Pos }

// Pos returns From.
func (s Span) Pos() token.Pos { return s.From }

// End returns To.
func (s Span) End() token.Pos { return s.To }
