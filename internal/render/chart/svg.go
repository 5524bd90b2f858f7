package chart

import (
	"fmt"
	"html"
	"strings"
)

// These stay apart for readers with any common colour blindness.
var colours = []string{"#7a8490", "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8a800"}

type canvas struct{ strings.Builder }

func (v *canvas) text(x, y float64, anchor, text string) {
	fmt.Fprintf(v, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(text))
}

func (v *canvas) polyline(points []string, colour string) {
	fmt.Fprintf(v, `<polyline points="%s" fill="none" stroke="%s" stroke-width="1.8"/>`,
		strings.Join(points, " "), colour)
}

// SVG draws c as an element for a page. All text is escaped.
func (c *Chart) SVG() string {
	const width = 720.0
	var v canvas
	v.text(0, 14, "start", c.Title)
	var height float64
	if c.Bars {
		height = c.drawBars(&v, width)
	} else {
		height = c.drawLines(&v, width)
	}
	return v.element(c.Title, width, height)
}

// element returns all that has been drawn, as one image.
func (v *canvas) element(title string, width, height float64) string {
	const element = `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" viewBox="0 0 %.0f %.0f" ` +
		`font-family="sans-serif" font-size="12" fill="currentColor">%s</svg>`
	return fmt.Sprintf(element, html.EscapeString(title), width, height, v.String())
}

func (c *Chart) drawBars(v *canvas, width float64) (height float64) {
	const left, top, pitch = 250.0, 26.0, 22.0
	a := c.axis()
	for i, label := range c.Labels {
		value, y := c.Series[0].Values[i], top+pitch*float64(i)
		length := a.place(value) * (width - left - 100)
		v.text(left-8, y+13, "end", label)
		fmt.Fprintf(v, `<rect x="%.0f" y="%.0f" width="%.1f" height="17" rx="2" fill="%s"/>`,
			left, y, length, colours[1])
		v.text(left+length+6, y+13, "start", Figure(value))
	}
	return top + pitch*float64(len(c.Labels))
}

func (c *Chart) drawLines(v *canvas, width float64) (height float64) {
	const left, top, bottom = 56.0, 30.0, 250.0
	a, right := c.axis(), width-190
	x := func(i int) float64 { return left + (right-left)*float64(i)/float64(max(len(c.Labels)-1, 1)) }
	y := func(value float64) float64 { return bottom - a.place(value)*(bottom-top) }
	for _, tick := range a.ticks {
		fmt.Fprintf(v, `<path d="M%.0f %.1fH%.0f" stroke="currentColor" opacity=".15"/>`, left, y(tick), right)
		v.text(left-8, y(tick)+4, "end", tickLabel(tick))
	}
	for i, label := range c.Labels {
		if c.labelled(i) {
			v.text(x(i), bottom+18, "middle", label)
		}
	}
	v.text((left+right)/2, bottom+36, "middle", c.XTitle)
	for n, s := range c.Series {
		colour, legend := colours[n%len(colours)], top+18*float64(n)
		var points []string
		for i, value := range s.Values {
			points = append(points, fmt.Sprintf("%.1f,%.1f", x(i), y(value)))
			if len(s.Values) <= 16 {
				fmt.Fprintf(v, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, x(i), y(value), colour)
			}
		}
		v.polyline(points, colour)
		fmt.Fprintf(v, `<path d="M%.0f %.0fh16" stroke="%s" stroke-width="3"/>`, right+16, legend, colour)
		v.text(right+38, legend+4, "start", s.Name)
	}
	return bottom + 44
}
