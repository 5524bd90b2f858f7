// Package report draws the model of a profile, as text for a terminal and as one HTML file.
package report

import (
	"fmt"
	"io"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// Text writes a report with its top findings, or with all for 0, in lines of at
// most width.
func Text(w io.Writer, r *model.Report, top, width int) error {
	p := render.NewPage(width)
	for _, s := range summaries(r) {
		p.Paragraph("", s.text())
		p.Gap()
	}
	for _, advice := range r.Advice {
		p.Paragraph("> ", advice)
	}

	lists := listings(r, top)
	for _, l := range lists {
		p.Gap()
		writeListing(p, l)
	}

	findings, more := shown(r, top)
	if len(lists) > 0 && len(findings) > 0 {
		p.Gap()
		p.Paragraph("", "What grows:")
	}
	for i, f := range findings {
		p.Gap()
		writeFinding(p, i+1, f, weight(r, f))
	}
	if more > 0 {
		p.Gap()
		p.Paragraph("", "Not shown: "+render.Counted(more, "site")+". -top 0 shows all.")
	}

	if r.Packing != nil {
		p.Gap()
		p.Paragraph("", packing(r.Packing))
	}
	for _, site := range sleepSites(r, top) {
		p.Line("  ", site.Function)
		if site.File != "" {
			p.Line("     ", position(site.Place))
		}
		p.Paragraph("     ", slept(site.Sleep))
	}

	p.Gap()
	if r.Source != model.FromMemoryProfiles {
		writeTotals(p, r)
	}
	for _, note := range r.Notes {
		p.Paragraph("", note)
	}
	return p.Send(w)
}

func writeListing(p *render.Page, l listing) {
	const indent = "                    "
	p.Paragraph("", l.Title+":")
	for _, row := range l.Rows {
		p.Line(fmt.Sprintf("%7s %10s  ", render.Percent(row.Share), row.Amount), row.Function)
		if row.File != "" {
			p.Line(indent, position(row.Place))
		}
		p.Paragraph(indent, row.Detail)
	}
	if l.More > 0 {
		p.Paragraph("  ", "Not shown: "+render.Counted(l.More, "line")+".")
	}
}

func writeTotals(p *render.Page, r *model.Report) {
	p.Paragraph("Stacks: ", cost(model.Stack, r.Stacks))
	p.Paragraph("Slices: ", cost(model.Slice, r.Slices))
	p.Paragraph("Maps:   ", cost(model.Map, r.Maps))
	if r.Collector != nil {
		p.Paragraph("Collector: ", collector(r.Collector))
	}
	if r.Sizing != nil {
		p.Paragraph("", sizing(r.Sizing))
	}
}

func writeFinding(p *render.Page, rank int, f *model.Finding, weight string) {
	const indent = "     "
	p.Line(fmt.Sprintf("%3d. ", rank), f.Kind+" growth, "+weight)
	p.Line(indent, f.Function)
	if f.File != "" {
		p.Line(indent, position(f.Place))
	}
	if f.Caller != nil {
		p.Line(indent+"from ", f.Caller.Function)
		p.Line(indent+"     ", position(*f.Caller))
	}
	g := f.Goroutines
	if g != nil && g.Runs != "" && g.Runs != f.Function {
		p.Line(indent+"runs ", g.Runs)
	}
	for _, fact := range facts(f) {
		p.Paragraph(indent, fact)
	}
	if g != nil && len(g.Path) > 0 {
		p.Line(indent, "largest frames on its deep path of "+bytesize.Format(g.PathBytes)+":")
		for _, frame := range g.LargestFrames(3) {
			p.Line(fmt.Sprintf("%s%14s  ", indent, frameSize(frame)), frame.Function)
		}
		p.Paragraph(indent, whyNeeded(g))
	}
}
