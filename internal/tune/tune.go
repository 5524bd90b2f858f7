// Package tune finds the settings that suit one program. It has three stages:
//
//  1. A survey records one run, to see which settings could matter. Those are the candidates.
//  2. A screening compares them all with the defaults. Those that gain make up the winner.
//  3. A confirmation compares the winner with the defaults again.
//
// The best of many arms looks better than it is, since it was picked partly for its
// luck. So the advice and its figures come only from the fresh rounds of the last stage.
package tune

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/fetch"
	"github.com/presize-dev/presize/internal/gather"
	"github.com/presize-dev/presize/internal/growth"
)

// Options are what tuning needs besides a setup.
type Options struct {
	Dir  string // a folder to work in
	Base string // the user's own settings, which the advice keeps
}

// Run tunes a setup of the first three arms. The result is that of the confirmation.
func Run(ctx context.Context, setup compare.Setup, options Options) (*compare.Result, error) {
	report, err := survey(ctx, stage(setup, "survey"), options.Dir)
	if err != nil {
		return nil, err
	}
	groups := candidates(report)
	tried := slices.Concat(groups...)

	var winner string
	if len(tried) > 0 {
		screening := stage(setup, "screening", tried...)
		screening.CPUOnly = true
		screening.Rounds = max(setup.Rounds, screeningRounds)
		screened, err := compare.Run(ctx, screening)
		if err != nil {
			return nil, err
		}
		winner = pick(screened.Comparison, groups)
	}

	confirmation := stage(setup, "confirmation")
	if winner != "" {
		confirmation = stage(setup, "confirmation", winner)
	}
	result, err := compare.Run(ctx, confirmation)
	if err != nil {
		return nil, err
	}
	result.Tuning = advise(result, winner, options.Base)
	result.Tuning.Tried = tried
	return result, nil
}

// A screening needs only medians, and a mistake in it can't become advice.
const screeningRounds = compare.FewestRounds

// stage returns a setup with an arm for each of some settings, on top of the presize arm's own.
func stage(setup compare.Setup, name string, settings ...string) compare.Setup {
	setup.Arms = slices.Clone(setup.Arms)
	for _, more := range settings {
		arm := *setup.Presize()
		arm.Name, arm.Settings = more, join(arm.Settings, more)
		setup.Arms = append(setup.Arms, arm)
	}
	if progress := setup.Progress; progress != nil {
		setup.Progress = func(doing string, left time.Duration) { progress(name+": "+doing, left) }
	}
	return setup
}

// survey returns nil where the program can't be recorded.
func survey(ctx context.Context, setup compare.Setup, workDir string) (*growth.Report, error) {
	dir, err := os.MkdirTemp(workDir, "survey")
	if err != nil || strings.Contains(dir, ",") { // a setting can't hold a comma
		return nil, err
	}
	recorded := *setup.Presize()
	recorded.Settings = join(recorded.Settings, "record="+dir)
	if err := compare.RunAlone(ctx, setup, recorded); err != nil {
		return nil, err
	}
	paths, err := fetch.Recordings(dir)
	if len(paths) == 0 {
		return nil, err
	}
	return (&gather.Reader{Progress: io.Discard}).Read(paths)
}

func join(settings ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(settings), func(s string) bool { return s == "" }), ",")
}
