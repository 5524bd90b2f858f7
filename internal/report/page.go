package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/chart"
)

// A page is text that fits a terminal. Nothing reaches it unescaped.
type page struct {
	width int
	text  strings.Builder
}

func newPage(width int) *page { return &page{width: max(width, 40)} }

// line writes a label and a name or path, which loses its start if it is too long.
func (p *page) line(label, name string) {
	runes, width := []rune(Plain(name)), max(p.width-utf8.RuneCountInString(label), 10)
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

// paragraph wraps text, with a label before its first line.
func (p *page) paragraph(label, text string) {
	var line string
	for word := range strings.FieldsSeq(Plain(text)) {
		if line != "" && utf8.RuneCountInString(label+line+word) >= p.width {
			p.line(label, line)
			label, line = strings.Repeat(" ", len(label)), ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	p.line(label, line)
}

// unbroken writes a line whole, however long, so that it can be pasted.
func (p *page) unbroken(text string) { fmt.Fprintln(&p.text, Plain(text)) }

// gap leaves one empty line, however often it is called.
func (p *page) gap() {
	if !strings.HasSuffix(p.text.String(), "\n\n") {
		p.text.WriteByte('\n')
	}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// table lines up columns: figures to the right, and words to the left.
func (p *page) table(indent string, rows [][]string) {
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
		p.line(indent, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

func (p *page) chart(c *chart.Chart) {
	p.gap()
	for _, line := range c.Lines(p.width) {
		p.line("", strings.TrimRight(line, " "))
	}
}
