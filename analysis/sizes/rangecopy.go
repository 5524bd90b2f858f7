package sizes

import (
	"go/ast"
	"go/types"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// RangeCopy finds a range statement that copies a large array.
var RangeCopy = rule.New("rangecopy", rule.Cost, `a range copies a large array

With a value variable, range works on a copy of an array.

	for _, v := range table {

Range over a pointer or a slice of it instead:

	for _, v := range &table {

The loop then sees any write to the array that is made meanwhile, which is why
there is no fix. Large elements are reported too, as each pass copies one.

It reports from 1 KiB, if the compiler has made room for the copy.`, runRangeCopy, compiler)

func runRangeCopy(pass *rule.Pass) {
	// A smaller copy takes a few nanoseconds, which is not worth a change in what the loop sees.
	const least = 1 << 10
	info := pass.TypesInfo
	for c := range pass.Root.Preorder((*ast.RangeStmt)(nil)) {
		loop := c.Node().(*ast.RangeStmt)
		if loop.Value == nil || types.ExprString(loop.Value) == "_" || !mayRepeat(pass, c) {
			continue
		}
		header, ranged := rule.Span{From: loop.Pos(), To: loop.X.End()}, info.TypeOf(loop.X)
		whole := code.Sizeof(pass.TypesSizes, ranged)
		if whole >= least && info.Types[loop.X].Addressable() {
			if d := decisionsOf(pass); d.frameOf(c) >= whole && d.temporary[d.lineOf(loop.Pos())] {
				pass.Reportf(header, nil, "range copies all %s of %s: range over &%[2]s",
					bytesize.Format(whole), types.ExprString(loop.X))
			}
			continue
		}
		each := code.Sizeof(pass.TypesSizes, info.TypeOf(loop.Value))
		canIndex := code.Is[*types.Slice](ranged) || code.Is[*types.Pointer](ranged)
		if each >= least && canIndex && decisionsOf(pass).frameOf(c) >= each {
			pass.Reportf(header, nil, "range copies %s to %s on each pass: use the index",
				bytesize.Format(each), types.ExprString(loop.Value))
		}
	}
}
