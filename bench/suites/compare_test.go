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
	s := suite{name: "s", known: []knownFailure{
		{".", "TestPinned", harshest, "It pins a capacity."},
		{"other", "TestA", byDefault, "It is in another package."},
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

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ test, outcomes, want string }{
		{"TestA", "p p p", ""},
		{"TestA", "f f f", ""},
		{"TestA", "ppp ppp fff", "UNEXPLAINED"},
		{"TestA", "ppp fpf ppp", "UNEXPLAINED"},
		{"TestA", "ppp fpp pfp", "UNEXPLAINED"},
		{"TestA", "ppp ppp pff", "UNEXPLAINED"},
		{"TestA", "ppp sss ppp", "UNEXPLAINED"},
		{"TestA", "ppp ppp ---", "UNEXPLAINED"},
		{"TestA", "--- ppp ppp", "UNEXPLAINED"},
		{"TestA", "fff ppp ppp", "UNEXPLAINED"},
		{"TestA", "ppp ppp fpp", "flaky"},
		{"TestA", "ppf fpp fpf", "flaky"},
		{"TestA", "fpp ppp ppp", "flaky"},
		{"TestPinned", "p p f", "known"},
		{"TestPinned", "pp ff ff", "UNEXPLAINED"},
		{"TestPinned", "pp pp --", "UNEXPLAINED"},
		{wholePackage, "FFF FFF CFF", "UNEXPLAINED"},
		{wholePackage, "FFF FFT FFF", "UNEXPLAINED"},
	} {
		res := resultOf(c.test, c.outcomes)
		var got string
		for _, d := range res.differences() {
			got += d.verdict.String()
		}
		if got != c.want {
			t.Errorf("%s, %s: the verdict is %q, want %q", c.test, c.outcomes, got, c.want)
		}
		if err := report(io.Discard, []*result{res}); (err != nil) != (c.want == "UNEXPLAINED") {
			t.Errorf("%s, %s: the report's error is %v", c.test, c.outcomes, err)
		}
		if got, want := res.needsReruns(), c.want != "" && c.want != "known"; got != want {
			t.Errorf("%s, %s: needsReruns is %v", c.test, c.outcomes, got)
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
