package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/vet/ruleset"
)

// HotSite describes the findings that come from a profile alone.
var HotSite = &analysis.Analyzer{Name: "hotsite", Doc: `a profile shows a cost that no other rule explains

The size is known only at run time, so the remedy depends on what grows:

	a small local slice     the stack: var room [64]T; s := room[:0]
	a larger one, or a map  a capacity or a hint, if you know a safe one
	a field                 reuse: keep the struct, and reslice to [:0]
	a buffer                a pool, such as pool.Buffers
	a dependency's slice    slices=1, once its tests pass with shake=1
	a dependency's map      maps=1
	a stack                 presize build

A line of yours is also reported if it allocates a twentieth of all bytes, or holds much of the live heap.

It is reported only with -profile. Growth may be in a package that is only imported.`}

// A hotSite is all the growth of one kind on one line, with what that line allocates.
type hotSite struct {
	site
	Cost
	kind      string         // of growth, or allocation
	sample    *model.Finding // the costliest of the profile's findings there, unless its kind is allocation
	cure      string         // for what it allocates, if one is known
	explained bool           // by another rule's finding
}

// isWorthAFinding is stricter for a line that only allocates, since every program has some that must.
func (h *hotSite) isWorthAFinding(profile *model.Report) bool {
	if h.kind == allocation {
		return isOwn(h.pkg) && weighsOnHeap(h.Cost, profile)
	}
	return isHot(h.Cost, profile)
}

// statementAt returns the innermost statement on a line, or nil.
func (r *Result) statementAt(s site) (innermost ast.Stmt) {
	for node := range ast.Preorder(r.declarationAt(s.file, s.line)) {
		stmt, ok := node.(ast.Stmt)
		if _, block := node.(*ast.BlockStmt); ok && !block && r.spans(node, s.line) {
			innermost = stmt
		}
	}
	return innermost
}

// containerOf returns what a statement appends to or inserts into, or nil.
func containerOf(stmt ast.Stmt) ast.Expr {
	set, ok := stmt.(*ast.AssignStmt)
	if !ok {
		return nil
	}
	if call, ok := set.Rhs[0].(*ast.CallExpr); ok && types.ExprString(call.Fun) == "append" {
		return set.Lhs[0]
	}
	if element, ok := set.Lhs[0].(*ast.IndexExpr); ok {
		return element.X
	}
	return nil
}

func (r *Result) addHotSite(h *hotSite) {
	if ignored, hasReason := ruleset.Ignored(r.fset, h.file, h.line, HotSite.Name); ignored && hasReason {
		return
	}
	stmt, column := r.statementAt(h.site), 1
	if stmt != nil && r.fset.Position(stmt.Pos()).Line == h.line {
		column = r.fset.Position(stmt.Pos()).Column
	}
	r.Findings = append(r.Findings, &Finding{
		Rule:     HotSite.Name,
		Category: CategoryCost,
		File:     h.name,
		Line:     h.line,
		Column:   column,
		EndLine:  h.line,
		Message:  h.message(containerOf(stmt)),
		Cost:     &h.Cost,
	})
}

func (h *hotSite) message(container ast.Expr) string {
	// A hint for a map that grew once, and stayed, would only make it hold more.
	if h.kind == allocation || h.kind == model.Map && h.Held > 0 {
		return h.heapMessage()
	}
	return fmt.Sprintf("%s grows here%s: %s", h.subject(container), h.sizes(), h.remedy(container))
}

func (h *hotSite) subject(container ast.Expr) string {
	switch {
	case h.kind == model.Stack:
		return "the stack of each goroutine"
	case container != nil:
		return types.ExprString(container)
	case h.kind == model.Map:
		return "a map"
	}
	return "a slice or buffer"
}

func (h *hotSite) sizes() string {
	switch {
	case h.kind == model.Stack && h.sample.Goroutines.Needed > 0:
		return fmt.Sprintf(", to %d KiB", h.sample.Goroutines.Needed>>10)
	case h.Largest == 0:
		return "" // a CPU profile has no sizes
	case h.kind == model.Map:
		return fmt.Sprintf(", past %d entries", h.Largest-1)
	}
	return fmt.Sprintf(", to a capacity of %d (%d bytes)", h.Largest/max(h.sample.Unit, 1), h.Largest)
}

func (h *hotSite) remedy(container ast.Expr) string {
	// An array of this size adds little to a frame, or to the zeroing on each call.
	const fitsStack = 1 << 10
	_, local := container.(*ast.Ident)
	switch {
	case h.kind == model.Stack:
		return "presize build starts it at that size"
	case h.kind == model.Map && isOwn(h.pkg):
		return "give it a size hint, or clear and reuse it; maps=1 learns a steady size"
	case h.kind == model.Map:
		return "it is in a dependency, so try maps=1"
	case !isOwn(h.pkg):
		return "it is in a dependency, so try slices=1"
	case container == nil || strings.HasPrefix(types.ExprString(container), "*"):
		return "take it from a pool, or try slices=1"
	case local && h.Largest > 0 && h.Largest <= fitsStack:
		return "start it in an array on the stack, or give it that capacity"
	case local:
		return "give it a capacity if you know a safe one, or try slices=1"
	}
	return "reuse it, or give it a capacity if you know a safe one, or try slices=1"
}
