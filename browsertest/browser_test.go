// Package browsertest opens presize's HTML in a real browser. It is a module of
// its own, to keep the browser's driver out of presize's requirements.
package browsertest

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/presize-dev/presize/internal/compare"
	comparereport "github.com/presize-dev/presize/internal/compare/report"
	"github.com/presize-dev/presize/internal/lab"
	"github.com/presize-dev/presize/internal/profile/inputs"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/profile/report"
)

// open renders a page, checks what holds for every one, and returns a way to
// evaluate script in it.
func open(t *testing.T, render func(io.Writer) error) func(script string, result any) {
	browser, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs chromium")
	}
	var page strings.Builder
	path := filepath.Join(t.TempDir(), "page.html")
	if err := render(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(page.String()), 0o666); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser), chromedp.WindowSize(1000, 800), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Run(ctx, chromedp.Navigate("file://"+path)); err != nil {
		t.Fatal(err)
	}
	evaluate := func(script string, result any) {
		t.Helper()
		if err := chromedp.Run(ctx, chromedp.Evaluate(script, result)); err != nil {
			t.Fatal(err)
		}
	}
	for problem, script := range map[string]string{
		"fetches something":    `performance.getEntriesByType("resource").length > 0`,
		"has active content":   `document.querySelector("script, img, iframe, [src], [onerror]") != null`,
		"links outside itself": `[...document.links].some(a => !document.getElementById(a.hash.slice(1)))`,
		"scrolls sideways":     `document.documentElement.scrollWidth > innerWidth`,
		"has a refused value":  `document.documentElement.outerHTML.includes("ZgotmplZ")`,
	} {
		var found bool
		evaluate(script, &found)
		if found {
			t.Errorf("the page %s", problem)
		}
	}
	return evaluate
}

const hostile = `<img src=x onerror=alert(1)>"'</pre><script>alert(1)</script>`

func TestGrowthReport(t *testing.T) {
	r, err := new(inputs.Reader).Read([]string{"../internal/profile/model/testdata/v1.presize.gz"})
	if err != nil {
		t.Fatal(err)
	}
	source := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(source, []byte("one\r\n// "+hostile+"\r\nthree\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	r.Findings[0].Place = model.Place{Function: hostile + strings.Repeat("x", 500), File: source, Line: 2}
	r.Programs = []string{hostile}
	evaluate := open(t, func(w io.Writer) error { return report.HTML(w, r, 0) })

	var text struct{ Name, Line string }
	evaluate(`({
		name: document.querySelector("h2 code").innerText,
		line: document.querySelector(".marked").innerText,
	})`, &text)
	if !strings.HasPrefix(text.Name, hostile) {
		t.Errorf("the function shows as %q, want it to start with %q", text.Name, hostile)
	}
	if want := "2// " + hostile; text.Line != want {
		t.Errorf("its line shows as %q, want %q", text.Line, want)
	}

	var page struct {
		Title                 string
		Links, Findings, Open int
	}
	evaluate(`({
		title: document.title,
		links: document.querySelectorAll(".index a").length,
		findings: document.querySelectorAll("details").length,
		open: document.querySelectorAll("details[open]").length,
	})`, &page)
	if !strings.HasPrefix(page.Title, hostile) {
		t.Errorf("the title is %q, want it to start with the program's name", page.Title)
	}
	if page.Links != page.Findings {
		t.Errorf("the table has %d links, for %d findings", page.Links, page.Findings)
	}
	if page.Open != 3 {
		t.Errorf("%d findings are open, want the 3 that take 1%% or more", page.Open)
	}
	evaluate(`[...document.querySelectorAll(".index a")].at(-1).click()`, nil)
	evaluate(`document.querySelectorAll("details[open]").length`, &page.Open)
	if page.Open != 4 {
		t.Errorf("after a click on the last link, %d findings are open, want 4", page.Open)
	}
	evaluate(`document.querySelectorAll("details").forEach(details => details.open = true)`, nil)

	// In each drawing, a byte is as wide in every frame as it is to every boundary.
	var errors []float64
	evaluate(`[...document.querySelectorAll(".path")].flatMap(path => {
		const box = path.getBoundingClientRect(), edges = [...path.querySelectorAll(".boundary")]
		const perByte = (edges[0].getBoundingClientRect().right - box.left) / edges[0].dataset.bytes
		const error = (e, pixels) => pixels - e.dataset.bytes * perByte
		return [...path.querySelectorAll(".frame")].map(e => error(e, e.getBoundingClientRect().width))
			.concat(edges.map(e => error(e, e.getBoundingClientRect().right - box.left)))
	})`, &errors)
	var bars int
	evaluate(`[...document.querySelectorAll(".bar")].filter(e => e.offsetWidth > 10).length`, &bars)
	if len(errors) < 5 || bars < 5 {
		t.Errorf("only %d frames and boundaries, and %d bars", len(errors), bars)
	}
	for _, pixels := range errors {
		if math.Abs(pixels) > 1 {
			t.Errorf("a frame or boundary is %.1f pixels out of scale", pixels)
		}
	}
}

func TestMemoryReport(t *testing.T) {
	r := stored[model.Report](t, "../internal/profile/model/testdata/v1-memory.json")
	r.Memory.Holding[0].Function, r.Memory.Sleeping[0].On = hostile+strings.Repeat("x", 500), hostile
	evaluate := open(t, func(w io.Writer) error { return report.HTML(w, r, 0) })

	var page struct {
		Listings, Hostile int
		Unfilled          float64
	}
	evaluate(`({
		listings: document.querySelectorAll(".lines").length,
		hostile: [...document.querySelectorAll(".lines tr")].filter(row => row.innerText.includes("<script>")).length,
		unfilled: [...document.querySelectorAll(".shares div")].reduce(
			(left, part) => left - part.getBoundingClientRect().width, document.querySelector(".shares").offsetWidth),
	})`, &page)
	if page.Listings != 3 || page.Hostile != 2 {
		t.Errorf("there are %d listings, and %d rows show markup as text; want 3 and 2", page.Listings, page.Hostile)
	}
	if math.Abs(page.Unfilled) > 2 {
		t.Errorf("the parts of the memory leave %.1f pixels of their bar", page.Unfilled)
	}
}

func stored[T any](t *testing.T, path string) *T {
	result := new(T)
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// chartsDrawn counts the charts that have a line or a bar, and all their text within them.
const chartsDrawn = `[...document.querySelectorAll("svg")].filter(svg => {
	const box = svg.getBoundingClientRect()
	const drawn = svg.querySelector("polyline, rect").getBoundingClientRect().width > 20
	return drawn && [...svg.querySelectorAll("text")].every(text => {
		const r = text.getBoundingClientRect()
		return r.width == 0 || r.left >= box.left - 1 && r.right <= box.right + 1 && r.bottom <= box.bottom + 1
	})
}).length`

func TestComparison(t *testing.T) {
	r := stored[compare.Result](t, "../internal/compare/testdata/v1.json")
	r.Presize().Name, r.Sweep[0].Name = hostile, "<img>"
	var charts int
	evaluate := open(t, func(w io.Writer) error { return comparereport.HTML(w, r) })
	evaluate(chartsDrawn, &charts)
	if charts != 3 {
		t.Errorf("%d charts are drawn whole, want 3", charts)
	}
}

func TestLab(t *testing.T) {
	r := stored[lab.Results](t, "../internal/lab/testdata/v1.json")
	var charts int
	evaluate := open(t, func(w io.Writer) error { return lab.HTML(w, r) })
	evaluate(chartsDrawn, &charts)
	if charts != len(r.Experiments) {
		t.Errorf("%d charts are drawn whole, want %d", charts, len(r.Experiments))
	}
}
