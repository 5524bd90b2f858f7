package report

import (
	"io"

	"github.com/presize-dev/presize/internal/lab"
)

// LabText writes experiments in lines of at most width.
func LabText(w io.Writer, r *lab.Results, width int) error {
	p := newPage(width)
	p.paragraph("", "Measured with "+r.Toolchain)
	for _, e := range r.Experiments {
		p.gap()
		p.paragraph("== ", e.Name+": "+e.Question)
		p.gap()
		p.table("", e.Table)
		p.chart(e.Chart)
		p.gap()
		p.paragraph("> ", e.Advice)
		for _, note := range e.Notes {
			p.paragraph("", note)
		}
	}
	return p.writeTo(w)
}

// LabHTML writes experiments as one file that needs no network.
func LabHTML(w io.Writer, r *lab.Results) error {
	return templates().ExecuteTemplate(w, "lab.html", r)
}
