package main

import (
	"fmt"

	"github.com/presize-dev/presize/internal/compare"
)

// printHeadroom measures the programs to which heap should make no difference.
func printHeadroom(b *builder) error {
	bin, err := b.build("workload")
	if err != nil {
		return err
	}
	fmt.Print("\n| With `heap=32m` | CPU time | Same binary | Peak memory | Same binary |\n|---|---|---|---|---|\n")
	for _, r := range []row{
		{"largeheap", "1 GiB live, replaced four times over", 1 << 20},
		{"sort", "Sorting in place, with hardly any allocation", 1500},
	} {
		setup := setupFor(bin, r.name, r.operations, 1)
		setup.Rounds = *rounds
		armOf(&setup, compare.Presize).Settings = "heap=32m"
		arms, err := b.compare(setup)
		if err != nil {
			return err
		}
		sized, control := arms[compare.Presize], arms[compare.Control]
		fmt.Printf("| %s | %s | %s | %.3f | %.3f |\n",
			r.title, withInterval(sized), ratio(control), sized.Memory.Ratio, control.Memory.Ratio)
	}
	return nil
}
