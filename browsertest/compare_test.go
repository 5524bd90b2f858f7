package browsertest

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/compare/report"
)

func TestTunedComparison(t *testing.T) {
	r := stored[compare.Result](t, "../internal/compare/testdata/v1-tuned.json")
	r.Tuning.Points[2].Arm, r.Tuning.Points[2].Env = hostile, compare.Env{"A=" + hostile}
	r.Tuning.Choices[0].Command = hostile
	evaluate := open(t, func(w io.Writer) error { return report.HTML(w, r) })

	var page struct {
		Charts, Lines, Overlaps int
		Commands                []string
	}
	evaluate(chartsDrawn, &page.Charts)
	evaluate(`({
		lines: document.querySelectorAll(".tradeoff polyline").length,
		commands: [...document.querySelectorAll(".choice pre")].map(e => e.innerText),
	})`, &page)
	evaluate(`(() => {
		const boxes = [...document.querySelectorAll(".tradeoff text")].map(e => e.getBoundingClientRect())
		const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 3 && b.top < a.bottom - 3
		return boxes.filter(a => boxes.some(b => a != b && meet(a, b))).length
	})()`, &page.Overlaps)
	if page.Lines != 2 || page.Overlaps != 0 {
		t.Errorf("the chart has %d lines and %d texts that overlap, want 2 and none", page.Lines, page.Overlaps)
	}
	if want := []string{hostile, "presize build ./server", "export GOGC=400"}; !slices.Equal(page.Commands, want) {
		t.Errorf("the commands show as %q, want %q", page.Commands, want)
	}
	if page.Charts != 1 {
		t.Errorf("%d charts are drawn whole, want 1", page.Charts)
	}
}

func TestPartialComparison(t *testing.T) {
	r := stored[compare.Result](t, "../internal/compare/testdata/v1-partial.json")
	r.Partial.Cause, r.Presize().Name = hostile, hostile
	evaluate := open(t, func(w io.Writer) error { return report.HTML(w, r) })

	var text string
	evaluate(`document.body.innerText`, &text)
	if want := "Partial result: " + hostile; !strings.HasPrefix(text, want) {
		t.Errorf("the page reads %q, want it to start with %q", text, want)
	}
}
