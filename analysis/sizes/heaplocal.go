package sizes

import (
	"slices"
	"strings"

	"github.com/presize-dev/presize/analysis/internal/rule"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// HeapLocal finds a local that is on the heap only because of its size.
var HeapLocal = rule.New("heaplocal", rule.Cost, `a local is on the heap only because it is over the compiler's limit

	func sum(s string) int {
		scratch := make([]byte, 100<<10)
		...
	}

It never leaves its function, yet each call allocates it. Make it smaller,
keep it in a struct that lasts, or pool it. "presize lab limits" measures the
limits of your toolchain.

The compiler says what is too large. It is then asked again, with a tiny
stand-in for each, and those that escape anyway are not reported.`, runHeapLocal, compiler)

func runHeapLocal(pass *rule.Pass) {
	// No flag of the compiler's sets a lower limit.
	const lowestLimit = 16 << 10
	large := slices.DeleteFunc(allocations(pass, lowestLimit), func(a allocation) bool {
		d := decisionsOf(pass)
		return !d.tooLarge[d.at(a.at)]
	})
	if len(large) == 0 {
		return
	}
	files, err := withStandIns(pass, large)
	if err != nil {
		pass.Fail(err)
		return
	}
	remarks, err := compile(pass.Pass, "-m -lang=go1.26", files)
	// go refuses to replace files there. That is no fault of the package's, so it is no error.
	if err != nil && strings.Contains(err.Error(), "GOMODCACHE") {
		pass.Warn(large[0].Node().Pos(), "heaplocal can't check a package in the module cache")
		return
	}
	pass.Fail(err)
	for i, a := range large {
		// A function that is inlined gets a remark for each copy.
		standIn := standIn(i)
		if strings.Contains(remarks, standIn+" does not escape") && !strings.Contains(remarks, standIn+" escapes") {
			pass.Reportf(a.Node(), nil,
				"%s is allocated on each call, only because %s is too large for the stack: shrink, reuse or pool it",
				a.name(), bytesize.Format(a.size))
		}
	}
}
