package alloc

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/presize-dev/presize/internal/rt/core"
)

func TestRepeatedIsTheMaskOfEachElementInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for words := uintptr(1); words <= 64; words++ {
		for count := uintptr(1); count*words <= 64; count++ {
			// What lies after a type's mask is not a part of it.
			mask := random.Uint64()
			var want uint64
			for bit := range count * words {
				want |= mask >> (bit % words) & 1 << bit
			}
			element, array := shapeOf(words), shapeOf(count*words)
			if got := repeated(mask, &element, &array); got != want {
				t.Fatalf("%d of %d words with the mask %b: %b, want %b", count, words, mask, got, want)
			}
		}
	}
}

func TestRunsCoverASetExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	sets := []uint64{1, 1 << 63, 1<<64 - 1, 1<<64 - 2, 1<<63 - 1}
	for range 1000 {
		sets = append(sets, random.Uint64()|random.Uint64(), random.Uint64()&random.Uint64())
	}
	for _, set := range sets {
		var covered uint64
		for rest := set; rest != 0; {
			var start, end uintptr
			start, end, rest = core.FirstRun(rest)
			if set>>end&1 != 0 {
				t.Fatalf("a run of %b ends early, at %d", set, end)
			}
			covered += lowBits(end) - lowBits(start)
		}
		if covered != set {
			t.Fatalf("the runs of %b cover %b", set, covered)
		}
	}
}

func TestPointerBitsChangeOnlyWhereTheyAreToldTo(t *testing.T) {
	const words = pageSize / 8
	random := rand.New(rand.NewPCG(3, 3))
	var got pointerBits
	var want [words]bool
	for range 5000 {
		first := uintptr(random.IntN(words))
		if random.IntN(4) == 0 {
			end := min(first+uintptr(random.IntN(200)), words)
			got.unset(first, end)
			clear(want[first:end])
		} else {
			mask := random.Uint64() & lowBits(min(uintptr(1+random.IntN(64)), words-first))
			got.set(first, mask)
			for bit := range uintptr(64) {
				if mask>>bit&1 != 0 {
					want[first+bit] = true
				}
			}
		}
		for word, isPointer := range want {
			if (got[word/64]>>(word%64)&1 != 0) != isPointer {
				t.Fatalf("after a change at %d, the bit for word %d is wrong", first, word)
			}
		}
	}
}

func TestNothingOnTheFastPathChecksItsStack(t *testing.T) {
	isNoSplit := func(c *ast.Comment) bool { return c.Text == "//go:nosplit" }
	// Of bits.go, the fast path calls only these.
	for file, only := range map[string][]string{"fast.go": nil, "bits.go": {"repeated", "set"}} {
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range syntax.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || only != nil && !slices.Contains(only, fn.Name.Name) {
				continue
			}
			if fn.Doc == nil || !slices.ContainsFunc(fn.Doc.List, isNoSplit) {
				t.Errorf("%s needs go:nosplit", fn.Name.Name)
			}
		}
	}
}
