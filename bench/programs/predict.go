package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/presize-dev/presize/bench/internal/prepare"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/profile/model"
)

const (
	// A server that shares its CPUs with its load gives about a thousand samples in this time.
	profileSeconds = 15

	// A command is profiled again and again for as long.
	profileTime = profileSeconds * time.Second
)

// The arms are measured on one CPU, so the profiles are taken with one P.
const oneP = "GOMAXPROCS=1"

// predict returns the share of a workload's CPU time that presize report expects to save, from
// the profiles of a stock binary alone. It is nil if the report gives none.
func (w workload) predict(ctx context.Context, s *site, bin binaries) (*model.Range, error) {
	args, err := w.prepare(s)
	if err != nil {
		return nil, err
	}
	profiler, observe := prepare.Serving, w.profileServer
	if w.load == nil {
		profiler, observe = prepare.Writing, profileCommand
	}
	binary := filepath.Join(s.dir, w.name+".profiled")
	if err := profiler.Build(ctx, bin.folder, binary, buildEnvironment...); err != nil {
		return nil, err
	}
	savings, err := observe(ctx, s, bin.command, binary, args)
	return savings.CPU, err
}

// profileServer repeats the load for as long as the report takes.
func (w workload) profileServer(
	ctx context.Context, s *site, presize, binary string, args []string,
) (savings model.Savings, err error) {
	err = s.serve(ctx, "env", append([]string{oneP, binary}, args...), func(pid, port int) error {
		url, err := prepare.PprofURL(binary, pid)
		if err != nil {
			return err
		}
		loading, stop := context.WithCancel(ctx)
		loaded := make(chan error)
		go func() {
			var err error
			for err == nil && loading.Err() == nil {
				err = w.load(port)
			}
			loaded <- err
		}()
		savings, err = prepare.Predict(ctx, presize, fmt.Sprint(url, "?seconds=", profileSeconds))
		stop()
		return errors.Join(err, <-loaded)
	})
	return savings, err
}

func profileCommand(ctx context.Context, s *site, presize, binary string, args []string) (model.Savings, error) {
	env, argv := append(s.environment(), oneP), append([]string{binary}, args...)
	for began := time.Now(); time.Since(began) < profileTime; {
		if _, _, err := process.Output(ctx, s.dir, env, argv...); err != nil {
			return model.Savings{}, err
		}
	}
	profiles, err := filepath.Glob(binary + ".*.pprof")
	if err != nil {
		return model.Savings{}, err
	}
	return prepare.Predict(ctx, presize, profiles...)
}

// printPredictions sets what was predicted for each workload beside what its row measured.
func printPredictions(ctx context.Context, s *site, built map[source]binaries, chosen []workload, rows []row) error {
	heading := []string{"CPU time saved", "Predicted", "Measured", "Contained"}
	fmt.Printf("\n%s\n%s\n", markdownRow(heading...), markdownRule(len(heading)))
	for i, w := range chosen {
		predicted, err := w.predict(ctx, s, built[w.source])
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		saved := 1 - rows[i].Arms[presizeArm].Metric(compare.CPU).Ratio
		cells := []string{w.title, "nothing", fmt.Sprintf("%.1f%%", 100*saved), "no"}
		if predicted != nil {
			cells[1] = fmt.Sprintf("%.0f%% to %.0f%%", 100*predicted.Low, 100*predicted.High)
			if predicted.Low <= saved && saved <= predicted.High {
				cells[3] = "yes"
			}
		}
		fmt.Println(markdownRow(cells...))
	}
	return nil
}
