package report

import (
	"fmt"
	"strings"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// A summary is where the CPU time or the memory goes, and what presize should save of it.
type summary struct {
	Headline, Savings string
	Parts             []part
	listsParts        bool // the headline needs them to follow it, in words or as a bar
}

// text returns a summary for a reader who has no bar to look at.
func (s summary) text() string {
	if !s.listsParts {
		return s.Headline + " " + s.Savings
	}
	phrases := make([]string, len(s.Parts))
	for i, p := range s.Parts {
		phrases[i] = p.Name + " " + p.Amount
	}
	return s.Headline + " " + strings.Join(phrases, ", ") + ". " + s.Savings
}

// A part is one colour in a bar.
type part struct {
	Class, Name, Amount string
	Share               float64
}

// Fewer bytes than this are only a sample or two of a heap profile, and are not worth a mention.
const leastMentioned = 1 << 20

// summaries returns what a report starts with.
func summaries(r *model.Report) (all []summary) {
	switch {
	case r.TooFewSamples:
		all = append(all, summary{Headline: tooFewSamples(r)})
	case r.Source != model.FromMemoryProfiles:
		all = append(all, cpuSummary(r))
	}
	if r.Memory != nil && r.Memory.Total() > 0 {
		all = append(all, memorySummary(r.Memory, r.Savings))
	}
	return all
}

func tooFewSamples(r *model.Report) string {
	text := fmt.Sprintf("There are too few samples to say where the CPU time goes: %s, and it takes %d. "+
		"Profile for longer, or under load.", render.Number(r.Samples), model.FewSamples)
	if r.Memory != nil {
		text += " What follows on memory doesn't rest on them."
	}
	return text
}

func cpuSummary(r *model.Report) summary {
	s := summary{Headline: fmt.Sprintf("Growth takes %s of %s of CPU time: stacks %s, slices %s, maps %s.",
		render.Percent(r.Share), render.Duration(r.CPUNanos),
		render.Percent(r.Stacks.Share), render.Percent(r.Slices.Share), render.Percent(r.Maps.Share))}
	add := func(class, name string, share float64) {
		s.Parts = append(s.Parts, part{class, name, render.Percent(share), share})
	}
	add("stack", "stack growth", r.Stacks.Share)
	add("slice", "slice growth", r.Slices.Share)
	add("map", "map growth", r.Maps.Share)
	if a := r.Allocation; a != nil && (a.Nanos > 0 || !a.Estimated) {
		takes := render.Percent(a.Share)
		if a.Estimated {
			takes = fmt.Sprintf("about %.0f%%", 100*a.Share)
		}
		s.Headline += " Allocation takes " + takes + "."
		add("allocation", "allocation", a.Share)
	}
	if c := r.Collector; c != nil {
		s.Headline += " The collector takes " + render.Percent(c.Share) + "."
		add("collector", "the collector", c.Share)
	}
	switch saved := r.Savings.CPU; {
	case saved == nil:
	case saved.Low < 0: // in a stored report, of a release that packed by default
		s.Savings = fmt.Sprintf("presize's defaults may save up to %.0f%% of the CPU time, or take up to %.0f%% more, "+
			"since a packed goroutine is dearer to wake.", 100*saved.High, -100*saved.Low)
	default:
		s.Savings = fmt.Sprintf("presize's defaults should save %.0f%% to %.0f%% of the CPU time.",
			100*saved.Low, 100*saved.High)
	}
	return s
}

func memorySummary(m *model.Memory, savings model.Savings) (s summary) {
	stacks, heap := "stacks", "live heap"
	if m.SleepingStacks > 0 {
		stacks = "other stacks"
	}
	if m.IdleBuffers > 0 {
		heap = "other live heap"
	}
	subject := "Go holds "
	if m.Partial {
		subject = "The profiles show "
	}
	s = summary{Headline: subject + bytesize.Format(m.Total()) + " of memory:", listsParts: true}
	for _, p := range []struct {
		class, name string
		bytes       int64
	}{
		{"stack", "sleeping stacks", m.SleepingStacks},
		{"awake", stacks, m.OtherStacks},
		{"slice", "idle buffers", m.IdleBuffers},
		{"map", heap, m.OtherLiveHeap},
		{"collector", "garbage", m.Garbage},
	} {
		if p.bytes > 0 {
			share := float64(p.bytes) / float64(m.Total())
			s.Parts = append(s.Parts, part{p.class, p.name, bytesize.Format(p.bytes), share})
		}
	}

	var sentences []string
	say := func(format string, saved *model.Range) {
		if saved != nil && saved.High >= leastMentioned {
			sentences = append(sentences, fmt.Sprintf(format, bytesize.Between(saved.Low, saved.High)))
		}
	}
	say("pack=1 should save %s.", savings.Packing)
	say("buffers=1 should save %s.", savings.Buffers)
	say("If the program is quiet after a burst, trim=1 gives back %s of the garbage.", savings.Trimming)
	s.Savings = strings.Join(sentences, " ")
	return s
}
