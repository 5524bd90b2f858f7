package report

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/presize-dev/presize/internal/compare"
)

func TestBenchstatReadsEverySample(t *testing.T) {
	r := storedSample[compare.Result](t, "compare")
	var text strings.Builder
	if err := CompareBench(&text, r); err != nil {
		t.Fatal(err)
	}
	var got []float64
	for reader := benchfmt.NewReader(strings.NewReader(text.String()), ""); reader.Scan(); {
		result := reader.Result().(*benchfmt.Result)
		if value, ok := result.Value("cpu-sec/op"); ok && strings.HasSuffix(result.Name.String(), "/arm=presize") {
			got = append(got, value)
		}
	}
	if want := r.Presize().CPU.Samples; !slices.Equal(got, want) {
		t.Errorf("the samples of CPU time read as %v, want %v", got, want)
	}
}

func storedComparison(t *testing.T, name string) *compare.Result {
	t.Helper()
	data, err := os.ReadFile("../compare/testdata/v1-" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	r := new(compare.Result)
	if err := json.Unmarshal(data, r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestGoldenComparisons(t *testing.T) {
	for _, name := range []string{"tuned", "partial"} {
		var text bytes.Buffer
		if err := CompareText(&text, storedComparison(t, name), 80); err != nil {
			t.Fatal(err)
		}
		checkGolden(t, "compare-"+name+".txt", text.Bytes())
	}
}

func TestAUsersTextCannotReachTheTerminal(t *testing.T) {
	const escape = "\x1b[2J\n"
	for _, name := range []string{"tuned", "partial"} {
		r := storedComparison(t, name)
		r.Partial, r.Presize().Name = &compare.Partial{Cause: escape}, escape+strings.Repeat("long", 30)
		for _, render := range []func(io.Writer) error{
			func(w io.Writer) error { return CompareText(w, r, 80) },
			func(w io.Writer) error { return CompareBench(w, r) },
		} {
			var text strings.Builder
			if err := render(&text); err != nil {
				t.Fatal(err)
			}
			if got := text.String(); strings.Contains(got, "\x1b") || !strings.Contains(got, Plain(r.Presize().Name)) {
				t.Errorf("got %q, want the arm's whole name, escaped", got)
			}
		}
	}
}

func TestAPartialSweepChartsItsWholePoints(t *testing.T) {
	r := storedSample[compare.Result](t, "compare")
	cut := storedComparison(t, "partial")
	cut.Name = "64"
	r.Partial, r.Sweep = cut.Partial, append(r.Sweep, cut.Comparison)
	if charts := SweepCharts(r); len(charts) != 3 || !slices.Equal(charts[0].Labels, []string{"1", "8"}) {
		t.Errorf("got the charts %+v, want three of the points 1 and 8", charts)
	}
	if tables := sampleTables(r); len(tables) == 0 || !strings.HasPrefix(tables[0].Title, "CPU time at 64") {
		t.Errorf("got the tables %+v, want the samples of the last point", tables)
	}
}
