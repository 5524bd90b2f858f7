package tune

import (
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/model"
)

func TestTheCheapestChoiceThatFitsAContainer(t *testing.T) {
	m := newMachine(costs{
		"presize": {0.9, 1}, "GOGC=200": {0.9, 1.5}, "GOGC=400": {0.8, 2.5}, "GOGC=800": {0.7, 4.5},
		"GOGC=off": {1, 1.2}, "GOMEMLIMIT=72MiB": {1.3, 0.78}, "GOMEMLIMIT=60MiB": {1.9, 0.66},
		"GOMEMLIMIT=36MiB": {3, 0.6},
	})
	for mib, want := range map[int64]string{
		300: "use presize with GOGC=400", 160: "use presize with GOGC=200", 110: "use presize with its defaults",
		80: "use presize with GOMEMLIMIT=72MiB", 40: "nothing that was tried fits. The least that would is 60",
	} {
		choices := m.tune(t, Options{Container: mib << 20, Envs: limitsFor(mib << 20)}).Tuning.Choices
		if len(choices) != 1 || !strings.Contains(choices[0].Advice, want) {
			t.Errorf("in %d MiB the choices are %+v, want %q", mib, choices, want)
		}
	}
}

func TestNoGOGCIsAdvisedFromTooFewCollections(t *testing.T) {
	m := newMachine(costs{"presize": {0.9, 1}, "GOGC=800": {0.5, 1}, "heap=64m": {0.4, 1}})
	m.collections = new(compare.FewestCollections - 1)
	got := m.tune(t, Options{}).Tuning
	if got.Choices[0].Arm != compare.Presize || got.Choices[1].Arm != "" || !strings.Contains(got.Untried, "too few") {
		t.Errorf("got %+v", got)
	}
}

func TestAHeadlineKeepsPresizesPartApartFromGOGCs(t *testing.T) {
	r := newMachine(costs{"presize": {0.9, 1}, "GOGC=200": {0.5, 1}}).tune(t, Options{})
	want := "GOGC=200 alone takes stock Go to 0.50 of its CPU time. With the same, presize takes 0.90 of that, " +
		"and so 0.45 in all."
	if r.Conclusion != want {
		t.Errorf("got the conclusion %q", r.Conclusion)
	}
}

func TestMarkIsAdvisedForAServerOnlyWithItsLatency(t *testing.T) {
	large := &model.Report{Collector: &model.Collector{Share: 0.2, LiveHeap: 200 << 20}}
	for _, c := range []struct {
		load    string
		latency map[string]float64
		want    string
	}{
		{"", nil, "mark=75 GOGC=150"},
		{"load", nil, compare.Presize},
		{"load", map[string]float64{"": 1, "mark=75": 1}, "mark=75 GOGC=150"},
		{"load", map[string]float64{"": 1, "mark=75": 2}, compare.Presize},
	} {
		m := newMachine(costs{
			"presize": {0.9, 1}, "mark=75": {0.97, 0.8},
			"GOGC=150": {0.9, 1.25}, "GOGC=200": {0.85, 1.5}, "GOGC=400": {0.8, 2.5}, "GOGC=800": {0.8, 4.5},
		})
		m.latency = c.latency
		setup := firstArms()
		setup.Load = c.load
		r, err := search(t.Context(), setup, candidatesFor(large, nil, nil), Options{Extras: compare.Presize}, m.run)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Tuning.Choices[0].Arm; got != c.want {
			t.Errorf("%+v: at stock's memory it advises %s", c, got)
		}
	}
}
