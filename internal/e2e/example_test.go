package e2e

import (
	"regexp"
	"testing"
)

func TestTheExampleShowsTheEffect(t *testing.T) {
	out := Output(t, nil, Presize(), "run", "../../examples/fanout")
	if !regexp.MustCompile(`sizing off +\d{5,} .*\nsizing on +\d{1,3} `).MatchString(out) {
		t.Errorf("want tens of thousands of copies with sizing off, and few with it on:\n%s", out)
	}
}
