package report

import (
	"fmt"
	"io"

	"github.com/presize-dev/presize/internal/bytesize"
	"github.com/presize-dev/presize/internal/growth"
)

// Text writes a report with its top findings, or with all for 0, in lines of at
// most width.
func Text(w io.Writer, r *growth.Report, top, width int) error {
	p := newPage(width)
	for _, s := range summaries(r) {
		p.paragraph("", s.text())
		p.gap()
	}
	for _, advice := range r.Advice {
		p.paragraph("> ", advice)
	}

	lists := listings(r, top)
	for _, l := range lists {
		p.gap()
		writeListing(p, l)
	}

	findings, more := shown(r, top)
	if len(lists) > 0 && len(findings) > 0 {
		p.gap()
		p.paragraph("", "What grows:")
	}
	for i, f := range findings {
		p.gap()
		writeFinding(p, i+1, f, weight(r, f))
	}
	if more > 0 {
		p.gap()
		p.paragraph("", "Not shown: "+counted(more, "site")+". -top 0 shows all.")
	}

	if r.Packing != nil {
		p.gap()
		p.paragraph("", packing(r.Packing))
	}
	for _, site := range sleepSites(r, top) {
		p.line("  ", site.Function)
		if site.File != "" {
			p.line("     ", position(site.Place))
		}
		p.paragraph("     ", slept(site.Sleep))
	}

	p.gap()
	if r.Source != growth.FromMemoryProfiles {
		writeTotals(p, r)
	}
	for _, note := range r.Notes {
		p.paragraph("", note)
	}
	return p.writeTo(w)
}

func writeListing(p *page, l listing) {
	const indent = "                    "
	p.paragraph("", l.Title+":")
	for _, row := range l.Rows {
		p.line(fmt.Sprintf("%7s %10s  ", percent(row.Share), row.Amount), row.Function)
		if row.File != "" {
			p.line(indent, position(row.Place))
		}
		p.paragraph(indent, row.Detail)
	}
	if l.More > 0 {
		p.paragraph("  ", "Not shown: "+counted(l.More, "line")+".")
	}
}

func writeTotals(p *page, r *growth.Report) {
	p.paragraph("Stacks: ", cost(growth.Stack, r.Stacks))
	p.paragraph("Slices: ", cost(growth.Slice, r.Slices))
	p.paragraph("Maps:   ", cost(growth.Map, r.Maps))
	if r.Collector != nil {
		p.paragraph("Collector: ", collector(r.Collector))
	}
	if r.Sizing != nil {
		p.paragraph("", sizing(r.Sizing))
	}
}

func writeFinding(p *page, rank int, f *growth.Finding, weight string) {
	const indent = "     "
	p.line(fmt.Sprintf("%3d. ", rank), f.Kind+" growth, "+weight)
	p.line(indent, f.Function)
	if f.File != "" {
		p.line(indent, position(f.Place))
	}
	if f.Caller != nil {
		p.line(indent+"from ", f.Caller.Function)
		p.line(indent+"     ", position(*f.Caller))
	}
	g := f.Goroutines
	if g != nil && g.Runs != "" && g.Runs != f.Function {
		p.line(indent+"runs ", g.Runs)
	}
	for _, fact := range facts(f) {
		p.paragraph(indent, fact)
	}
	if g != nil && len(g.Path) > 0 {
		p.line(indent, "largest frames on its deep path of "+bytesize.Format(g.PathBytes)+":")
		for _, frame := range g.LargestFrames(3) {
			p.line(fmt.Sprintf("%s%14s  ", indent, frameSize(frame)), frame.Function)
		}
		p.paragraph(indent, whyNeeded(g))
	}
}
