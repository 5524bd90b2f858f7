package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// This file has the phrases of a growth report that its text and its HTML share.

func collector(c *model.Collector) string {
	text := render.Duration(c.Nanos)
	if c.Collections > 0 {
		text = fmt.Sprintf("%s in %s, with %s live",
			render.Counted(c.Collections, "collection"), text, bytesize.Format(c.LiveHeap))
	}
	if c.IdleNanos > 0 {
		text += ", not counting " + render.Duration(c.IdleNanos) + " of marking on idle CPUs"
	}
	return text
}

func position(p model.Place) string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// shortPosition leaves out the folder.
func shortPosition(p model.Place) string {
	_, p.File = path.Split(p.File)
	return position(p)
}

// cost describes the counts that a cost has, if any.
func cost(kind string, c model.Cost) string {
	if c == (model.Cost{Nanos: c.Nanos, Share: c.Share}) {
		return render.Duration(c.Nanos) // as from a CPU profile
	}
	noun := "regrowth"
	if kind == model.Stack {
		noun = "growth"
	}
	text := fmt.Sprintf("%s in %s, %s copied",
		render.Counted(c.Growths, noun), render.Duration(c.Nanos), bytesize.Format(c.Copied))
	if c.FirstAllocations > 0 {
		text += "; " + render.Counted(c.FirstAllocations, "first allocation")
	}
	if c.Skipped > 0 {
		text += fmt.Sprintf("; skipping saved up to %s and %s of copying",
			render.Counted(c.Skipped, noun), bytesize.Format(c.SkippedCopy))
	}
	if c.Shrinks > 0 {
		text += fmt.Sprintf("; %s in %s", render.Counted(c.Shrinks, "shrink"), render.Duration(c.ShrinkNanos))
	}
	return text
}

// weight gives a finding's share or, where too few samples would make that look larger than it is, its time.
func weight(r *model.Report, f *model.Finding) string {
	if r.TooFewSamples {
		return render.Duration(f.Nanos)
	}
	return render.Percent(f.Share)
}

// facts are the lines under a finding's name.
func facts(f *model.Finding) []string {
	lines := []string{cost(f.Kind, f.Cost)}
	switch {
	case f.Kind == model.Map:
		return append(lines, mapFacts(f)...)
	case f.Kind == model.Slice:
		return append(lines, sliceFacts(f)...)
	case f.Goroutines != nil:
		return append(lines, stackFacts(f.Goroutines)...)
	}
	return lines
}

func mapFacts(f *model.Finding) (lines []string) {
	if f.Largest > 0 {
		lines = append(lines, "grows at up to "+render.Number(f.Largest)+" entries")
	}
	if f.Learnt > 0 {
		lines = append(lines, "learnt room for "+render.Number(f.Learnt)+" entries")
	}
	return lines
}

func sliceFacts(f *model.Finding) (lines []string) {
	element := max(f.Unit, 1)
	if f.Largest > 0 {
		lines = append(lines, "reaches "+bytesize.Format(f.Largest)+", a capacity of "+render.Number(f.Largest/element))
	}
	if f.Learnt > 0 {
		lines = append(lines, "learnt a capacity of "+render.Number(f.Learnt/element))
	}
	return lines
}

func stackFacts(g *model.Goroutines) (lines []string) {
	if g.Needed > 0 {
		needs := "needs a stack of " + bytesize.Format(g.Needed)
		if g.LowerBound {
			needs = "needs a stack of at least " + bytesize.Format(g.Needed) + " (a lower bound)"
		}
		if g.Count > 0 {
			needs += fmt.Sprintf("; %s, %s per goroutine",
				render.Counted(g.Count, "goroutine"), bytesize.Format(g.MemoryEach))
		}
		lines = append(lines, needs)
	}
	if g.Sized > 0 {
		lines = append(lines, "learnt "+bytesize.Format(g.Learnt)+", and sized "+render.Counted(g.Sized, "goroutine"))
	}
	return lines
}

// whyNeeded says why a deep path needs a stack that may be twice as large, and what takes it there.
func whyNeeded(g *model.Goroutines) string {
	text := fmt.Sprintf("a stack is a power of two with about 1 KiB kept free, so %s is too small",
		bytesize.Format(g.Needed/2))
	if g.Crossing != "" {
		text += "; it is outgrown most often in a call of " + g.Crossing
	}
	return text
}

// programs names the first few that a report is of.
func programs(r *model.Report) string {
	const most = 3
	if len(r.Programs) <= most {
		return strings.Join(r.Programs, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(r.Programs[:most], ", "), len(r.Programs)-most)
}

func sizing(s *model.Sizing) string {
	return fmt.Sprintf("Sizing started %s of %s at a learnt size. "+
		"Of a budget of %s, it held %s at most and %s at the end.",
		render.Number(s.Sized), render.Counted(s.Goroutines, "goroutine"),
		bytesize.Format(s.Budget), bytesize.Format(s.PeakHeld), bytesize.Format(s.Held))
}

func packing(p *model.Packing) string {
	saves := "Packing saved"
	if !p.On {
		saves = "Packing, with pack=1, would save"
	}
	return fmt.Sprintf("%s %s of stack in %s that slept.",
		saves, bytesize.Format(p.Saved), render.Counted(p.Goroutines, "goroutine"))
}

func slept(s model.Sleep) string {
	return fmt.Sprintf("%s slept: %s, or %s each", render.Counted(s.Goroutines, "goroutine"),
		bytesize.Format(s.Saved), bytesize.Format(s.Saved/max(s.Goroutines, 1)))
}

// sleepSites returns the first sites of sleepers, or all for 0.
func sleepSites(r *model.Report, top int) []model.SleepSite {
	if r.Packing == nil {
		return nil
	}
	if top == 0 {
		return r.Packing.Sites
	}
	return r.Packing.Sites[:min(top, len(r.Packing.Sites))]
}

func frameSize(f model.Frame) string {
	if f.Repeats == 1 {
		return render.Number(f.Size) + " B"
	}
	return fmt.Sprintf("%s x %s B", render.Number(f.Repeats), render.Number(f.Size))
}

// shown returns the first findings, leaving out sites with only first allocations.
func shown(r *model.Report, top int) (findings []*model.Finding, more int64) {
	for _, f := range r.Findings {
		if f.Kind != model.Stack && f.Growths == 0 && f.Nanos == 0 {
			continue
		}
		if top == 0 || len(findings) < top {
			findings = append(findings, f)
		} else {
			more++
		}
	}
	return findings, more
}
