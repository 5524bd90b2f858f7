// Package advice says in English what to do about a report, and how far to trust it.
package advice

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/presize-dev/presize/internal/profile/model"
)

// A tip is one piece of advice.
type tip struct {
	text string
	gain float64 // roughly the share of the CPU time, or of the memory, that it should save
}

// Write fills in a report's WorthFixing, Advice and Notes. The report has its Savings already.
func Write(r *model.Report) {
	holding, facts := onHolding(r)
	tips := slices.Concat(onIdleMemory(r), holding, onPeak(r))
	if !r.TooFewSamples {
		reuse, bytesReused := onReuse(r)
		tips = slices.Concat(onDefaults(r), tips, reuse, onGrowth(r), onCollector(r, bytesReused), onMarking(r))
	}
	slices.SortStableFunc(tips, func(a, b tip) int { return cmp.Compare(b.gain, a.gain) })
	r.Advice = []string{}
	for _, t := range tips {
		r.Advice = append(r.Advice, t.text)
	}
	r.WorthFixing = len(tips) > 0
	if closing := closingWord(r); closing != "" {
		r.Advice = append(r.Advice, closing)
	}
	r.Advice = append(r.Advice, facts...)
	r.Notes = notes(r)
}

// closingWord says so if there is nothing to do. Without enough CPU samples, no one can tell.
func closingWord(r *model.Report) string {
	switch {
	case r.WorthFixing || r.TooFewSamples || r.Source == model.FromMemoryProfiles:
		return ""
	case r.Savings.CPU != nil:
		return "There is nothing worth fixing, and little for presize to save: stay with go build."
	case r.Samples > 0:
		return "There is nothing worth fixing: no kind of growth takes over 2% of the CPU time, beyond chance."
	default:
		return "There is nothing worth fixing: no kind of growth takes both 1% of the CPU time and 2 ms."
	}
}

func line(p model.Place) string {
	if p.File == "" {
		return p.Function
	}
	return fmt.Sprintf("%s:%d", path.Base(p.File), p.Line)
}
