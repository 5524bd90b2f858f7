package report

import (
	_ "embed"
	"html/template"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

//go:embed report.html
var page string

var funcs = template.FuncMap{
	"position":      position,
	"shortPosition": shortPosition,
	"cost":          cost,
	"collector":     collector,
	"whyNeeded":     whyNeeded,
	"programs":      programs,
	"facts":         facts,
	"packing":       packing,
	"slept":         slept,
	"sizing":        sizing,
	"frameSize":     frameSize,
	"histogram":     histogram,
	"scale":         scale,
	"source":        source,
	"hundredths":    func(share float64) float64 { return 100 * share },
}

// HTML writes a report as one file that needs no network and runs no script.
func HTML(w io.Writer, r *model.Report, top int) error {
	findings, more := shown(r, top)
	sections := make([]section, len(findings))
	for i, f := range findings {
		sections[i] = section{Finding: f, Weight: weight(r, f), Rank: i + 1, Open: i == 0 || f.Share >= minorShare}
	}
	return render.HTML(w, page, funcs, struct {
		*model.Report
		Summaries  []summary
		Listings   []listing
		HasCPU     bool
		Shown      []section
		More       int64
		SleepSites []model.SleepSite
	}{r, summaries(r), listings(r, top), r.Source != model.FromMemoryProfiles, sections, more, sleepSites(r, top)})
}

// A finding with less of the CPU time than this starts out folded, unless it is the first.
const minorShare = 0.01

type section struct {
	*model.Finding
	Weight string
	Rank   int
	Open   bool
}

type bar struct {
	Label   string
	Count   int64
	Percent float64 // of the tallest
}

// histogram has a bar for every power of two in range, so that gaps show.
func histogram(f *model.Finding) (bars []bar) {
	var tallest int64 = 1
	for _, b := range f.Sizes {
		tallest = max(tallest, b.Count)
	}
	label := bytesize.Format
	if f.Kind == model.Map {
		label = render.Number
	}
	var previous int64
	for _, b := range f.Sizes {
		for gap := 2 * previous; gap > 0 && gap < b.Size; gap *= 2 {
			bars = append(bars, bar{Label: label(gap)})
		}
		bars = append(bars, bar{label(b.Size), b.Count, 100 * float64(b.Count) / float64(tallest)})
		previous = b.Size
	}
	return bars
}

// A drawing is a deep path to scale, in percent of the stack that it needs.
type drawing struct {
	Blocks     []drawnFrame
	Boundaries []boundary
	Largest    []drawnFrame
}

type drawnFrame struct {
	model.Frame
	Left, Width float64
	Rank        int // among the largest, from 1, or 0
}

type boundary struct {
	Size int64
	Left float64
}

func scale(g *model.Goroutines) (d drawing) {
	whole := float64(max(g.Needed, g.PathBytes, 1))
	largest := g.LargestFrames(5)
	d.Largest = make([]drawnFrame, len(largest))
	var left float64
	for _, frame := range g.Path {
		block := drawnFrame{frame, left, 100 * float64(frame.Bytes) / whole, slices.Index(largest, frame) + 1}
		d.Blocks = append(d.Blocks, block)
		if block.Rank > 0 {
			d.Largest[block.Rank-1] = block
		}
		left += block.Width
	}
	// Boundaries below a sixteenth of the stack would be too close together to label.
	for size := g.Needed; size >= max(2048, g.Needed/16); size /= 2 {
		d.Boundaries = append(d.Boundaries, boundary{size, 100 * float64(size) / whole})
	}
	return d
}

type sourceLine struct {
	Number int64
	Text   string
	Marked bool
}

// source returns the lines around a place, if its file is on this machine. The
// name comes from an input, so only Go files are opened.
func source(p model.Place) (lines []sourceLine) {
	const around, largest, longest = 2, 16 << 20, 200
	if p.Line <= 0 || !strings.HasSuffix(p.File, ".go") {
		return nil
	}
	if info, err := os.Stat(p.File); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	text, _ := os.ReadFile(p.File)
	var n int64
	for line := range strings.Lines(string(text)) {
		n++
		if p.Line-around <= n && n <= p.Line+around {
			line = strings.TrimRight(line[:min(len(line), longest)], "\r\n")
			lines = append(lines, sourceLine{n, render.Plain(line), n == p.Line})
		}
	}
	return lines
}
