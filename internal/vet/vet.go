// Package vet runs the analyzers on packages, weighs their findings by a profile,
// and applies their fixes.
package vet

import (
	"cmp"
	"fmt"
	"go/token"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/presize-dev/presize/analysis/suite"
	"github.com/presize-dev/presize/internal/vet/ruleset"
)

// Version is the version of the JSON form of a Result. Users keep these files: fields may be
// added, but any other change needs a new version.
const Version = 1

// A Result is all that was found.
type Result struct {
	Version  int        `json:"version"`
	Findings []*Finding `json:"findings"`           // the bugs first
	Errors   []string   `json:"errors,omitempty"`   // of packages that were not checked in full
	Warnings []string   `json:"warnings,omitempty"` // about the profile, and where a rule gave up

	fset     *token.FileSet
	roots    []*packages.Package
	packages []*packages.Package // with all that they import
}

// The categories of a finding.
const (
	CategoryBug  = "bug"
	CategoryCost = "cost"
)

// A Finding is one mistake.
type Finding struct {
	Rule     string `json:"rule"`
	Category string `json:"category"` // CategoryBug or CategoryCost
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	EndLine  int    `json:"end_line"`
	Message  string `json:"message"`
	Cost     *Cost  `json:"cost,omitempty"`
	Fix      []Edit `json:"fix,omitempty"`

	container string // the slice or map that grows, if the rule names one
}

// An Edit replaces the bytes of a finding's file from Start up to End.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Check runs some analyzers on the packages that some patterns match.
func Check(analyzers []*analysis.Analyzer, patterns []string) (*Result, error) {
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Fset: token.NewFileSet()}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, fmt.Errorf("loading packages: %w", err)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	r := &Result{
		Version:  Version,
		Findings: []*Finding{},
		fset:     config.Fset,
		roots:    roots,
		packages: slices.Collect(packages.Postorder(roots)),
	}
	r.setAsideBroken()
	graph, err := checker.Analyze(analyzers, roots, nil)
	if err != nil {
		return nil, err
	}
	for _, action := range graph.Roots {
		r.collect(action)
	}
	r.sort()
	return r, nil
}

// collect takes in what one rule found in one package, even if it then failed.
func (r *Result) collect(action *checker.Action) {
	if action.Err != nil {
		const format = "presize: %s did not check all of %s: %v"
		r.Errors = append(r.Errors, fmt.Sprintf(format, action.Analyzer.Name, action.Package.PkgPath, action.Err))
	}
	details, hasDetails := action.Result.(*ruleset.Details)
	if hasDetails {
		r.Warnings = append(r.Warnings, details.Warnings...)
	}
	for i, d := range action.Diagnostics {
		f := r.finding(action, d)
		if hasDetails {
			f.container = details.Containers[i]
		}
		r.Findings = append(r.Findings, f)
	}
}

// setAsideBroken notes the errors of packages that don't compile, and takes away their syntax.
// The checker would skip every package that imports one. This way they are checked, and the
// broken one looks empty.
func (r *Result) setAsideBroken() {
	for _, pkg := range r.packages {
		pkg.IllTyped = false
		if len(pkg.Errors) > 0 {
			r.addErrors(pkg, slices.Contains(r.roots, pkg))
			pkg.Syntax = nil
		}
	}
}

func (r *Result) addErrors(pkg *packages.Package, asked bool) {
	// A standard library that is newer than presize's own may not type-check here.
	if pkg.Module == nil && len(pkg.GoFiles) > 0 && !asked {
		return
	}
	for _, e := range pkg.Errors {
		text := strings.TrimPrefix(e.Error(), "-: ")
		if strings.Contains(text, "requires newer Go version") {
			text += " (presize was built with " + runtime.Version() + ": install it again with the newer Go)"
		}
		if !slices.Contains(r.Errors, text) {
			r.Errors = append(r.Errors, text)
		}
	}
}

func (r *Result) finding(action *checker.Action, d analysis.Diagnostic) *Finding {
	at := r.fset.Position(d.Pos)
	f := &Finding{
		Rule:     action.Analyzer.Name,
		Category: d.Category,
		File:     at.Filename,
		Line:     at.Line,
		Column:   at.Column,
		EndLine:  r.fset.Position(d.End).Line,
		Message:  d.Message,
	}
	// Under a //line comment, the finding is in one file and its text in another.
	if len(d.SuggestedFixes) > 0 && isOwn(action.Package) && r.fset.File(d.Pos).Name() == at.Filename {
		for _, edit := range d.SuggestedFixes[0].TextEdits {
			file := r.fset.File(edit.Pos)
			f.Fix = append(f.Fix, Edit{file.Offset(edit.Pos), file.Offset(edit.End), string(edit.NewText)})
		}
	}
	return f
}

// isOwn reports whether a package is of the user's module or workspace, and may be edited.
func isOwn(pkg *packages.Package) bool {
	return pkg.Module != nil && pkg.Module.Main
}

// sort puts bugs first, and then costs from the highest.
func (r *Result) sort() {
	// What is copied is left as garbage. A profile doesn't time its collection, so
	// that is put at a nanosecond a byte.
	slices.SortFunc(r.Findings, func(a, b *Finding) int {
		costA, costB := cmp.Or(a.Cost, new(Cost)), cmp.Or(b.Cost, new(Cost))
		return cmp.Or(
			cmp.Compare(a.Category, b.Category),
			cmp.Compare(costB.Nanos+costB.Copied, costA.Nanos+costA.Copied),
			cmp.Compare(costB.Allocated+costB.Held, costA.Allocated+costA.Held),
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Message, b.Message),
		)
	})
}

// Rules returns every rule that a finding can have.
func Rules() []*analysis.Analyzer { return append(suite.All(), HotSite) }
