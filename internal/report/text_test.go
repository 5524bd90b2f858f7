package report

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/growth"
)

func FuzzTextStaysTextAndFits(f *testing.F) {
	f.Add("\x1b[2J\u202e\r\n"+strings.Repeat("long/name ", 30), int64(1<<40), 60)
	f.Add(strings.Repeat("é", 300), int64(-5), 40)
	f.Fuzz(func(t *testing.T, name string, n int64, width int) {
		place := growth.Place{Function: name, File: name, Line: n}
		finding := &growth.Finding{
			Kind: name, Place: place, Caller: &place,
			Cost: growth.Cost{Growths: 1, Copied: n, Nanos: n},
			Goroutines: &growth.Goroutines{
				Runs: name + "1", Needed: n,
				Path: []growth.Frame{{Place: place, Size: 8, Repeats: 2, Bytes: n}},
			},
		}
		texts := []string{name}
		r := &growth.Report{Advice: texts, Notes: texts, CPUNanos: n, Findings: []*growth.Finding{finding}}
		makers := []growth.Maker{{Route: growth.Route{Function: name + "1"}}}
		lines := []growth.Line{{Place: place, Amount: growth.Amount{Bytes: n}, Share: 1, Makers: makers}}
		r.Allocated = &growth.Allocated{Lines: lines}
		r.Memory = &growth.Memory{Garbage: n, Holding: lines, Sleeping: []growth.SleepLine{{Place: place, On: name}}}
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

func TestFigures(t *testing.T) {
	for want, got := range map[string]string{
		"-123,456": number(-123456),
		"1,000":    number(1000),
		"1.23ms":   duration(1234567),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
