package tune

import (
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/compare"
)

func TestEachChoiceIsSetBesideStocksBest(t *testing.T) {
	r := newMachine(withGOGC(costs{"presize": {0.8, 1}})).tune(t, Options{})
	for i, want := range []string{
		"At stock's memory, use presize with its defaults. It takes 0.80 of stock's CPU time (0.78 to 0.82) " +
			"and 1.00 of its peak memory (100 MiB). The best that stock Go can do there is to stay as it is.",
		"With more memory, use presize with GOGC=400. It takes 0.68 of stock's CPU time (0.66 to 0.70) " +
			"and 2.00 of its peak memory (200 MiB). The best that stock Go can do there is GOGC=400, which takes " +
			"0.85 of stock's CPU time (0.84 to 0.86) and 2.00 of its peak memory (200 MiB). " +
			"Set the variables where the program runs.",
	} {
		if got := r.Tuning.Choices[i].Advice; got != want {
			t.Errorf("got the advice\n%s, want\n%s", got, want)
		}
	}
}

func TestAChoiceWithSettingsTakesOverTheConclusion(t *testing.T) {
	r := newMachine(costs{"slices=1": {0.6, 1}}).tune(t, Options{})
	if want := "With slices=1, presize uses 40% less CPU time than stock Go."; r.Conclusion != want {
		t.Errorf("got the conclusion %q, want %q", r.Conclusion, want)
	}
}

func TestCommands(t *testing.T) {
	server := gocmd.Program{Dir: "my app", Flags: []string{"-tags=a"}, Packages: []string{"./server"}}
	for _, c := range []struct {
		costs           costs
		user            Options
		advice, command string
	}{
		{costs{}, Options{}, "presize doesn't help this program", "go build"},
		{costs{}, Options{Program: server}, "keep stock Go", "go build -C 'my app' -tags=a ./server"},
		{costs{"presize": {0.9, 1}}, Options{}, "its defaults", "presize build"},
		{costs{"maps=1": {0.9, 1}}, Options{}, "presize with maps=1", "presize -set maps=1 build"},
		{
			costs{"presize": {0.9, 1}}, Options{Base: "record=it's"},
			"the settings that you have", `presize -set record=it\'s build`,
		},
		{
			costs{"slices=1": {0.9, 1}}, Options{Base: "maps=0"}, "only if your tests pass under shake",
			"presize -set shake=1 test ./... && presize -set maps=0,slices=1 build",
		},
	} {
		got := newMachine(c.costs).tune(t, c.user).Tuning.Choices[0]
		if !strings.Contains(got.Advice, c.advice) {
			t.Errorf("%v: got the advice %q, want %q", c.costs, got.Advice, c.advice)
		}
		if got.Command != c.command {
			t.Errorf("%v: got the command %q, want %q", c.costs, got.Command, c.command)
		}
	}
}

func TestTheUsersOwnVariablesStayInTheAdvice(t *testing.T) {
	m := newMachine(costs{"GOGC=400": {0.8, 2}})
	m.inherited = compare.Env{"GOGC=150", "GOMEMLIMIT=1GiB"}
	choices := m.tune(t, Options{}).Tuning.Choices
	for i, want := range []string{"GOGC=150 GOMEMLIMIT=1GiB", "GOGC=400 GOMEMLIMIT=1GiB"} {
		if got := choices[i].Env.String(); got != want {
			t.Errorf("choice %d has the variables %s, want %s", i, got, want)
		}
	}
}

func TestNothingIsAdvisedOnDoubtfulFigures(t *testing.T) {
	m := newMachine(costs{"presize": {0.5, 1}})
	unreliable, _ := m.run(t.Context(), firstArms())
	unreliable.Reliable = false
	m.noise, m.peak, m.costs = 0.3, 0, nil
	inconclusive, _ := m.run(t.Context(), firstArms())
	for want, result := range map[string]*compare.Result{"unreliable": unreliable, "inconclusive": inconclusive} {
		got := advise(result, []option{plainStock, plainPresize}, Options{}).Choices[0]
		if got.Command != "" || !strings.Contains(got.Advice, want) {
			t.Errorf("got %+v, want no command and the word %q", got, want)
		}
	}
}
