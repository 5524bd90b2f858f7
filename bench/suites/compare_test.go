package main

import (
	"io"
	"strings"
	"testing"
)

var outcomeOfLetter = map[rune]outcome{
	'-': missing, 'p': passed, 'f': failed, 's': skipped, 'F': finished, 'C': crashed, 'T': timedOut,
}

// resultOf gives one test the outcomes that are spelt out, with a word for each arm and a letter for each run.
func resultOf(test, outcomes string) *result {
	s := suite{name: "s", known: []knownDifference{
		{".", "TestPinned", harshest, "It pins a capacity."},
		{".", "TestTimed", stock, "It has a deadline."},
		{"other", "TestA", stock, "It is in another package."},
	}}
	res := &result{pkg: testPackage{s, "."}}
	for a, word := range strings.Fields(outcomes) {
		for _, letter := range word {
			r := run{wholePackage: finished, "TestSteady": passed}
			if o := outcomeOfLetter[letter]; o != missing {
				r[test] = o
			}
			res.runs[a] = append(res.runs[a], r)
		}
	}
	return res
}

func TestOnlyKnownDifferencesPass(t *testing.T) {
	for _, c := range []struct{ test, outcomes, want string }{
		{"TestA", "p p p", ""},
		{"TestA", "f f f", ""},
		{"TestA", "p p f", "unexplained"},
		{"TestA", "ppp fpp ppp", "unexplained"},
		{"TestA", "ppp ppp ppf", "unexplained"},
		{"TestA", "fpp ppp ppp", "unexplained"},
		{"TestA", "p s p", "unexplained"},
		{"TestA", "p p -", "unexplained"},
		{"TestA", "- p p", "unexplained"},
		{"TestA", "p- p- pp", "unexplained"},
		{"TestPinned", "p p p", ""},
		{"TestPinned", "p p f", "known"},
		{"TestPinned", "p f f", "unexplained"},
		{"TestPinned", "f p f", "unexplained"},
		{"TestPinned", "p p -", "unexplained"},
		{"TestTimed", "f p p", "known"},
		{"TestTimed", "pp fp pp", "known"},
		{"TestTimed", "fp ff ff", "known"},
		{"TestTimed", "p f p", "unexplained"},
		{"TestTimed", "ppp ppp fff", "unexplained"},
		{"TestTimed", "p s p", "unexplained"},
		{wholePackage, "FFF FFF CFF", "unexplained"},
		{wholePackage, "FFF FFT FFF", "unexplained"},
	} {
		res := resultOf(c.test, c.outcomes)
		var kinds []string
		for _, d := range res.differences() {
			if d.known == nil {
				kinds = append(kinds, "unexplained")
			} else {
				kinds = append(kinds, "known")
			}
		}
		if got := strings.Join(kinds, " "); got != c.want {
			t.Errorf("%s, %s: the difference is %q, want %q", c.test, c.outcomes, got, c.want)
		}
		if err := report(io.Discard, []*result{res}); (err != nil) != (c.want == "unexplained") {
			t.Errorf("%s, %s: the report's error is %v", c.test, c.outcomes, err)
		}
		if got, want := res.hasUnexplained(), c.want == "unexplained"; got != want {
			t.Errorf("%s, %s: hasUnexplained is %v", c.test, c.outcomes, got)
		}
	}
}

func TestArmsThatAgreeOnNothingFail(t *testing.T) {
	for _, res := range []*result{resultOf(wholePackage, "C C C"), resultOf("TestSteady", "s s s")} {
		if err := report(io.Discard, []*result{res}); err == nil || !strings.Contains(err.Error(), "in stock Go") {
			t.Errorf("%v: the report's error is %v", res.runs, err)
		}
	}
}
