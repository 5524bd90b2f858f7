package render

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/presize-dev/presize/internal/render/bytesize"
	"github.com/presize-dev/presize/internal/render/chart"
)

//go:embed head.html
var head string

var commonFuncs = template.FuncMap{
	"size":    bytesize.Format,
	"number":  Number,
	"counted": Counted,
	"percent": Percent,
	"plain":   Plain,
	"svg":     func(c *chart.Chart) template.HTML { return template.HTML(c.SVG()) }, // it escapes its own text
}

// HTML writes one file that needs no network and runs no script. Its template starts with
// {{template "head" TITLE}}, and may call funcs beside the common ones.
func HTML(w io.Writer, text string, funcs template.FuncMap, data any) error {
	page, err := template.New("").Funcs(commonFuncs).Funcs(funcs).Parse(text)
	if err != nil {
		return err
	}
	template.Must(page.New("frame").Parse(head))
	return page.Execute(w, data)
}
