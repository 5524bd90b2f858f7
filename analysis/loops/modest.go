package loops

import (
	"go/types"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A loop that stops on its first pass wastes all that was reserved. These limits keep that small.
const (
	// mostGrowth is the bytes that may be reserved for each byte of input. It allows a string or an
	// interface for each byte, and a struct of 16 words for each pointer.
	mostGrowth = 16

	// A constant count has no input to be measured against, so it has limits of its own.
	mostConstantPasses = 1024
	mostConstantBytes  = 64 << 10
)

// isModest reports whether a reservation does no harm, even if a panic ends the loop early.
func (r reservation) isModest() bool {
	container, in := r.pass.TypesInfo.TypeOf(r.fill.container), r.count.input
	size := r.elementSize(container)
	if size == 0 {
		// A size that depends on a type parameter can be compared only with that of the same type.
		elements := elementTypes(container)
		if in.of == nil || elements == nil || r.fill.each > mostGrowth {
			return false
		}
		given := elementTypes(in.of)
		isGiven := func(t types.Type) bool { return types.Identical(t, elements[0]) }
		return slices.EqualFunc(elements, given, types.Identical) ||
			len(elements) == 1 && slices.ContainsFunc(given, isGiven)
	}
	// Floats can't overflow, whatever the size of an array.
	perPass := float64(size) * float64(r.fill.each)
	if n := r.count.constant; r.count.isConstant && n <= mostConstantPasses && float64(n)*perPass <= mostConstantBytes {
		return true
	}
	return in.of != nil && perPass <= mostGrowth*float64(in.elements)*float64(r.elementSize(in.of))
}

// elementSize returns the bytes that a container has for each element, or 0 if that is unknown.
func (r reservation) elementSize(container types.Type) (sum int64) {
	for _, t := range elementTypes(container) {
		if !code.HasSize(t) {
			return 0
		}
		sum += code.Sizeof(r.pass.TypesSizes, t)
	}
	return sum
}

// elementTypes returns the type of a container's elements, after that of its keys if it has any.
func elementTypes(container types.Type) []types.Type {
	switch t := container.Underlying().(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case *types.Basic:
		return []types.Type{types.Typ[types.Byte]} // of a string
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Interface:
		// The constraint of a type parameter may name one kind of container, as in S ~[]E.
		if t.NumEmbeddeds() != 1 {
			return nil
		}
		terms, ok := t.EmbeddedType(0).(*types.Union)
		if !ok {
			return elementTypes(t.EmbeddedType(0))
		}
		if terms.Len() == 1 {
			return elementTypes(terms.Term(0).Type())
		}
	}
	return nil
}
