package lab

import (
	_ "embed"
	"io"

	"github.com/presize-dev/presize/internal/render"
)

// Text writes experiments in lines of at most width.
func Text(w io.Writer, r *Results, width int) error {
	p := render.NewPage(width)
	p.Paragraph("", "Measured with "+r.Toolchain)
	for _, e := range r.Experiments {
		p.Gap()
		p.Paragraph("== ", e.Name+": "+e.Question)
		p.Gap()
		p.Table("", e.Table)
		p.Chart(e.Chart)
		p.Gap()
		p.Paragraph("> ", e.Advice)
		for _, note := range e.Notes {
			p.Paragraph("", note)
		}
	}
	return p.Send(w)
}

//go:embed lab.html
var page string

// HTML writes experiments as one file that needs no network.
func HTML(w io.Writer, r *Results) error {
	return render.HTML(w, page, nil, r)
}
