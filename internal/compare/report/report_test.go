package report

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
)

func TestBenchstatReadsEverySample(t *testing.T) {
	r := storedComparison(t, "")
	var text strings.Builder
	if err := Bench(&text, r); err != nil {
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
	data, err := os.ReadFile(strings.ReplaceAll("../testdata/v1-"+name+".json", "-.", "."))
	if err != nil {
		t.Fatal(err)
	}
	r, err := compare.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestGoldenSweep(t *testing.T) {
	r := storedComparison(t, "")
	r.Tuning = &compare.Tuning{
		Tried: []string{"heap=8m", "slices=1"},
		Choices: []compare.Choice{{
			Advice:  "Use the settings heap=8m,slices=1.",
			Command: "presize -set shake=1 test ./... && presize -set maps=0,stacks=0,heap=8m,slices=1 build",
		}},
	}
	e2e.CheckGolden(t, "compare.txt", func(w io.Writer) error { return Text(w, r, 80) })
	e2e.CheckGolden(t, "compare.html", func(w io.Writer) error { return HTML(w, r) })
}

func TestGoldenComparisons(t *testing.T) {
	for _, name := range []string{"tuned", "partial"} {
		r := storedComparison(t, name)
		e2e.CheckGolden(t, "compare-"+name+".txt", func(w io.Writer) error { return Text(w, r, 80) })
	}
}

func TestAUsersTextCannotReachTheTerminal(t *testing.T) {
	const escape = "\x1b[2J\n"
	for _, name := range []string{"tuned", "partial"} {
		r := storedComparison(t, name)
		r.Partial, r.Presize().Name = &compare.Partial{Cause: escape}, escape+strings.Repeat("long", 30)
		for _, draw := range []func(io.Writer) error{
			func(w io.Writer) error { return Text(w, r, 80) },
			func(w io.Writer) error { return Bench(w, r) },
		} {
			var text strings.Builder
			if err := draw(&text); err != nil {
				t.Fatal(err)
			}
			got := text.String()
			if strings.Contains(got, "\x1b") || !strings.Contains(got, render.Plain(r.Presize().Name)) {
				t.Errorf("got %q, want the arm's whole name, escaped", got)
			}
		}
	}
}

func TestAPartialSweepChartsItsWholePoints(t *testing.T) {
	r := storedComparison(t, "")
	cut := storedComparison(t, "partial")
	cut.Name = "64"
	r.Partial, r.Sweep = cut.Partial, append(r.Sweep, cut.Comparison)
	if charts := sweepCharts(r); len(charts) != 3 || !slices.Equal(charts[0].Labels, []string{"1", "8"}) {
		t.Errorf("got the charts %+v, want three of the points 1 and 8", charts)
	}
	if tables := sampleTables(r); len(tables) == 0 || !strings.HasPrefix(tables[0].Title, "CPU time at 64") {
		t.Errorf("got the tables %+v, want the samples of the last point", tables)
	}
}
