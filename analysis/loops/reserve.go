package loops

import (
	"fmt"
	"go/ast"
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
loop reads, as in counting or grouping, since keys then repeat.

There is advice but no fix if:

  - the count can't be evaluated twice;
  - the loop tests the slice for nil, or keeps a pointer into it;
  - a panic could end the loop, and the count is not a length, or the room would
    be more than 16 times the size of what has that length;
  - a map's keys may repeat, or it can't get its hint where it is made;
  - the type or the count may be different on another platform.`, runReserve)

func runReserve(pass *rule.Pass) {
	for loop := range pass.Root.Preorder(loopTypes...) {
		fills := fillsOf(pass.TypesInfo, loop)
		if len(fills) == 0 {
			continue
		}
		// copyloop has better advice.
		if _, copies := copyOf(pass, loop); copies {
			continue
		}
		if n, known := countOf(pass, loop); known {
			for _, f := range fills {
				checkFill(pass, loop, n, f)
			}
		}
	}
}

func checkFill(pass *rule.Pass, loop inspector.Cursor, n count, f *fill) {
	// Go gives room for this many elements with little or no growing.
	const few = 8
	if n.isConstant && n.constant <= few/f.each {
		return
	}
	info, start := pass.TypesInfo, loop
	if loop.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		start = loop.Parent()
	}
	empty, ok := emptyAt(info, start, f.container)
	if !ok || f.isReplacedIn(info, loop.Node()) {
		return
	}
	// A count that depends on the container changes as that is filled.
	root, field := code.Root(info, f.container), code.Field(info, f.container)
	if slices.ContainsFunc(n.operands, func(e ast.Expr) bool { return touches(info, e, root, field) }) {
		return
	}
	// A nil map can't be filled. One that the loop reads is counting or grouping, so keys repeat.
	use := f.usageIn(info, loop)
	if f.isMap && (empty.made == nil || use != onlyFilled) {
		return
	}

	r := reservation{pass: pass, loop: loop.Node(), start: start, count: n, fill: f, empty: empty}
	var fix []analysis.TextEdit
	if use != observed && r.isSafe() {
		fix = r.edits()
	}
	size := strings.Join(strings.Fields(r.size()), " ")
	message := fmt.Sprintf("%s grows as this loop fills it: reserve %s first", source(pass, f.container), size)
	if f.isMap && !f.hasDistinctKeys(info, loop.Node()) {
		message += ", unless its keys repeat"
	} else if n.input.of != nil && !r.isModest() && mayStop(info, bodyOf(loop.Node()), f.container) {
		message += ", unless bad input can end the loop early"
	}
	pass.ReportGrowth(loop.Node(), f.container, fix, message)
}
