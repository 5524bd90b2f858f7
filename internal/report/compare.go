package report

import (
	"fmt"
	"html/template"
	"io"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/chart"
	"github.com/presize-dev/presize/internal/compare"
)

// CompareText writes a comparison in lines of at most width, but cuts no command, name or figure.
func CompareText(w io.Writer, r *compare.Result, width int) error {
	p := newPage(width)
	if notice := partialNotice(r); notice != "" {
		p.paragraph("", notice)
		p.gap()
	}
	p.paragraph("", r.Conclusion)
	for _, text := range remarks(r) {
		p.paragraph("> ", text)
	}
	for _, t := range allRatioTables(r) {
		p.ratioTable(t)
	}
	for _, t := range sampleTables(r) {
		p.sampleTable(t)
	}
	for _, c := range SweepCharts(r) {
		p.chart(c)
	}
	p.gap()
	p.paragraph("", method(r))
	if r.Tuning != nil {
		p.tuning(r.Tuning)
	}
	return p.writeTo(w)
}

func (p *page) ratioTable(t ratioTable) {
	p.gap()
	p.paragraph("", t.Title+", against stock's "+t.Stock)
	var rows []armRow
	for _, row := range t.Rows {
		name := row.Arm
		if row.LikeForLike {
			name = "  against " + name
		}
		figures := fmt.Sprintf("%.3f  (%.3f to %.3f)  %s", row.Ratio, row.Low, row.High, row.Summary())
		rows = append(rows, armRow{name, figures})
	}
	p.armRows(rows)
}

func (p *page) sampleTable(t sampleTable) {
	p.gap()
	p.paragraph("", t.Title+" (too few for ratios)")
	p.armRows(t.Rows)
}

// armRows lines up the figures of some arms. A name that would push them off the page gets
// a line of its own, since cutting it could hide what sets its arm apart.
func (p *page) armRows(rows []armRow) {
	const indent, gap = "  ", "  "
	length := func(text string) int { return utf8.RuneCountInString(Plain(text)) }
	room, width := p.width, 0
	for _, row := range rows {
		room = min(room, p.width-length(indent+gap+row.Figures))
	}
	for _, row := range rows {
		if length(row.Arm) <= room {
			width = max(width, length(row.Arm))
		}
	}
	for _, row := range rows {
		name := Plain(row.Arm)
		if length(name) > width {
			p.unbroken(indent + name)
			name = ""
		}
		p.unbroken(fmt.Sprintf("%s%-*s%s%s", indent, width, name, gap, row.Figures))
	}
}

func (p *page) tuning(t *compare.Tuning) {
	p.gap()
	p.paragraph("", tried(t))
	for _, c := range choices(t) {
		p.gap()
		p.paragraph("> ", c.Advice)
		if c.Command != "" {
			p.gap()
		}
		for _, line := range c.Lines() {
			p.unbroken(line)
		}
	}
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

// CompareHTML writes a comparison as one file that needs no network.
func CompareHTML(w io.Writer, r *compare.Result) error {
	shown := comparePage{
		Result:       r,
		Notice:       partialNotice(r),
		Method:       method(r),
		Remarks:      remarks(r),
		Choices:      choices(r.Tuning),
		Charts:       SweepCharts(r),
		Tables:       allRatioTables(r),
		SampleTables: sampleTables(r),
	}
	if c := tradeoffChart(r.Tuning); c != nil {
		shown.Tradeoff = template.HTML(c.SVG()) // it escapes its own text
		shown.Points = byMemory(r.Tuning.Points)
	}
	return templates().ExecuteTemplate(w, "compare.html", shown)
}
