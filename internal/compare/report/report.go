// Package report draws a comparison: as text, as one HTML file, and in Go's benchmark format.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/chart"
)

// Text writes a comparison in lines of at most width, but cuts no command, name or figure.
func Text(w io.Writer, r *compare.Result, width int) error {
	p := render.NewPage(width)
	if notice := partialNotice(r); notice != "" {
		p.Paragraph("", notice)
		p.Gap()
	}
	p.Paragraph("", r.Conclusion)
	for _, text := range remarks(r) {
		p.Paragraph("> ", text)
	}
	for _, t := range allRatioTables(r) {
		writeRatioTable(p, t)
	}
	for _, t := range sampleTables(r) {
		writeSampleTable(p, t)
	}
	for _, c := range sweepCharts(r) {
		p.Chart(c)
	}
	p.Gap()
	p.Paragraph("", method(r))
	if r.Tuning != nil {
		writeTuning(p, r.Tuning)
	}
	return p.Send(w)
}

func writeRatioTable(p *render.Page, t ratioTable) {
	p.Gap()
	p.Paragraph("", t.Title+", against stock's "+t.Stock)
	var rows []armRow
	for _, row := range t.Rows {
		name := row.Arm
		if row.LikeForLike {
			name = "  against " + name
		}
		figures := fmt.Sprintf("%.3f  (%.3f to %.3f)  %s", row.Ratio, row.Low, row.High, row.Summary())
		rows = append(rows, armRow{name, figures})
	}
	writeArmRows(p, rows)
}

func writeSampleTable(p *render.Page, t sampleTable) {
	p.Gap()
	p.Paragraph("", t.Title+" (too few for ratios)")
	writeArmRows(p, t.Rows)
}

// writeArmRows lines up the figures of some arms. A name that would push them off the page gets
// a line of its own, since cutting it could hide what sets its arm apart.
func writeArmRows(p *render.Page, rows []armRow) {
	const indent, gap = "  ", "  "
	length := func(text string) int { return utf8.RuneCountInString(render.Plain(text)) }
	room, width := p.Width, 0
	for _, row := range rows {
		room = min(room, p.Width-length(indent+gap+row.Figures))
	}
	for _, row := range rows {
		if length(row.Arm) <= room {
			width = max(width, length(row.Arm))
		}
	}
	for _, row := range rows {
		name := render.Plain(row.Arm)
		if length(name) > width {
			p.Unbroken(indent + name)
			name = ""
		}
		p.Unbroken(fmt.Sprintf("%s%-*s%s%s", indent, width, name, gap, row.Figures))
	}
}

func writeTuning(p *render.Page, t *compare.Tuning) {
	p.Gap()
	p.Paragraph("", tried(t))
	for _, c := range t.Choices {
		p.Gap()
		p.Paragraph("> ", c.Advice)
		if c.Command != "" {
			p.Gap()
		}
		for _, line := range c.Lines() {
			p.Unbroken(line)
		}
	}
}

//go:embed report.html
var page string

var funcs = template.FuncMap{
	"tried":  tried,
	"within": func(whole, from, to float64) string { return fmt.Sprintf("%.2f", 100*(to-from)/whole) },
}

// A comparePage is what the template shows.
type comparePage struct {
	*compare.Result
	Notice, Method string
	Remarks        []string
	Choices        []compare.Choice
	Tradeoff       template.HTML
	Points         []compare.Point
	Charts         []*chart.Chart
	Tables         []ratioTable
	SampleTables   []sampleTable
}

// HTML writes a comparison as one file that needs no network.
func HTML(w io.Writer, r *compare.Result) error {
	shown := comparePage{
		Result:       r,
		Notice:       partialNotice(r),
		Method:       method(r),
		Remarks:      remarks(r),
		Charts:       sweepCharts(r),
		Tables:       allRatioTables(r),
		SampleTables: sampleTables(r),
	}
	if r.Tuning != nil {
		shown.Choices = r.Tuning.Choices
	}
	if c := tradeoffChart(r.Tuning); c != nil {
		shown.Tradeoff = template.HTML(c.SVG()) // it escapes its own text
		shown.Points = byMemory(r.Tuning.Points)
	}
	return render.HTML(w, page, funcs, shown)
}
