//go:build unix

package compare

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// stoppedAt runs a comparison until its progress starts with some words. It then calls
// stop or, with none, has the presize arm fail.
func stoppedAt(ctx context.Context, t *testing.T, setup Setup, words string, stop func()) *Result {
	t.Helper()
	// wrk's summary makes this a run of fixed time, which is never repeated.
	const load = `[ ! -e broken ] && echo "1 requests in 1s"`
	setup.Dir, setup.CPUs, setup.Rounds, setup.Timeout = t.TempDir(), 1, FewestRounds, time.Hour
	setup.Arms, setup.Load = firstArms(os.Args[0], os.Args[0]), load
	setup.Args = []string{"-test.run=^TestServer$", "serve"}
	t.Chdir(setup.Dir)
	setup.Progress = func(doing string, _ time.Duration) {
		if !strings.HasPrefix(doing, words) {
			return
		}
		if stop != nil {
			stop()
		} else if err := os.WriteFile(filepath.Join(setup.Dir, "broken"), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Run(ctx, setup)
	if err == nil {
		t.Fatal("there is no error")
	}
	return result
}

func TestAFailureBeforeAnyRoundGivesNoResult(t *testing.T) {
	for _, words := range []string{"calibrating", "round 1"} {
		if r := stoppedAt(t.Context(), t, Setup{}, words, nil); r != nil {
			t.Errorf("a failure at %q gives the result %+v", words, r)
		}
	}
}

func TestTooFewRoundsAreKeptAndClaimNothing(t *testing.T) {
	r := stoppedAt(t.Context(), t, Setup{}, "round 3", nil)
	if r.Partial.Reason != Failed || !strings.Contains(r.Partial.Cause, "exit status 1") {
		t.Errorf("it stopped for %+v, want the load's failure", r.Partial)
	}
	if want := "Nothing can be concluded: an interval takes 6 rounds, and only 2 finished."; r.Conclusion != want {
		t.Errorf("got the conclusion %q, want %q", r.Conclusion, want)
	}
	if arm := r.Presize(); r.Reliable || arm.CPU != nil || len(arm.Samples(CPU)) != 2 {
		t.Errorf("reliable is %v and the arm is %+v, want two samples and no claim", r.Reliable, arm)
	}
}

func TestAnInterruptKeepsThePhaseThatHasFinished(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	r := stoppedAt(ctx, t, Setup{}, "round 2, in turn", func() { cancel(errors.New("a signal")) })
	if want := (Partial{Reason: Interrupted, Cause: "a signal"}); *r.Partial != want {
		t.Errorf("it stopped for %+v, want %+v", r.Partial, want)
	}
	if arm := r.Presize(); !r.Rated() || arm.Throughput != nil || len(arm.Samples(Throughput)) != 1 {
		t.Errorf("the arm is %+v, want a ratio of CPU time, and one sample of throughput", arm)
	}
}

func TestAPartialSweepKeepsItsPointsAndRecommendsNothing(t *testing.T) {
	setup := Setup{Params: []string{"1", "2", "3"}, CPUOnly: true, Recommend: true}
	r := stoppedAt(t.Context(), t, setup, "at 2, round 2", nil)
	if len(r.Sweep) != 2 || !r.Sweep[0].Rated() || len(r.Sweep[1].Stock().Samples(CPU)) != 1 {
		t.Errorf("got the points %+v, want a whole one, and one of a single round", r.Sweep)
	}
	if r.Recommendation != "" {
		t.Errorf("got the recommendation %q", r.Recommendation)
	}
}

func TestATimeLimitIsNoFaultOfTheArmThatItStops(t *testing.T) {
	ctx, cancel := context.WithTimeoutCause(t.Context(), 0, errors.New("time is up"))
	defer cancel()
	got := PartialFor(ctx, errors.New("stock: killed"))
	if want := (Partial{Reason: OutOfTime, Cause: "time is up"}); *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
