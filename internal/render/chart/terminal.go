package chart

import (
	"fmt"
	"math"
	"strings"
)

// Lines draws c in plain characters, at most width of them across.
func (c *Chart) Lines(width int) []string {
	if c.Bars {
		return c.barLines(width)
	}
	const height, marks = 11, "*o+x#@%&"
	a := c.axis()
	margin := 1
	for _, tick := range a.ticks {
		margin = max(margin, len(tickLabel(tick))+1)
	}
	columns := max(width-margin-2, 10)
	grid := make([][]byte, height)
	for i := range grid {
		grid[i] = []byte(strings.Repeat(" ", columns))
	}
	row := func(value float64) int { return height - 1 - int(math.Round(a.place(value)*(height-1))) }
	column := func(i int) int { return i * (columns - 1) / max(len(c.Labels)-1, 1) }

	roomForAll := len(c.Labels)*len(c.Series) < columns
	var legend []string
	for n, s := range c.Series {
		mark := marks[n%len(marks)]
		legend = append(legend, fmt.Sprintf("%c %s", mark, s.Name))
		for i, value := range s.Values {
			line, at := grid[row(value)], column(i)
			if roomForAll {
				at = freeColumn(line, at)
			}
			line[at] = mark
		}
	}
	ticks := make([]string, height)
	for _, tick := range a.ticks {
		ticks[row(tick)] = tickLabel(tick)
	}
	lines := []string{c.Title}
	for i, cells := range grid {
		lines = append(lines, fmt.Sprintf("%*s |%s", margin-1, ticks[i], cells))
	}
	var labels string
	for i, label := range c.Labels {
		if at := min(column(i), columns-len(label)); c.labelled(i) && (i == 0 || at > len(labels)) {
			labels += strings.Repeat(" ", max(at-len(labels), 0)) + label
		}
	}
	indent := strings.Repeat(" ", margin)
	lines = append(lines, indent+"+"+strings.Repeat("-", columns), indent+" "+labels, indent+" "+c.XTitle)
	for _, entry := range legend {
		if last := &lines[len(lines)-1]; len(*last)+3+len(entry) <= width {
			*last += "   " + entry
		} else {
			lines = append(lines, indent+" "+entry)
		}
	}
	return lines
}

// freeColumn lets series that meet stand side by side. It looks towards the middle
// of the line, and so never runs off its end.
func freeColumn(line []byte, at int) int {
	step := 1
	if 2*at >= len(line) {
		step = -1
	}
	for line[at] != ' ' {
		at += step
	}
	return at
}

// labelled thins out a long axis to about ten labels.
func (c *Chart) labelled(i int) bool {
	return len(c.Labels) <= 16 || i%(len(c.Labels)/10) == 0
}

func (c *Chart) barLines(width int) []string {
	labelWidth := 0
	for _, label := range c.Labels {
		labelWidth = min(max(labelWidth, len(label)), width/2)
	}
	a, room := c.axis(), max(width-labelWidth-14, 1)
	lines := []string{c.Title}
	for i, label := range c.Labels {
		value := c.Series[0].Values[i]
		bar := strings.Repeat("#", int(math.Ceil(a.place(value)*float64(room))))
		lines = append(lines, fmt.Sprintf("%-*.*s |%s %s", labelWidth, labelWidth, label, bar, Figure(value)))
	}
	return lines
}
