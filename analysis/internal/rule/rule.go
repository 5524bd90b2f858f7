// Package rule has what all of presize's analyzers share: which findings they
// report, and how.
package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/internal/ignore"
)

// The categories of a finding.
const (
	Bug  = "bug"
	Cost = "cost"
)

// A Pass is that of one rule on one package.
type Pass struct {
	*analysis.Pass
	Root     inspector.Cursor
	category string
}

// New makes an analyzer. The first line of doc is its title.
func New(name, category, doc string, run func(*Pass), requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		Requires: append(requires, inspect.Analyzer),
		Run: func(pass *analysis.Pass) (any, error) {
			run(&Pass{pass, pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(), category})
			return nil, nil
		},
	}
}

// Reportf reports a finding. at should take in the lines on which a profile would show its cost.
func (p *Pass) Reportf(at analysis.Range, fix []analysis.TextEdit, format string, args ...any) {
	i := slices.IndexFunc(p.Files, func(f *ast.File) bool { return f.FileStart <= at.Pos() && at.Pos() <= f.FileEnd })
	if i < 0 || p.category == Cost && !HasCosts(p.Fset, p.Files[i]) {
		return
	}
	d := analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Category: p.category, Message: fmt.Sprintf(format, args...)}
	switch ignored, hasReason := ignore.On(p.Fset, p.Files[i], p.Fset.Position(at.Pos()).Line, p.Analyzer.Name); {
	case ignored && hasReason:
		return
	case ignored:
		d.Message += " (its presize:ignore comment needs a reason)"
	case len(fix) > 0:
		title, _, _ := strings.Cut(p.Analyzer.Doc, "\n")
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: "fix: " + title, TextEdits: fix}}
	}
	p.Report(d)
}

// HasCosts reports whether anyone would tune a file.
func HasCosts(fset *token.FileSet, file *ast.File) bool {
	return !ast.IsGenerated(file) && !strings.HasSuffix(fset.File(file.FileStart).Name(), "_test.go")
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.3g MiB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%.4g KiB", float64(bytes*10>>10)/10)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// A Span is a range of source that is no one node.
type Span struct{ From, To token.Pos }

// Pos returns From.
func (s Span) Pos() token.Pos { return s.From }

// End returns To.
func (s Span) End() token.Pos { return s.To }
