package main

import (
	"fmt"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/compare/tune"
)

// printTuning checks that compare -tune spends memory, for a program that plainly gains by that.
func printTuning(b *builder) error {
	bin, err := b.build("churn")
	if err != nil {
		return err
	}
	extras, err := b.binaryFor(bin.sized, "record=0")
	if err != nil {
		return err
	}
	setup := setupFor(bin, "churn", 1, 1)
	setup.Rounds = compare.FewestRounds
	result, err := tune.Run(b.ctx, setup, tune.Options{Dir: b.dir, Extras: extras})
	if err != nil {
		return err
	}
	fmt.Print("\n| On a small heap that is marked over and over | `compare -tune` advises | CPU time | Same binary |\n")
	fmt.Println("|---|---|---|---|")
	for _, choice := range result.Tuning.Choices {
		if choice.Arm != "" {
			fmt.Printf("| Memory: %s | `%s` | %s | %s |\n", choice.Memory,
				strings.Join(choice.Lines(), "; "), withInterval(*result.Arm(choice.Arm)), ratio(*result.Control()))
		}
	}
	return nil
}
