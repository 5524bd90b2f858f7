// Package tune finds the build, the settings and the GOGC that suit one program. It has three stages:
//
//  1. A survey records one run, to see which settings could matter. With some values of
//     GOGC, those are the candidates.
//  2. A screening compares them all. Those that lead are the finalists.
//  3. A confirmation compares the finalists again, and makes two choices: one at stock's
//     memory, and one with more. For a container of a given size it makes one. Any may be stock Go.
//
// Each option runs in the variant of the patch that its advice would build. So the survey and the
// settings that need an optional feature have a second binary, and are left out where there is none.
//
// The best of many arms looks better than it is, since it was picked partly for its
// luck. So the advice and its figures come only from the fresh rounds of the last stage.
package tune

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/profile/inputs"
	"github.com/presize-dev/presize/internal/profile/model"
)

// Options are what tuning needs besides a setup.
type Options struct {
	Dir     string        // a folder to work in
	Base    string        // the user's own settings, which the advice keeps
	Envs    []compare.Env // the user's own candidates
	Program gocmd.Program // what the advice builds, if that is known

	// Extras is the program with settings.Extras built in, or empty if that can't be had.
	Extras string

	// Container is the most memory that the program may take, or 0 for the two usual choices.
	Container int64

	isServer bool
}

const tooFewCollections = "The run has too few collections to price them, so no GOGC, heap or mark is advised. " +
	"Give it more work."

const withoutExtras = "The binary has only the default features, so no run was recorded, and heap, mark, maps and " +
	"slices were not tried. To try them, rebuild it with record=0 in its -set."

// A screening needs only medians, and a mistake in it can't become advice.
const screeningRounds = compare.FewestRounds

// Run tunes a setup of the first three arms. The result is that of the confirmation.
//
// As with compare.Run, an error may come with a partial result. That is the screening's,
// unless the confirmation had rounds enough for ratios.
func Run(ctx context.Context, setup compare.Setup, user Options) (*compare.Result, error) {
	report, err := survey(ctx, user.stage(setup, "survey", nil), user)
	if err != nil {
		return nil, err
	}
	asked := user.Envs
	if user.Container != 0 {
		asked = slices.Concat(limitsFor(user.Container), asked)
	}
	tried := candidatesFor(report, compare.InheritedEnv(), asked).usableWith(user)
	if setup.Load != "" && setup.CPUOnly {
		tried.marks = nil // its latency would not be measured
	}
	result, err := search(ctx, setup, tried, user, compare.Run)
	if result != nil && user.Extras == "" {
		result.Tuning.Untried = strings.TrimSpace(result.Tuning.Untried + " " + withoutExtras)
	}
	return result, err
}

// A runner carries out a setup, as compare.Run does.
type runner func(context.Context, compare.Setup) (*compare.Result, error)

// search is the screening and the confirmation.
func search(
	ctx context.Context, setup compare.Setup, tried candidates, user Options, run runner,
) (*compare.Result, error) {
	// An inconclusive control would leave nothing to advise.
	setup.Patience = time.Minute
	options := tried.options()
	user.isServer, setup.AllSteady = setup.Load != "", user.Container != 0
	screening := user.stage(setup, "screening", options)
	screening.CPUOnly = true
	screening.Rounds = max(setup.Rounds, screeningRounds)
	// The finalists are not known yet, so the time left allows for as many arms again.
	screening.Sequel = new(user.stage(setup, "confirmation", options))
	screened, err := run(ctx, screening)
	if screened == nil {
		return nil, err
	}
	points := trial{Comparison: screened.Comparison, options: options, byMedians: true}.points()
	screened.Tuning = &compare.Tuning{
		Tried:   tried.names(),
		Choices: compare.NoAdvice("nothing was confirmed. These figures are from the screening."),
		Points:  points,
	}
	if err != nil {
		return screened, err
	}

	if user.Container != 0 && screened.Stock().Memory == nil {
		return screened, errors.New("-memory works only on Linux, where memory is measured")
	}
	options = finalists(screened, tried, user)
	confirmed, err := run(ctx, user.stage(setup, "confirmation", options))
	if confirmed == nil || !confirmed.Rated() {
		screened.Partial = compare.PartialFor(ctx, err)
		return screened, err
	}
	confirmed.Tuning = advise(confirmed, options, user)
	if screened.HasTooFewCollections() {
		confirmed.Collections, confirmed.Tuning.Untried = screened.Collections, tooFewCollections
	}
	confirmed.Tuning.Tried = tried.names()
	confirmed.Tuning.Points = refreshed(points, trial{Comparison: confirmed.Comparison, options: options}.points())
	return confirmed, err
}

// stage returns a setup that has an arm for each of some options.
func (user Options) stage(setup compare.Setup, name string, options []option) compare.Setup {
	setup.Arms = slices.Clone(setup.Arms)
	for _, o := range options {
		if !o.isPlain() {
			setup.Arms = append(setup.Arms, o.arm(&setup, user.Extras))
		}
	}
	if progress := setup.Progress; progress != nil {
		setup.Progress = func(doing string, left time.Duration) { progress(name+": "+doing, left) }
	}
	return setup
}

// survey returns nil where the program can't be recorded.
func survey(ctx context.Context, setup compare.Setup, user Options) (*model.Report, error) {
	if user.Extras == "" {
		return nil, nil
	}
	dir, err := os.MkdirTemp(user.Dir, "survey")
	if err != nil || strings.Contains(dir, ",") { // a setting can't hold a comma
		return nil, err
	}
	recorded := *setup.Presize()
	recorded.Binary, recorded.Settings = user.Extras, join(recorded.Settings, "record="+dir)
	if err := compare.RunAlone(ctx, setup, recorded); err != nil {
		return nil, err
	}
	paths, err := fetch.Recordings(dir)
	if len(paths) == 0 {
		return nil, err
	}
	return (&inputs.Reader{Progress: io.Discard}).Read(paths)
}
