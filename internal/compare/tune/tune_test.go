package tune

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

// The program here leaves a stored recording, so that its figures are fixed.
func TestTheSurveyReadsWhatTheProgramRecorded(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	const script = `cp ../../profile/model/testdata/v3.presize.gz "${PRESIZE#maps=0,record=}/1.presize" && sleep 0.05`
	setup := compare.Setup{Args: []string{"-c", script}, CPUs: 1, Timeout: time.Hour}
	setup.Arms = slices.Repeat([]compare.Arm{{Binary: "false", Settings: "maps=0"}}, 3)
	r, err := survey(t.Context(), setup, Options{Dir: t.TempDir(), Extras: "sh"})
	if err != nil || r == nil {
		t.Fatalf("got the report %v and the error %v", r, err)
	}
	if r.Inputs != 1 || r.Collector.Collections != 2 {
		t.Errorf("got %d recordings with %d collections, want 1 with 2", r.Inputs, r.Collector.Collections)
	}
}

func TestTuningThatStopsKeepsWhatItHas(t *testing.T) {
	errStopped := errors.New("stopped")
	for _, c := range []struct {
		name, reason string
		rounds       int // of the confirmation
		advice       string
	}{
		{"before a round", compare.Failed, 0, "These figures are from the screening"},
		{"with too few rounds", compare.Failed, 2, "These figures are from the screening"},
		{"at a failure", compare.Failed, 6, "since a run failed"},
		{"at the time limit", compare.OutOfTime, 6, "use presize with its defaults"},
	} {
		m := newMachine(costs{"presize": {0.8, 1}})
		run := func(ctx context.Context, setup compare.Setup) (*compare.Result, error) {
			r, _ := m.run(ctx, setup)
			switch {
			case setup.Sequel != nil:
				return r, nil
			case c.rounds == 0:
				return nil, errStopped
			case c.rounds < compare.FewestRounds:
				r.Stock().CPU = nil
			}
			r.Partial = &compare.Partial{Reason: c.reason}
			return r, errStopped
		}
		r, err := search(t.Context(), firstArms(), candidatesFor(nil, nil, nil), Options{}, run)
		if !errors.Is(err, errStopped) || r.Partial == nil || r.Partial.Reason != c.reason {
			t.Errorf("%s: got the error %v and the mark %+v", c.name, err, r.Partial)
		}
		if !r.Rated() || len(r.Tuning.Points) == 0 || !strings.Contains(r.Tuning.Choices[0].Advice, c.advice) {
			t.Errorf("%s: got %+v, want figures and the advice %q", c.name, r.Tuning, c.advice)
		}
	}
}

func TestOnlyWhatNeedsAnOptionalFeatureRunsInTheSecondBinary(t *testing.T) {
	setup := Options{Extras: "extras"}.stage(firstArms(), "", candidatesFor(nil, nil, nil).options())
	var inExtras []string
	for _, arm := range setup.Arms {
		if arm.Binary == "extras" {
			inExtras = append(inExtras, arm.Name)
		}
	}
	if got, want := strings.Join(inExtras, " "), "heap=8m heap=16m heap=32m heap=64m maps=1 slices=1"; got != want {
		t.Errorf("it runs %q, want %q", got, want)
	}
}

func TestEveryOptionIsOnePoint(t *testing.T) {
	r := newMachine(costs{"presize": {0.8, 1}, "GOGC=400": {0.9, 2}}).tune(t, Options{})
	var confirmed []string
	for _, p := range r.Tuning.Points {
		if p.Confirmed {
			confirmed = append(confirmed, p.Arm)
		}
	}
	if want := []string{"stock", "presize", "stock GOGC=400", "presize GOGC=400"}; !slices.Equal(confirmed, want) {
		t.Errorf("the confirmed points are %q, want %q", confirmed, want)
	}
	if got, want := len(r.Tuning.Points), len(candidatesFor(nil, nil, nil).options()); got != want {
		t.Errorf("got %d points, want %d", got, want)
	}
}
