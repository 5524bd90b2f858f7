package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
)

// A row is what was measured of one workload.
type row struct {
	title string
	compare.Comparison
}

// A table shows one quantity: stock's amount, and every other arm's ratio to it.
type table struct {
	quantity compare.Quantity
	amount   func(float64) string

	// everyAmount is for a quantity whose bounds are stated as amounts, and not as ratios.
	everyAmount bool
}

var (
	cpuTable    = table{quantity: compare.CPU, amount: seconds}
	memoryTable = table{quantity: compare.Memory, amount: mebibytes, everyAmount: true}
)

func seconds(s float64) string       { return fmt.Sprintf("%.2f s", s) }
func mebibytes(bytes float64) string { return fmt.Sprintf("%.1f MiB", bytes/(1<<20)) }

// unmeasured fills the cell of a quantity that this system can't measure.
const unmeasured = "n/a"

// format returns some rows and their geometric means, in Markdown.
func (t table) format(method string, rows []row) string {
	heading := []string{fmt.Sprintf("%v %s", t.quantity, method)}
	for _, arm := range rows[0].Arms {
		heading = append(heading, arm.Name)
	}
	lines := []string{markdownRow(heading...), markdownRule(len(heading))}
	for _, r := range rows {
		lines = append(lines, t.line(r))
	}
	means := []string{"**Geometric mean**", ""}
	for arm := range rows[0].Others() {
		means = append(means, t.geometricMean(rows, arm))
	}
	return strings.Join(append(lines, markdownRow(means...)), "\n") + "\n"
}

func (t table) line(r row) string {
	cells := []string{r.title}
	for i := range r.Arms {
		arm := &r.Arms[i]
		switch m := arm.Metric(t.quantity); {
		case m == nil:
			cells = append(cells, unmeasured)
		case arm == r.Stock():
			cells = append(cells, t.amount(m.Median))
		case t.everyAmount:
			cells = append(cells, fmt.Sprintf("%.2f (%s)", m.Ratio, t.amount(m.Median)))
		default:
			cells = append(cells, fmt.Sprintf("%.3f", m.Ratio))
		}
	}
	return markdownRow(cells...)
}

// geometricMean takes the place of an arm among the others than stock.
func (t table) geometricMean(rows []row, arm int) string {
	var logs float64
	for _, r := range rows {
		m := r.Others()[arm].Metric(t.quantity)
		if m == nil {
			return unmeasured
		}
		logs += math.Log(m.Ratio)
	}
	return fmt.Sprintf("**%.3f**", math.Exp(logs/float64(len(rows))))
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }
func markdownRule(columns int) string    { return strings.Repeat("|---", columns) + "|" }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// rateFewRounds gives ratios to a comparison that had too few rounds for compare, which wants intervals too.
func rateFewRounds(c compare.Comparison) {
	rate := func(arm *compare.ArmResult, q compare.Quantity) *compare.Metric {
		samples := arm.Samples(q)
		if m := arm.Metric(q); m != nil || len(samples) == 0 {
			return m
		}
		ratios := slices.Clone(samples)
		for round := range ratios {
			ratios[round] /= c.Stock().Samples(q)[round]
		}
		return &compare.Metric{Ratio: median(ratios), Median: median(samples), Samples: samples}
	}
	for i := range c.Arms {
		arm := &c.Arms[i]
		arm.CPU, arm.Memory = rate(arm, compare.CPU), rate(arm, compare.Memory)
	}
}
