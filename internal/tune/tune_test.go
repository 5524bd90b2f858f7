package tune

import (
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func TestCandidatesFollowTheSurvey(t *testing.T) {
	costly := growth.Cost{Share: 0.1}
	needs := func(size int64) []*growth.Finding {
		return []*growth.Finding{{Kind: growth.Stack, Goroutines: &growth.Goroutines{Needed: size}}}
	}
	for _, c := range []struct {
		report *growth.Report
		want   string
	}{
		{nil, "heap=8m heap=16m heap=32m heap=64m maxstack=2m,budget=256m slices=1"},
		{&growth.Report{Collector: &growth.Collector{Share: 0.005}, Maps: costly}, ""},
		{&growth.Report{Collector: &growth.Collector{Share: 0.2, LiveHeap: 20 << 20}}, "heap=32m heap=64m"},
		{&growth.Report{Collector: &growth.Collector{Share: 0.2, LiveHeap: 1 << 30}, Slices: costly}, "slices=1"},
		{&growth.Report{Stacks: costly, Findings: needs(16 << 10)}, "maxstack=2m,budget=256m minstack=16k"},
		{&growth.Report{Stacks: costly, Findings: needs(1 << 20)}, "maxstack=2m,budget=256m"},
	} {
		tried := slices.Concat(candidates(c.report)...)
		if got := strings.Join(tried, " "); got != c.want {
			t.Errorf("got the candidates %q, want %q", got, c.want)
		}
		if _, mistake := settings.Parse(settings.Defaults(), join(tried...)); mistake != "" {
			t.Errorf("%q: %s", tried, mistake)
		}
	}
}

func TestAWinnerTakesOverTheConclusion(t *testing.T) {
	m := machine{rand.New(rand.NewPCG(1, 0)), 0, map[string]float64{"presize": 1, "heap=16m": 0.6}}
	r := m.compare("heap=16m")
	advice := advise(r, "heap=16m", "").Advice
	if want := "With heap=16m, presize uses 40% less CPU time than stock Go."; r.Conclusion != want {
		t.Errorf("got the conclusion %q, want %q", r.Conclusion, want)
	}
	if want := "Use the settings heap=16m. They save 40% of stock Go's CPU time (40% to 40%)."; advice != want {
		t.Errorf("got the advice %q, want %q", advice, want)
	}
}

// The program here leaves a stored recording, so that its figures are fixed.
func TestTheSurveyReadsWhatTheProgramRecorded(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	const script = `cp ../growth/testdata/v3.presize.gz "${PRESIZE#maps=0,record=}/1.presize" && sleep 0.05`
	setup := compare.Setup{Args: []string{"-c", script}, CPUs: 1, Timeout: time.Hour}
	setup.Arms = slices.Repeat([]compare.Arm{{Binary: "sh", Settings: "maps=0"}}, 3)
	r, err := survey(t.Context(), setup, t.TempDir())
	if err != nil || r == nil {
		t.Fatalf("got the report %v and the error %v", r, err)
	}
	if r.Inputs != 1 || r.Collector.Collections != 2 {
		t.Errorf("got %d recordings with %d collections, want 1 with 2", r.Inputs, r.Collector.Collections)
	}
}

// A machine simulates comparisons of a program.
type machine struct {
	random *rand.Rand
	noise  float64
	costs  map[string]float64 // by the name of an arm; any other costs what the defaults do
}

func (m machine) compare(settings ...string) *compare.Result {
	r := &compare.Result{Reliable: true}
	for _, name := range append([]string{compare.Stock, compare.Control, compare.Presize}, settings...) {
		cost, known := m.costs[name]
		if name == compare.Stock || name == compare.Control {
			cost = 1
		} else if !known {
			cost = m.costs[compare.Presize]
		}
		arm := compare.ArmResult{Name: name, CPU: new(compare.Metric)}
		for range compare.FewestRounds {
			arm.CPU.Samples = append(arm.CPU.Samples, cost*math.Exp(m.noise*m.random.NormFloat64()))
		}
		r.Arms = append(r.Arms, arm)
	}
	for i := range r.Arms {
		r.Arms[i].CPU = r.Arms[i].Against(r.Stock(), compare.CPU)
	}
	return r
}

func (m machine) tune(base string) *compare.Tuning {
	groups := candidates(nil)
	winner := pick(m.compare(slices.Concat(groups...)...).Comparison, groups)
	if winner == "" {
		return advise(m.compare(), "", base)
	}
	return advise(m.compare(winner), winner, base)
}

func TestAdvice(t *testing.T) {
	type costs = map[string]float64
	for _, c := range []struct {
		costs                 costs
		base, advice, command string
	}{
		{costs{"presize": 1}, "", "presize doesn't help this program", "go build"},
		{costs{"presize": 1.1}, "", "presize doesn't help this program", "go build"},
		{costs{"presize": 0.9, "heap=64m": 0.89}, "", "Keep the defaults", "presize build"},
		{costs{"presize": 0.9}, "record=it's", "save 10%", `presize -set 'record=it'\''s' build`},
		{
			costs{"presize": 1, "heap=8m": 0.9, "heap=16m": 0.81, "heap=32m": 0.8, "heap=64m": 0.8},
			"maps=0", "save 19%", "presize -set maps=0,heap=16m build",
		},
		{
			costs{"presize": 1, "heap=8m": 0.9, "slices=1": 0.9, "heap=8m,slices=1": 0.8},
			"", "only if your tests pass under shake",
			"presize -set shake=1 test ./... && presize -set heap=8m,slices=1 build",
		},
	} {
		got := machine{rand.New(rand.NewPCG(1, 0)), 0, c.costs}.tune(c.base)
		if !strings.Contains(got.Advice, c.advice) {
			t.Errorf("%v: got the advice %q, want %q", c.costs, got.Advice, c.advice)
		}
		if got.Command != c.command {
			t.Errorf("%v: got the command %q, want %q", c.costs, got.Command, c.command)
		}
	}
}

// With this much noise, the screening picks a useless setting in most trials.
func TestNoiseDoesNotPickASetting(t *testing.T) {
	const trials = 400
	m := machine{rand.New(rand.NewPCG(1, 0)), 0.05, map[string]float64{"presize": 0.7}}
	advised := 0
	for range trials {
		if strings.Contains(m.tune("").Command, "-set") {
			advised++
		}
	}
	if advised > trials/40 {
		t.Errorf("a useless setting is advised in %d of %d trials, want at most 2.5%%", advised, trials)
	}
}

func TestNothingIsAdvisedOnDoubtfulFigures(t *testing.T) {
	m := machine{rand.New(rand.NewPCG(1, 0)), 0, map[string]float64{"presize": 0.5}}
	unreliable := m.compare()
	unreliable.Reliable = false
	m.noise, m.costs[compare.Presize] = 0.3, 1
	for want, result := range map[string]*compare.Result{"unreliable": unreliable, "inconclusive": m.compare()} {
		if got := advise(result, "", ""); got.Command != "" || !strings.Contains(got.Advice, want) {
			t.Errorf("got %+v, want no command and the word %q", got, want)
		}
	}
}
