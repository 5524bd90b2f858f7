// Package suite lists presize's analyzers, for a driver such as multichecker.
package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/analysis/appends"
	"github.com/presize-dev/presize/analysis/loops"
	"github.com/presize-dev/presize/analysis/pools"
	"github.com/presize-dev/presize/analysis/sizes"
)

// Source returns the analyzers that need only the source, the opt-in ones among them.
func Source() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		pools.UseAfterPut, pools.DoublePut, pools.NoReset, pools.PartialReset, pools.StaleDecode, pools.StaleView,
		appends.SharedAppend, appends.ForkedAppend, appends.MakeAppend,
		loops.Reserve, loops.CopyLoop, loops.LoopBuffer,
		pools.PutValue, pools.UnboundedPut,
	}
}

// All returns the analyzers of [Source], and those that run the compiler.
func All() []*analysis.Analyzer {
	return append(Source(), sizes.HeapLocal, sizes.LargeLocal, sizes.RangeCopy)
}
