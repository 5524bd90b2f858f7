package main

import (
	"fmt"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/tune"
)

// printTuning checks that compare -tune finds heap, for a program that plainly gains by it.
func printTuning(b *builder) error {
	bin, err := b.build("churn")
	if err != nil {
		return err
	}
	setup := setupFor(bin, "churn", 1, 1)
	setup.Rounds = compare.FewestRounds
	result, err := tune.Run(b.ctx, setup, tune.Options{Dir: b.dir})
	if err != nil {
		return err
	}
	last := result.Arms[len(result.Arms)-1]
	fmt.Print("\n| `compare -tune` on | Advises | CPU time | Same binary |\n|---|---|---|---|\n")
	fmt.Printf("| A small heap that is marked over and over | `%s` | %s | %s |\n",
		result.Tuning.Command, withInterval(last), ratio(*result.Control()))
	return nil
}
