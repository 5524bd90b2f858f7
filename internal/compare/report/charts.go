package report

import (
	"cmp"
	"slices"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/chart"
)

// sweepCharts returns a chart of each quantity against the load parameter.
func sweepCharts(r *compare.Result) (charts []*chart.Chart) {
	// The last point of a partial sweep may have too few rounds for ratios.
	points := slices.DeleteFunc(slices.Clone(r.Sweep), func(c compare.Comparison) bool { return !c.Rated() })
	if len(points) == 0 {
		return nil
	}
	for _, q := range []compare.Quantity{compare.CPU, compare.Memory, compare.Throughput} {
		if c := sweepChart(points, q); c != nil {
			charts = append(charts, c)
		}
	}
	return charts
}

// sweepChart returns nil unless the quantity was measured at every point.
func sweepChart(points []compare.Comparison, q compare.Quantity) *chart.Chart {
	c := &chart.Chart{Title: q.String() + ", as a ratio to stock", XTitle: "load parameter"}
	for _, arm := range points[0].Others() {
		c.Series = append(c.Series, chart.Series{Name: render.Plain(arm.Name)})
	}
	for _, point := range points {
		c.Labels = append(c.Labels, render.Plain(point.Name))
		for i, arm := range point.Others() {
			if arm.Metric(q) == nil {
				return nil
			}
			c.Series[i].Values = append(c.Series[i].Values, arm.Metric(q).Ratio)
		}
	}
	return c
}

// tradeoffChart plots the CPU time of all that was tuned against its memory. It returns nil with no points.
func tradeoffChart(t *compare.Tuning) *chart.Scatter {
	if t == nil || len(t.Points) == 0 {
		return nil
	}
	stock, sized := chart.Group{Name: "stock Go"}, chart.Group{Name: "presize"}
	settings := chart.Group{Name: "presize with settings", Loose: true}
	for _, p := range byMemory(t.Points) {
		group, label := &sized, cmp.Or(p.Env.String(), p.Arm)
		if p.Build == compare.Stock {
			group = &stock
		} else if p.Settings != "" {
			group, label = &settings, p.Arm
		}
		group.Points = append(group.Points, chart.Point{X: p.Memory, Y: p.CPU, Label: render.Plain(label)})
	}
	c := &chart.Scatter{
		XTitle: "Peak memory, as a ratio to stock",
		YTitle: "CPU time, as a ratio to stock",
		Groups: []chart.Group{stock, sized},
	}
	if len(settings.Points) > 0 {
		c.Groups = append(c.Groups, settings)
	}
	return c
}

func byMemory(points []compare.Point) []compare.Point {
	return slices.SortedStableFunc(slices.Values(points), func(a, b compare.Point) int {
		return cmp.Compare(a.Memory, b.Memory)
	})
}
