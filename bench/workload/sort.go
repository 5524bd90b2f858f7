package main

import (
	"math/rand/v2"
	"slices"
)

// In sortInPlace nothing grows.
func sortInPlace(n int) error {
	random := rand.New(rand.NewPCG(1, 0))
	values := make([]uint32, 10000)
	for range n {
		for i := range values {
			values[i] = random.Uint32()
		}
		slices.Sort(values)
	}
	return expect(slices.IsSorted(values), true)
}
