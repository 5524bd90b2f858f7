package report

import (
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
	"github.com/presize-dev/presize/internal/render/chart"
)

// A ratioTable is one quantity, for every arm.
type ratioTable struct {
	Title, Stock string
	Rows         []ratioRow
	Scale        float64 // the ratio at the right edge of its drawing
}

type ratioRow struct {
	Arm string
	*compare.Metric

	// LikeForLike marks a second ratio of the arm above, which is to the arm that this row names.
	LikeForLike bool
}

func ratioTables(c compare.Comparison, perRequest bool) (tables []ratioTable) {
	for q := range compare.Quantities {
		stock := c.Stock().Metric(q)
		if stock == nil {
			continue
		}
		t := ratioTable{Title: q.String(), Stock: amount(q, stock.Median, perRequest), Scale: 1.25}
		if c.Name != "" {
			t.Title += " of " + c.Name
		}
		for _, arm := range c.Others() {
			if m := arm.Metric(q); m != nil {
				t.Rows = append(t.Rows, ratioRow{Arm: arm.Name, Metric: m})
			}
			if like := arm.LikeForLike; like != nil && like.Metric(q) != nil {
				t.Rows = append(t.Rows, ratioRow{Arm: like.Name, Metric: like.Metric(q), LikeForLike: true})
			}
		}
		for _, row := range t.Rows {
			t.Scale = max(t.Scale, 1.05*row.High)
		}
		tables = append(tables, t)
	}
	return tables
}

func allRatioTables(r *compare.Result) []ratioTable {
	tables := ratioTables(r.Comparison, r.PerRequest)
	for _, b := range r.Benchmarks {
		tables = append(tables, ratioTables(b, false)...)
	}
	return tables
}

// amount writes a figure of stock's, with what it is a figure of.
func amount(q compare.Quantity, value float64, perRequest bool) string {
	return strings.TrimSpace(bareAmount(q, value) + " " + unit(q, perRequest))
}

func bareAmount(q compare.Quantity, value float64) string {
	switch q {
	case compare.Memory, compare.SteadyMemory:
		return bytesize.Format(int64(value))
	case compare.Allocations, compare.Throughput:
		return chart.Figure(value)
	default:
		return seconds(value)
	}
}

func unit(q compare.Quantity, perRequest bool) string {
	switch {
	case q == compare.Memory:
		return "resident"
	case q == compare.SteadyMemory:
		return "resident late in the load"
	case q == compare.Allocations:
		return "per operation"
	case q == compare.Throughput && perRequest:
		return "requests a second"
	case q == compare.Throughput:
		return "operations a second"
	case q == compare.Latency:
		return "on average"
	case q == compare.TailLatency:
		return ""
	case perRequest:
		return "per request"
	default:
		return "per run"
	}
}

func seconds(value float64) string {
	if value < 1e-7 {
		return chart.Figure(1e9*value) + "ns" // a Duration has no fraction of one
	}
	return render.Duration(int64(1e9 * value))
}

// A sampleTable is one quantity that has too few rounds for ratios, as it was measured.
type sampleTable struct {
	Title string
	Rows  []armRow
}

type armRow struct{ Arm, Figures string }

func sampleTables(r *compare.Result) (tables []sampleTable) {
	for _, c := range slices.Concat([]compare.Comparison{r.Comparison}, r.Benchmarks) {
		tables = append(tables, sampleTablesOf(c, " of ", r.PerRequest)...)
	}
	// The whole has the rounds of a first point already.
	if len(r.Sweep) > 1 {
		tables = append(tables, sampleTablesOf(r.Sweep[len(r.Sweep)-1], " at ", r.PerRequest)...)
	}
	return tables
}

// sampleTablesOf puts a preposition before the comparison's name, if it has one.
func sampleTablesOf(c compare.Comparison, preposition string, perRequest bool) (tables []sampleTable) {
	for q := range compare.Quantities {
		if c.Stock().Metric(q) != nil || len(c.Stock().Samples(q)) == 0 {
			continue
		}
		t := sampleTable{Title: q.String()}
		if c.Name != "" {
			t.Title += preposition + c.Name
		}
		t.Title += ", " + strings.TrimSpace(unit(q, perRequest)+" in each round")
		for _, arm := range c.Arms {
			var figures []string
			for _, value := range arm.Samples(q) {
				figures = append(figures, bareAmount(q, value))
			}
			t.Rows = append(t.Rows, armRow{arm.Name, strings.Join(figures, ", ")})
		}
		tables = append(tables, t)
	}
	return tables
}
