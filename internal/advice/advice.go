// Package advice says in English what to do about a report, and how far to trust it.
package advice

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// A kind of growth is worth fixing from this share of the CPU time, if it also adds
// up to more than any program spends while it starts.
const (
	worthShare = 0.01
	worthNanos = 2e6
)

// Write fills in a report's WorthFixing, Advice and Notes.
func Write(r *growth.Report) {
	kinds := []string{growth.Stack, growth.Slice, growth.Map}
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(r.Total(b).Nanos, r.Total(a).Nanos) })
	for _, kind := range kinds {
		if total := r.Total(kind); total.Share >= worthShare && total.Nanos >= worthNanos {
			r.Advice = append(r.Advice, onGrowth(r, kind))
		}
	}
	collector, headroom := onCollector(r)
	r.WorthFixing = len(r.Advice) > 0 || headroom
	switch {
	case collector == "" && !r.WorthFixing:
		r.Advice = []string{"There is nothing worth fixing: no kind of growth takes both 1% of the CPU time and 2 ms."}
	case headroom && r.Collector.Share > r.Total(kinds[0]).Share:
		r.Advice = slices.Insert(r.Advice, 0, collector)
	case collector != "":
		r.Advice = append(r.Advice, collector)
	}
	r.Notes = notes(r)
}

// onGrowth advises on the costliest finding of a kind.
func onGrowth(r *growth.Report, kind string) string {
	costliest := r.Costliest(kind)
	switch kind {
	case growth.Stack:
		return onStacks(r, costliest)
	case growth.Slice:
		return onSlices(r, costliest)
	default:
		return onMaps(r, costliest)
	}
}

func onStacks(r *growth.Report, f *growth.Finding) string {
	// Both bounds are those of the setting maxstack: its default, and its largest value.
	if needed := f.Goroutines.Needed; needed > int64(settings.Defaults().MaxStack) && needed <= 32<<20 {
		setting := fmt.Sprintf("maxstack=%dm", needed>>20)
		if needed < 1<<20 {
			setting = fmt.Sprintf("maxstack=%dk", needed>>10)
		}
		return fmt.Sprintf("The goroutines from %s need more stack than presize learns by default. "+
			"Build with presize -set %s build, with a budget that covers those which run at once, "+
			"or shrink their largest frames.", where(f), setting)
	}
	if r.Basis.SizingOff {
		return fmt.Sprintf("Use presize build for go build, to get back most of the %.1f%% in stack growth, "+
			"with no change to the source.", 100*r.Stacks.Share)
	}
	text := "Stacks grow although sizing is on. If the budget is spent, or they need more than maxstack, raise that."
	largest := f.Goroutines.LargestFrames(3)
	if i := slices.IndexFunc(largest, func(f growth.Frame) bool { return f.Owner() == growth.Program }); i >= 0 {
		text += fmt.Sprintf(" If not, shrink the largest frames under %s, such as that of %s.",
			where(f), largest[i].Function)
	}
	return text
}

func onSlices(r *growth.Report, f *growth.Finding) string {
	text := "Reuse the slice that grows at " + where(f) + ", or give it a capacity if you know a safe one."
	otherwise := " Or test"
	if f.Owner() != growth.Program {
		text = "Slices grow most " + inLibrary(f) + " If that fills a buffer of yours, reuse it or give it a capacity."
		otherwise = " If not, test"
	}
	if r.Slices.Skipped == 0 {
		text += otherwise + " with -set shake=1, then see what presize compare -arm slices=1 shows."
	}
	return text
}

func onMaps(r *growth.Report, f *growth.Finding) string {
	text := "Give a size hint to the map that grows at " + where(f) + ", or clear and reuse it."
	if f.Owner() != growth.Program {
		text = "Maps grow most " + inLibrary(f) + " If that fills a map of yours, make it with a size hint."
	}
	if r.Basis.SizingOff && r.Maps.Skipped == 0 {
		text += " presize build learns the size, if it is steady."
	}
	return text
}

// where names a finding's line, with its share.
func where(f *growth.Finding) string { return fmt.Sprintf("%s (%.1f%%)", line(f.Place), 100*f.Share) }

// inLibrary ends a sentence on a finding that is not the user's to edit.
func inLibrary(f *growth.Finding) string {
	if f.File == "" {
		return fmt.Sprintf("in %s (%.1f%%).", f.Function, 100*f.Share)
	}
	owner := "the standard library"
	if f.Owner() == growth.Dependency {
		owner = "a dependency"
	}
	text := fmt.Sprintf("in %s (%.1f%%), which is in %s", f.Function, 100*f.Share, owner)
	if f.Caller != nil {
		text += " and is called from " + line(*f.Caller)
	}
	return text + "."
}

func line(p growth.Place) string {
	if p.File == "" {
		return p.Function
	}
	return fmt.Sprintf("%s:%d", path.Base(p.File), p.Line)
}
