package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/model"
)

// printPredictions sets what presize report predicts for each idle server beside what was measured of it.
func printPredictions(b *builder, loads []idleLoad, readings [][]reading) error {
	predicted, err := predictTogether(b, loads)
	if err != nil {
		return err
	}
	t := idleTable{columns: []string{"Resident MiB saved", "Predicted", "Measured", "Contained"}}
	row := func(title string, want *model.Range, from, to reading) {
		want = cmp.Or(want, new(model.Range))
		saved, contained := from.anonymous-to.anonymous, "no"
		if want.Low <= saved && saved <= want.High {
			contained = "yes"
		}
		t.printRow(title, []string{
			threeDigits(want.Low/mib) + " to " + threeDigits(want.High/mib), threeDigits(saved / mib), contained,
		})
	}
	for i, load := range loads {
		// Every server's first arm after the default packs, and each later one adds a feature to that.
		stock, packing := readings[i][0], readings[i][defaultArm+1]
		row(titleWith(load.title, packed), predicted[i].Packing, stock, packing)
		for _, more := range readings[i][defaultArm+2:] {
			want := predicted[i].Trimming
			if more.settings == packedBuffers {
				want = predicted[i].Buffers
			}
			row("The same: more with `"+more.settings+"`", want, packing, more)
		}
	}
	return nil
}

// predictTogether sets each load up again, on a stock build that serves pprof, and reports on it once it has settled.
func predictTogether(b *builder, loads []idleLoad) ([]model.Savings, error) {
	network, err := b.build(networkProgram)
	if err != nil {
		return nil, err
	}
	loads = slices.Clone(loads)
	predicted := make([]model.Savings, len(loads))
	binary := func(l idleLoad) string { return filepath.Join(b.dir, l.name+".profiled") }
	for i, load := range loads {
		if err := prepare.Serving.Build(b.ctx, load.program, binary(load)); err != nil {
			return nil, err
		}
		loads[i].window = 0
		loads[i].onSettled = func(subject *child) error {
			url, err := prepare.PprofURL(binary(load), subject.cmd.Process.Pid)
			if err == nil {
				predicted[i], err = prepare.Predict(b.ctx, b.presize, url)
			}
			return err
		}
	}
	group, ctx := errgroup.WithContext(b.ctx)
	for _, load := range loads {
		group.Go(func() error {
			arm, peer := compare.Arm{Binary: binary(load)}, compare.Arm{Binary: network.stock}
			if _, err := load.run(ctx, arm, peer, load.settlingTime()); err != nil {
				return fmt.Errorf("%s, profiled: %w", load.name, err)
			}
			return nil
		})
	}
	return predicted, group.Wait()
}
