package e2e

import (
	"regexp"
	"testing"
)

func TestTheExampleShowsTheEffect(t *testing.T) {
	const example = "../examples/fanout"
	out := Output(t, nil, "go", "run", example) + Output(t, nil, Presize(), "run", example)
	if !regexp.MustCompile(`^\d{5} of .*\n\d{1,3} of `).MatchString(out) {
		t.Errorf("want tens of thousands of copies with go, and few with presize:\n%s", out)
	}
}
