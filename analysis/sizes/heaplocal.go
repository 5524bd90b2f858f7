package sizes

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/presize-dev/presize/analysis/internal/code"
	"github.com/presize-dev/presize/analysis/internal/rule"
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
stand-in for each, and those that escape anyway are not reported.`, func(pass *rule.Pass) {
	// No flag of the compiler's sets a lower limit.
	const lowestLimit = 16 << 10
	large := slices.DeleteFunc(allocations(pass, lowestLimit), func(a allocation) bool {
		d := decisionsOf(pass)
		return !d.tooLarge[d.at(a.at)]
	})
	if len(large) == 0 {
		return
	}
	remarks := compile(pass.Pass, "-m -lang=go1.26", withStandIns(pass, large))
	for i, a := range large {
		standIn := fmt.Sprintf("new(presizeStandIn%d) ", i)
		if strings.Contains(remarks, standIn+"does not escape") && !strings.Contains(remarks, standIn+"escapes") {
			pass.Reportf(a.Node(), nil, "%s is allocated on each call, only because %s is too large for the stack: shrink, reuse or pool it", a.name(), rule.Size(a.size))
		}
	}
}, compiler)

// Escape analysis follows a pointer through these, so a stand-in escapes if and only
// if what it stands for would.
const standIns = `
import "unsafe"

func presizePointer[T, S any](_ *T, standIn *S) *T { return (*T)(unsafe.Pointer(standIn)) }

func presizeSlice[T ~[]E, E, S any](_ T, standIn *S) T { return unsafe.Slice((*E)(unsafe.Pointer(standIn)), 1) }
`

// withStandIns returns files, never to be run, in which the uses of each allocation go to a stand-in.
func withStandIns(pass *rule.Pass, large []allocation) map[string][]byte {
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	surround := func(node ast.Node, before, after string) {
		insertions = append(insertions, insertion{node.Pos(), before}, insertion{node.End(), after})
	}
	added := []byte("package " + pass.Pkg.Name() + standIns)
	for i, a := range large {
		added = fmt.Appendf(added, "type presizeStandIn%d byte\n", i)
		standIn := fmt.Sprintf(", new(presizeStandIn%d))", i)
		switch {
		case a.v == nil && code.Is[*types.Slice](pass.TypesInfo.TypeOf(a.Node().(ast.Expr))):
			surround(a.Node(), "presizeSlice(", standIn)
		case a.v == nil:
			surround(a.Node(), "presizePointer(", standIn)
		default:
			stmt := a.Parent()
			if _, spec := stmt.Node().(*ast.ValueSpec); spec {
				stmt = stmt.Parent().Parent()
			}
			if kind := stmt.ParentEdgeKind(); kind != edge.BlockStmt_List && kind != edge.CaseClause_Body && kind != edge.CommClause_Body {
				continue
			}
			surround(stmt.Node(), "", fmt.Sprintf("; presize%d%s := presizePointer(&%[2]s%s", i, a.v.Name(), standIn))
			for id, object := range pass.TypesInfo.Uses {
				if object == a.v && id.Pos() > stmt.Node().End() {
					surround(id, fmt.Sprint("(*presize", i), ")")
				}
			}
		}
	}

	files := map[string][]byte{"presize_standins.go": added}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	for _, in := range slices.Backward(insertions) {
		at := pass.Fset.PositionFor(in.at, false)
		name := filepath.Base(at.Filename)
		if files[name] == nil {
			text, err := pass.ReadFile(at.Filename)
			if err != nil || len(text) != pass.Fset.File(in.at).Size() {
				return nil
			}
			files[name] = slices.Clone(text)
		}
		files[name] = slices.Insert(files[name], at.Offset, []byte(in.text)...)
	}
	return files
}
