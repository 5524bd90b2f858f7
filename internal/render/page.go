package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/render/chart"
)

// A Page is text that fits a terminal. Nothing reaches it unescaped.
type Page struct {
	Width int
	text  strings.Builder
}

// NewPage returns an empty one, of at least 40 columns.
func NewPage(width int) *Page { return &Page{Width: max(width, 40)} }

// Line writes a label and a name or path, which loses its start if it is too long.
func (p *Page) Line(label, name string) {
	runes, width := []rune(Plain(name)), max(p.Width-utf8.RuneCountInString(label), 10)
	if len(runes) > width {
		const dots = "..."
		end := runes[len(runes)-width+len(dots):]
		if slash := slices.Index(end, '/'); slash >= 0 {
			end = end[slash:]
		}
		runes = append([]rune(dots), end...)
	}
	fmt.Fprintln(&p.text, strings.TrimRight(label+string(runes), " "))
}

// Paragraph wraps text, with a label before its first line.
func (p *Page) Paragraph(label, text string) {
	var line string
	for word := range strings.FieldsSeq(Plain(text)) {
		if line != "" && utf8.RuneCountInString(label+line+word) >= p.Width {
			p.Line(label, line)
			label, line = strings.Repeat(" ", len(label)), ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	p.Line(label, line)
}

// Unbroken writes a line whole, however long, so that it can be pasted.
func (p *Page) Unbroken(text string) { fmt.Fprintln(&p.text, Plain(text)) }

// Gap leaves one empty line, however often it is called.
func (p *Page) Gap() {
	if !strings.HasSuffix(p.text.String(), "\n\n") {
		p.text.WriteByte('\n')
	}
}

// Send writes the page out.
func (p *Page) Send(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// Table lines up columns: figures to the right, and words to the left.
func (p *Page) Table(indent string, rows [][]string) {
	var widths []int
	var figures []bool
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths, figures = append(widths, 0), append(figures, false)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(Plain(cell)))
			if i > 0 && strings.IndexAny(cell, "0123456789") == 0 {
				figures[i] = true
			}
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			width := -widths[i]
			if figures[i] {
				width = widths[i]
			}
			cells[i] = fmt.Sprintf("%*s", width, Plain(cell))
		}
		p.Line(indent, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

// Chart draws one in characters.
func (p *Page) Chart(c *chart.Chart) {
	p.Gap()
	for _, line := range c.Lines(p.Width) {
		p.Line("", strings.TrimRight(line, " "))
	}
}
