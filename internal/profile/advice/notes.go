package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/cpuprofile"
	"github.com/presize-dev/presize/internal/profile/model"
)

// With fewer samples than this, a share of 1% rests on one or two of them.
const roughSamples = 200

// The live heap is worth a warning if more than this share of all allocation is newer than its profile.
const staleShare = 0.2

// notes say what a report's figures rest on.
func notes(r *model.Report) []string {
	switch r.Source {
	case model.FromRecordings:
		return slices.Concat(recordingNotes(r), settingsNotes(r), heapNotes(r))
	case model.FromProfiles:
		return slices.Concat(profileNotes(r), settingsNotes(r), memoryNotes(r), heapNotes(r))
	}
	first := []string{"There is no CPU profile, so nothing is known of the CPU time."}
	return slices.Concat(first, memoryNotes(r), heapNotes(r))
}

func recordingNotes(r *model.Report) []string {
	notes := []string{"Counts are exact. The times of small growths are sampled."}
	if r.Allocation != nil {
		notes = append(notes, "The time in allocation is estimated from a sample of the objects. "+
			"The heap is as the last collection found it, and the stacks are at their peak.")
	}
	if r.Shortened > 0 {
		notes = append(notes, fmt.Sprintf(
			"A recording ran short of room: %d events have only their innermost frames.", r.Shortened))
	}
	if r.Dropped > 0 {
		notes = append(notes, fmt.Sprintf(
			"A recording was full: the call stacks of %d events were dropped. They are still counted.", r.Dropped))
	}
	if r.Basis.EstimatedCPU {
		notes = append(notes, "The CPU time is the scheduler's estimate, so shares are rough.")
	}
	return notes
}

func profileNotes(r *model.Report) []string {
	notes := []string{"A CPU profile is sampled. It has no counts, and its slice growth includes first allocations. " +
		"A run under presize profile gives both."}
	if r.Samples < roughSamples && !r.TooFewSamples {
		notes = append(notes, fmt.Sprintf(
			"There are only %d samples, so shares are rough. Profile for longer, under load.", r.Samples))
	}
	if r.Basis.PresizeOn {
		notes = append(notes, "This program has presize on already, so no saving of CPU time is predicted.")
	}
	if r.Stacks.Nanos > 0 && !slices.ContainsFunc(r.Findings, hasFrameSizes) {
		notes = append(notes, "Give -binary to see frame sizes and the stack needed.")
	}
	if slices.ContainsFunc(r.Findings, wasCutOff) {
		notes = append(notes, fmt.Sprintf("The profile cut off call stacks at %d frames. "+
			"Their sites are inferred, and the stack that they need is a lower bound.", cpuprofile.Depth))
	}
	return notes
}

// settingsNotes name the features that a prediction takes to be off, where they may be on.
func settingsNotes(r *model.Report) []string {
	if !r.Basis.PresizeOn || r.Basis.Settings != nil {
		return nil
	}
	var unknown []string
	if r.Savings.Packing != nil && r.Source != model.FromRecordings {
		unknown = append(unknown, "pack")
	}
	if r.Savings.Trimming != nil {
		unknown = append(unknown, "trim")
	}
	if r.Savings.Buffers != nil {
		unknown = append(unknown, "buffers")
	}
	if len(unknown) == 0 {
		return nil
	}
	return []string{"The inputs don't show whether " + strings.Join(unknown, " or ") +
		" is on already. The predictions assume not."}
}

// memoryNotes say what the profiles that are missing would have shown.
func memoryNotes(r *model.Report) (notes []string) {
	if r.Memory == nil {
		return []string{"To see the memory too, give the URL of pprof's index, or heap and goroutine profiles."}
	}
	if !r.Basis.HasHeap {
		notes = append(notes, "There is no heap profile in binary form, so garbage and buffers are not told apart "+
			"from the rest of the heap.")
	}
	if !r.Basis.HasGoroutines {
		notes = append(notes, "There is no goroutine profile, so sleepers and their buffers are not seen.")
	}
	if r.Memory.Partial {
		notes = append(notes, "Without the totals from /debug/pprof/heap?debug=1, garbage is not seen, "+
			"and each stack is taken to have 4 KiB.")
	}
	if r.Basis.HasHeap && r.Basis.Unprofiled > staleShare {
		notes = append(notes, fmt.Sprintf("The heap profile predates %.0f%% of all allocation, so the live heap "+
			"and the garbage are estimates. With ?gc=1 in the URL, the program collects first.",
			100*r.Basis.Unprofiled))
	}
	return notes
}

func heapNotes(r *model.Report) []string {
	if r.Allocated == nil && r.Basis.HasHeap && r.Memory.LiveHeap() > 0 {
		return []string{"No line is listed as allocating. Go counts an allocation only once a collection has " +
			"followed it, so profile for longer, with ?seconds=N."}
	}
	if r.Allocated == nil || r.Allocated.Samples >= model.FewHeapSamples {
		return nil
	}
	return []string{"Too little was allocated for its samples to say much about single lines."}
}

func hasFrameSizes(f *model.Finding) bool { return f.Goroutines != nil && f.Goroutines.PathBytes > 0 }

func wasCutOff(f *model.Finding) bool { return f.Goroutines != nil && f.Goroutines.LowerBound }
