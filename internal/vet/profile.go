package vet

import (
	"cmp"
	"fmt"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/presize-dev/presize/analysis/loops"
	"github.com/presize-dev/presize/analysis/pools"
	"github.com/presize-dev/presize/analysis/sizes"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/profile/symbol"
)

// A Cost is what a profile measured at a finding.
type Cost struct {
	Nanos   int64   `json:"ns"`
	Share   float64 `json:"share"` // of the CPU time
	Growths int64   `json:"growths,omitempty"`
	Copied  int64   `json:"copied_bytes,omitempty"`
	Largest int64   `json:"largest,omitempty"` // bytes, or entries for a map

	// These are estimated from the heap profiler's samples.
	Allocated int64 `json:"allocated_bytes,omitempty"`
	Held      int64 `json:"held_bytes,omitempty"`
}

func (c *Cost) add(more Cost) {
	c.Nanos += more.Nanos
	c.Share += more.Share
	c.Growths += more.Growths
	c.Copied += more.Copied
	c.Allocated += more.Allocated
	c.Held += more.Held
	c.Largest = max(c.Largest, more.Largest)
}

// A fileLine is a line of a checked file.
type fileLine struct {
	file string
	line int
}

// Weigh ranks the costs by a profile, leaves out the cold ones, and adds the hot sites
// that no rule has matched. lines is the CPU time in and under each line, if it is known.
func (r *Result) Weigh(profile *model.Report, lines map[model.Place]int64) {
	index := r.index()
	sites := r.addHeapLines(r.hotSites(index, profile), index, profile)
	nanosByLine := map[fileLine]int64{}
	for place, nanos := range lines {
		if s, ok := r.locate(index, place); ok {
			nanosByLine[fileLine{s.name, s.line}] += nanos
		}
	}

	for _, f := range r.Findings {
		if f.Category != CategoryCost {
			continue
		}
		f.Cost = r.claimGrowth(f, sites)
		nanos := timeOf(f, nanosByLine)
		f.Cost.Nanos = max(f.Cost.Nanos, nanos)
		f.Cost.Share = max(f.Cost.Share, float64(nanos)/float64(max(profile.CPUNanos, 1)))
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		return f.Cost != nil && !isHot(*f.Cost, profile)
	})
	for _, h := range sites {
		if !h.explained && h.isWorthAFinding(profile) {
			r.addHotSite(h)
		}
	}
	r.sort()
	r.warnOfMismatch(index, profile, lines)
	if profile.TooFewSamples {
		const format = "the CPU profile has too few samples to rank by: %d, and it takes %d"
		r.Warnings = append(r.Warnings, fmt.Sprintf(format, profile.Samples, model.FewSamples))
	}
}

// hotSites adds up a profile's growth by line and kind.
func (r *Result) hotSites(index sourceIndex, profile *model.Report) (sites []*hotSite) {
	for _, f := range profile.Findings {
		s, ok := r.locate(index, f.Place)
		if f.Caller != nil && !slices.Contains(r.roots, s.pkg) && growsForCaller(f.Function) {
			if caller, found := r.locate(index, *f.Caller); found {
				s, ok = caller, true
			}
		}
		if !ok || f.Nanos+f.Growths == 0 {
			continue
		}
		i := slices.IndexFunc(sites, func(h *hotSite) bool { return h.site == s && h.kind == f.Kind })
		if i < 0 {
			i = len(sites)
			sites = append(sites, &hotSite{site: s, kind: f.Kind, sample: f})
		}
		sites[i].add(Cost{Nanos: f.Nanos, Share: f.Share, Growths: f.Growths, Copied: f.Copied, Largest: f.Largest})
	}
	return sites
}

// growsForCaller reports whether a standard function mostly grows what it is given, so that
// the remedy is in its caller.
func growsForCaller(function string) bool {
	prefixes := []string{
		"fmt.", "io.", "os.", "bufio.", "bytes.", "strings.", "strconv.", "unicode/", "encoding/", "container/",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

// isHot reports whether a cost is worth a finding, by its time or by its garbage.
func isHot(c Cost, profile *model.Report) bool {
	// Each share has a floor, since in a very short run even start-up takes a large one.
	const leastShare, leastNanos, leastCopied = 0.001, 100e3, 64 << 10
	allCopied := profile.Slices.Copied + profile.Maps.Copied
	return c.Share >= leastShare && c.Nanos >= leastNanos || c.Copied >= max(leastCopied, allCopied/20) ||
		weighsOnHeap(c, profile)
}

// claimGrowth returns the cost of the growth that a finding explains, and marks those sites.
func (r *Result) claimGrowth(f *Finding, sites []*hotSite) *Cost {
	cost := new(Cost)
	for _, h := range sites {
		if h.name == f.File && r.explains(f, h) {
			cost.add(h.Cost)
			h.explained = true
		}
	}
	return cost
}

// timeOf returns the CPU time on a finding's lines, which takes in what is not growth, such
// as zeroing or a Put.
func timeOf(f *Finding, nanosByLine map[fileLine]int64) int64 {
	switch f.Rule {
	case loops.Reserve.Name, pools.UnboundedPut.Name:
		return 0 // the remedy would save none of that line's own time
	case loops.CopyLoop.Name:
		return nanosByLine[fileLine{f.File, f.Line}] + nanosByLine[fileLine{f.File, f.Line + 1}]
	}
	return nanosByLine[fileLine{f.File, f.Line}]
}

// explains reports whether a finding is the cause of some growth or allocation in its file.
func (r *Result) explains(f *Finding, h *hotSite) bool {
	within := f.Line <= h.line && h.line <= f.EndLine
	switch f.Rule {
	case loops.Reserve.Name:
		if !within || h.kind == model.Stack {
			return false
		}
		// A loop may grow other things too.
		grown := containerOf(r.statementAt(h.site))
		return grown != nil && types.ExprString(grown) == f.container
	case loops.CopyLoop.Name, loops.LoopBuffer.Name:
		return within && (h.kind == model.Slice || h.kind == allocation)
	case sizes.LargeLocal.Name:
		if h.kind != model.Stack {
			return false
		}
		return slices.ContainsFunc(h.sample.Goroutines.LargestFrames(1), func(frame model.Frame) bool {
			sameFile := path.Base(frame.File) == filepath.Base(f.File)
			return sameFile && r.declarationAt(h.file, int(frame.Line)) == r.declarationAt(h.file, f.Line)
		})
	case sizes.HeapLocal.Name, pools.PutValue.Name:
		return h.kind == allocation && h.line == f.Line
	}
	return false
}

// warnOfMismatch warns if half or more of a profile is of other code. The standard library
// doesn't count, unless that is what is being checked, since every program has it.
func (r *Result) warnOfMismatch(index sourceIndex, profile *model.Report, lines map[model.Place]int64) {
	standard := slices.ContainsFunc(r.roots, func(pkg *packages.Package) bool {
		return symbol.IsStandard(pkg.PkgPath + ".")
	})
	var all, matched float64
	count := func(place model.Place, nanos int64) {
		if place.Line == 0 || symbol.IsStandard(place.Function) && !standard {
			return
		}
		all += float64(nanos)
		if _, ok := r.locate(index, place); ok {
			matched += float64(nanos)
		}
	}
	for place, nanos := range lines {
		count(place, nanos)
	}
	for _, f := range profile.Findings {
		// One is added so that growth that was never timed still counts.
		count(f.Place, f.Nanos+1)
		if f.Caller != nil && !standard {
			count(*f.Caller, f.Nanos+1)
		}
	}
	for _, line := range cmp.Or(profile.Allocated, new(model.Allocated)).Lines {
		// There may be no time to go by, so a kibibyte counts as a nanosecond too.
		count(line.Place, line.Nanos+line.Bytes>>10)
	}
	if 2*matched <= all {
		const format = "only %.0f%% of the profile matches this code: is it of another program, or another version?"
		r.Warnings = append(r.Warnings, fmt.Sprintf(format, 100*matched/max(all, 1)))
	}
}
