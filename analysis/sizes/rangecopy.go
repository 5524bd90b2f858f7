package sizes

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
)

// RangeCopy finds a range statement that copies a large array.
var RangeCopy = rule.New("rangecopy", rule.Cost, `a range copies a large array

With a value variable, range works on a copy of an array.

	for _, v := range table {

Range over a pointer or a slice of it instead:

	for _, v := range &table {

The loop then sees any write to the array that is made meanwhile, which is why
there is no fix. Large elements are reported too, as each pass copies one.

It reports from 1 KiB, if the compiler has made room for the copy.`, func(pass *rule.Pass) {
	const least = 1 << 10
	for c := range pass.Root.Preorder((*ast.RangeStmt)(nil)) {
		loop := c.Node().(*ast.RangeStmt)
		if loop.Value == nil || types.ExprString(loop.Value) == "_" || !mayRepeat(pass, c) {
			continue
		}
		ranged, header := pass.TypesInfo.TypeOf(loop.X), rule.Span{From: loop.Pos(), To: loop.X.End()}
		whole, each := code.Sizeof(pass.TypesSizes, ranged), code.Sizeof(pass.TypesSizes, pass.TypesInfo.TypeOf(loop.Value))
		if whole >= least && pass.TypesInfo.Types[loop.X].Addressable() {
			if d := decisionsOf(pass); d.frameOf(c) >= whole && d.temporary[d.lineOf(loop.Pos())] {
				pass.Reportf(header, nil, "range copies all %s of %s: range over &%[2]s", rule.Size(whole), types.ExprString(loop.X))
			}
		} else if each >= least && (code.Is[*types.Slice](ranged) || code.Is[*types.Pointer](ranged)) && decisionsOf(pass).frameOf(c) >= each {
			pass.Reportf(header, nil, "range copies %s to %s on each pass: use the index", rule.Size(each), types.ExprString(loop.Value))
		}
	}
}, compiler)
