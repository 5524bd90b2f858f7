// Package chart draws figures, for a terminal and as SVG.
package chart

import (
	"math"
	"strconv"
)

// A Chart is a line for each series or, with Bars, a bar for each label. Labels
// are evenly spaced.
type Chart struct {
	Title  string   `json:"title"` // with the unit
	XTitle string   `json:"x_title,omitempty"`
	Labels []string `json:"labels"`
	Series []Series `json:"series"`
	Bars   bool     `json:"bars,omitempty"`
	Log    bool     `json:"log,omitempty"`
}

// A Series has a value for each label.
type Series struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// Figure writes a value with about three digits, and no exponent.
func Figure(value float64) string {
	digits := 0
	if size := math.Abs(value); size > 0 && size < 100 {
		digits = 2 - int(math.Floor(math.Log10(size)))
	}
	return strconv.FormatFloat(value, 'f', min(digits, 9), 64)
}

// An axis places values from 0 to 1, between round numbers.
type axis struct {
	ticks []float64
	log   bool
}

func (c *Chart) axis() axis {
	low, high := math.Inf(1), 0.0
	for _, s := range c.Series {
		for _, v := range s.Values {
			if v > 0 {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	if high == 0 {
		return axis{ticks: []float64{0, 1}}
	}
	a := axis{log: c.Log}
	if c.Log {
		for power := math.Floor(math.Log10(low)); len(a.ticks) < 2 || a.ticks[len(a.ticks)-1] < high; power++ {
			a.ticks = append(a.ticks, math.Pow(10, power))
		}
		return a
	}
	// A bar's length is its value. Lines may leave zero out, to show what differs.
	if c.Bars || low < high/3 {
		low = 0
	}
	step := stepFor(max(high-low, high/20))
	for n := math.Floor(low / step); len(a.ticks) < 2 || a.ticks[len(a.ticks)-1] < high; n++ {
		a.ticks = append(a.ticks, n*step)
	}
	return a
}

// stepFor returns the least round step that covers a span in six ticks.
func stepFor(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/5)))
	for _, multiple := range []float64{1, 2, 5} {
		if span/(power*multiple) <= 6 {
			return power * multiple
		}
	}
	return power * 10
}

func (a axis) place(value float64) float64 {
	low, high := a.ticks[0], a.ticks[len(a.ticks)-1]
	value = max(value, low)
	if a.log {
		return math.Log(value/low) / math.Log(high/low)
	}
	return (value - low) / (high - low)
}

func tickLabel(value float64) string {
	return strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64)
}
