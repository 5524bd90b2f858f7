package advice

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// A kind of growth is worth fixing from this share of the CPU time, if it also adds up to
// more than any program spends while it starts.
const (
	worthShare = 0.01
	worthNanos = 2e6

	// An ordinary server may spend 1% in growing slices, and one profile of it may show twice that.
	worthSampledShare = 0.02

	// Less can be done about a slice or map that a library grows.
	worthShareInLibrary = 0.03
)

// onGrowth advises on the costliest finding of each kind that is worth fixing.
func onGrowth(r *model.Report) (tips []tip) {
	worth := worthShare
	if r.Samples > 0 {
		worth = worthSampledShare
	}
	for _, kind := range []string{model.Stack, model.Slice, model.Map} {
		total := r.Total(kind)
		share := leastShare(total.Share, r.Samples)
		if share < worth || total.Nanos < worthNanos {
			continue
		}
		var text string
		switch f := r.Costliest(kind); {
		case kind == model.Stack:
			text = onStacks(r, f)
		case f.Owner() != model.Program && share < worthShareInLibrary:
		case r.HoldsMost(f.Place):
			// It grew once and stayed. Making it large at once, or keeping it for reuse, would only hold more.
		case kind == model.Slice:
			text = onSlices(r, f)
		default:
			text = onMaps(r, f)
		}
		if text != "" {
			tips = append(tips, tip{text, r.Costliest(kind).Share})
		}
	}
	return tips
}

// leastShare returns what is left of a sampled share, less what chance could have added. A count of samples is
// seldom too high by more than twice its square root. A recording has no samples, since it counts every growth.
func leastShare(share float64, samples int64) float64 {
	if samples == 0 {
		return share
	}
	return share - 2*math.Sqrt(share/float64(samples))
}

func onStacks(r *model.Report, f *model.Finding) string {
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
	if r.Basis.SizingOff && strings.HasPrefix(f.Function, "google.golang.org/grpc.(*Server).serveStreams") {
		return fmt.Sprintf("grpc starts a goroutine for each call, whose stack then grows (%.1f%%). On stock Go, "+
			"the server option grpc.NumStreamWorkers reuses them instead. It is experimental.", 100*f.Share)
	}
	if r.Savings.CPU != nil {
		return "" // the prediction has this in it
	}
	if r.Basis.SizingOff {
		return fmt.Sprintf("Use presize build for go build, to get back most of the %.1f%% in stack growth, "+
			"with no change to the source.", 100*r.Stacks.Share)
	}
	text := "Stacks grow although sizing is on. Raise maxstack if they need more than that. Raise the budget if it " +
		"is spent, or if this site's goroutines wait on large stacks, for which they get only an eighth of it."
	if r.Source == model.FromProfiles {
		text += " A CPU profile also counts growing in place, which no setting spares."
	}
	largest := f.Goroutines.LargestFrames(3)
	if i := slices.IndexFunc(largest, func(f model.Frame) bool { return f.Owner() == model.Program }); i >= 0 {
		text += fmt.Sprintf(" Otherwise, shrink the largest frames under %s, such as that of %s.",
			where(f), largest[i].Function)
	}
	return text
}

// readsIntoBuffer reports whether most of what a line allocates is for bytes.Buffer.ReadFrom.
func readsIntoBuffer(r *model.Report, place model.Place) bool {
	return r.Allocated != nil && slices.ContainsFunc(r.Allocated.Lines, func(l model.Line) bool {
		return l.Place == place && l.Makers[0].Via == "bytes.(*Buffer).ReadFrom"
	})
}

func onSlices(r *model.Report, f *model.Finding) string {
	if readsIntoBuffer(r, f.Place) {
		return "The bytes.Buffer at " + where(f) + " grows in ReadFrom, which needs room to look for the end. If you " +
			"know the size, give it that and bytes.MinRead more, or use io.ReadFull."
	}
	text := "Reuse the slice that grows at " + where(f) + ", or give it a capacity if you know a safe one."
	otherwise := " Or test"
	if f.Owner() != model.Program {
		text = "Slices grow most " + inLibrary(f) + " If that fills a buffer of yours, reuse it or give it a capacity."
		otherwise = " If not, test"
	}
	if r.Slices.Skipped == 0 {
		text += otherwise + " with -set shake=1, then see what presize compare -arm slices=1 shows."
	}
	return text
}

func onMaps(r *model.Report, f *model.Finding) string {
	text := "Give a size hint to the map that grows at " + where(f) + ", or clear and reuse it."
	if f.Owner() != model.Program {
		text = "Maps grow most " + inLibrary(f) + " If that fills a map of yours, make it with a size hint."
	}
	// A size can be learnt only from maps that are made again and again.
	if r.Maps.Skipped == 0 && !r.Basis.KnownSettings().Maps && f.FirstAllocations != 1 {
		text += " Or build with presize -set maps=1, which learns a steady size, and takes more memory where " +
			"it guesses too high. presize compare -arm maps=1 measures it."
	}
	return text
}

// where names a finding's line, with its share.
func where(f *model.Finding) string { return fmt.Sprintf("%s (%.1f%%)", line(f.Place), 100*f.Share) }

// inLibrary ends a sentence on a finding that is not the user's to edit.
func inLibrary(f *model.Finding) string {
	if f.File == "" {
		return fmt.Sprintf("in %s (%.1f%%).", f.Function, 100*f.Share)
	}
	owner := "the standard library"
	if f.Owner() == model.Dependency {
		owner = "a dependency"
	}
	text := fmt.Sprintf("in %s (%.1f%%), which is in %s", f.Function, 100*f.Share, owner)
	if f.Caller != nil {
		text += " and is called from " + line(*f.Caller)
	}
	return text + "."
}
