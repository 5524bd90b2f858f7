package chart

import (
	"fmt"
	"html"
	"image"
	"slices"
	"unicode/utf8"
)

// A Scatter plots one figure against another.
type Scatter struct {
	XTitle, YTitle string
	Groups         []Group
}

// A Group is points of one colour. They are dots with a line through them in order or,
// if they are Loose, squares with none.
type Group struct {
	Name   string
	Points []Point
	Loose  bool
}

// A Point has its label written beside it if there is room, and always as its tooltip.
type Point struct {
	X, Y  float64
	Label string
}

// A scatter is narrow, so that its text can still be read when it shrinks to a phone's width.
const scatterWidth, scatterHeight = 460, 370

// plotArea leaves room for a title and a legend above it, and for the ticks' labels.
var plotArea = image.Rect(44, 58, scatterWidth-16, scatterHeight-44)

// A plot is a Scatter being drawn.
type plot struct {
	canvas
	x, y  axis
	taken []image.Rectangle // by marks and labels
}

// SVG draws s as an element for a page. All text is escaped.
func (s *Scatter) SVG() string {
	var xs, ys []float64
	for _, g := range s.Groups {
		for _, point := range g.Points {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	p := &plot{x: linearAxis(xs), y: linearAxis(ys)}
	p.drawAxes(s.XTitle, s.YTitle)
	for n, g := range s.Groups {
		p.drawGroup(g, colours[n%len(colours)])
	}
	p.drawLegend(s.Groups)
	// Labels come last, so that they keep clear of every mark.
	for _, g := range s.Groups {
		for _, point := range g.Points {
			p.drawLabel(point)
		}
	}
	return p.element(s.YTitle+", against "+s.XTitle, scatterWidth, scatterHeight)
}

func linearAxis(values []float64) axis {
	return (&Chart{Series: []Series{{Values: values}}}).axis()
}

func (p *plot) at(x, y float64) image.Point {
	return image.Pt(
		plotArea.Min.X+int(p.x.place(x)*float64(plotArea.Dx())),
		plotArea.Max.Y-int(p.y.place(y)*float64(plotArea.Dy())),
	)
}

func (p *plot) textAt(x, y int, anchor, text string) { p.text(float64(x), float64(y), anchor, text) }

func (p *plot) drawAxes(xTitle, yTitle string) {
	const grid = `<path d="M%d %d%s%d" stroke="currentColor" opacity=".15"/>`
	p.textAt(0, 14, "start", yTitle)
	for _, tick := range p.y.ticks {
		y := p.at(0, tick).Y
		fmt.Fprintf(p, grid, plotArea.Min.X, y, "H", plotArea.Max.X)
		p.textAt(plotArea.Min.X-8, y+4, "end", tickLabel(tick))
	}
	for _, tick := range p.x.ticks {
		x := p.at(tick, 0).X
		fmt.Fprintf(p, grid, x, plotArea.Min.Y, "V", plotArea.Max.Y)
		p.textAt(x, plotArea.Max.Y+18, "middle", tickLabel(tick))
	}
	p.textAt(plotArea.Min.X+plotArea.Dx()/2, plotArea.Max.Y+38, "middle", xTitle)
}

func (p *plot) drawLegend(groups []Group) {
	at := image.Pt(plotArea.Min.X, 32)
	for n, g := range groups {
		p.drawMark(at, g.Loose, colours[n%len(colours)], g.Name)
		p.textAt(at.X+10, at.Y+4, "start", g.Name)
		at.X += textSize(g.Name).X + 28
	}
}

func (p *plot) drawGroup(g Group, colour string) {
	if !g.Loose {
		var line []string
		for _, point := range g.Points {
			at := p.at(point.X, point.Y)
			line = append(line, fmt.Sprintf("%d,%d", at.X, at.Y))
		}
		p.polyline(line, colour)
	}
	for _, point := range g.Points {
		p.drawMark(p.at(point.X, point.Y), g.Loose, colour, point.Label)
	}
}

func (p *plot) drawMark(at image.Point, isSquare bool, colour, tooltip string) {
	const radius = 4
	box := image.Rectangle{at, at}.Inset(-radius)
	rounding := radius
	if isSquare {
		rounding = 0
	}
	fmt.Fprintf(p, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d" fill="%s"><title>%s</title></rect>`,
		box.Min.X, box.Min.Y, box.Dx(), box.Dy(), rounding, colour, html.EscapeString(tooltip))
	p.taken = append(p.taken, box)
}

// drawLabel writes a point's label at the first of its corners that is free, if any is. Lines
// mostly fall to the right, so the upper right and the lower left are tried first.
func (p *plot) drawLabel(point Point) {
	const gap = 4 // a mark's radius
	size, at := textSize(point.Label), p.at(point.X, point.Y)
	left, above := -gap-size.X, -gap-size.Y
	room := image.Rect(plotArea.Min.X, plotArea.Min.Y+above, scatterWidth-gap, plotArea.Max.Y)
	for _, offset := range []image.Point{{gap, above}, {left, gap}, {gap, gap}, {left, above}} {
		box := image.Rectangle{Max: size}.Add(at).Add(offset)
		if box.In(room) && !slices.ContainsFunc(p.taken, box.Overlaps) {
			p.textAt(box.Min.X+size.X/2, box.Max.Y-3, "middle", point.Label)
			p.taken = append(p.taken, box)
			return
		}
	}
}

// textSize is an estimate, since only the browser knows the font. It allows for capitals and digits.
func textSize(text string) image.Point { return image.Pt(17*utf8.RuneCountInString(text)/2, 14) }
