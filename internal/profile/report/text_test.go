package report

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/profile/model"
)

func FuzzTextStaysTextAndFits(f *testing.F) {
	f.Add("\x1b[2J\u202e\r\n"+strings.Repeat("long/name ", 30), int64(1<<40), 60)
	f.Add(strings.Repeat("é", 300), int64(-5), 40)
	f.Fuzz(func(t *testing.T, name string, n int64, width int) {
		place := model.Place{Function: name, File: name, Line: n}
		finding := &model.Finding{
			Kind: name, Place: place, Caller: &place,
			Cost: model.Cost{Growths: 1, Copied: n, Nanos: n},
			Goroutines: &model.Goroutines{
				Runs: name + "1", Needed: n,
				Path: []model.Frame{{Place: place, Size: 8, Repeats: 2, Bytes: n}},
			},
		}
		texts := []string{name}
		r := &model.Report{Advice: texts, Notes: texts, CPUNanos: n, Findings: []*model.Finding{finding}}
		makers := []model.Maker{{Route: model.Route{Function: name + "1"}}}
		lines := []model.Line{{Place: place, Amount: model.Amount{Bytes: n}, Share: 1, Makers: makers}}
		r.Allocated = &model.Allocated{Lines: lines}
		r.Memory = &model.Memory{Garbage: n, Holding: lines, Sleeping: []model.SleepLine{{Place: place, On: name}}}
		var text strings.Builder
		if err := errors.Join(Text(&text, r, 0, width), HTML(io.Discard, r, 0)); err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(text.String(), "\n") {
			if utf8.RuneCountInString(line) > max(width, 40) {
				t.Errorf("a line is wider than %d: %q", width, line)
			}
			if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Errorf("a line has a character that is not printable: %q", line)
			}
		}
	})
}
