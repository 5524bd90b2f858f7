package vet

import (
	"fmt"
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/symbol"
)

// A Cost is what a profile measured at a finding.
type Cost struct {
	Nanos   int64   `json:"ns"`
	Share   float64 `json:"share"` // of the CPU time
	Growths int64   `json:"growths,omitempty"`
	Copied  int64   `json:"copied_bytes,omitempty"`
	Largest int64   `json:"largest,omitempty"` // bytes, or entries for a map
}

func (c *Cost) add(more Cost) {
	c.Nanos, c.Share = c.Nanos+more.Nanos, c.Share+more.Share
	c.Growths, c.Copied, c.Largest = c.Growths+more.Growths, c.Copied+more.Copied, max(c.Largest, more.Largest)
}

// A site is a line of the checked code, or of what it imports, that a profile names.
type site struct {
	pkg  *packages.Package
	file *ast.File
	name string
	line int
}

// A sourceIndex finds files by their package and base name, since the profile may be
// from another machine.
type sourceIndex map[[2]string][]site

func (r *Result) index() sourceIndex {
	index := sourceIndex{}
	for _, pkg := range r.packages {
		importPath := pkg.PkgPath
		if pkg.Name == "main" {
			importPath = "main"
		}
		for _, file := range pkg.Syntax {
			name := r.fset.Position(file.Package).Filename
			key := [2]string{importPath, filepath.Base(name)}
			index[key] = append(index[key], site{pkg, file, name, 0})
		}
	}
	return index
}

// locate returns a place's site, if the function that it names is on that line.
func (r *Result) locate(index sourceIndex, place growth.Place) (site, bool) {
	name, _, _ := strings.Cut(place.Function, "[")
	for dot := strings.LastIndexByte(name, '/') + 1; dot < len(name); dot++ {
		if name[dot] != '.' {
			continue
		}
		for _, s := range index[[2]string{name[:dot], path.Base(place.File)}] {
			if s.line = int(place.Line); r.declares(s, strings.FieldsFunc(place.Function[dot:], func(c rune) bool { return strings.ContainsRune(".(*)[]-", c) })) {
				return s, true
			}
		}
	}
	return site{}, false
}

func (r *Result) declares(s site, names []string) bool {
	for _, decl := range s.file.Decls {
		if r.fset.Position(decl.Pos()).Line <= s.line && s.line <= r.fset.Position(decl.End()).Line {
			function, ok := decl.(*ast.FuncDecl)
			return ok && slices.Contains(names, function.Name.Name) || !ok && slices.Contains(names, "init")
		}
	}
	return false
}

// Weigh ranks the costs by a profile, leaves out the cold ones, and adds the hot sites
// that no rule has matched. lines is the CPU time in and under each line, if it is known.
func (r *Result) Weigh(profile *growth.Report, lines map[growth.Place]int64) {
	index := r.index()
	var sites []*hotSite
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
		i := slices.IndexFunc(sites, func(h *hotSite) bool { return h.site == s && h.sample.Kind == f.Kind })
		if i < 0 {
			i, sites = len(sites), append(sites, &hotSite{site: s, sample: f})
		}
		sites[i].add(Cost{Nanos: f.Nanos, Share: f.Share, Growths: f.Growths, Copied: f.Copied, Largest: f.Largest})
	}
	timed := map[site]int64{}
	for place, nanos := range lines {
		if s, ok := r.locate(index, place); ok {
			timed[site{name: s.name, line: s.line}] += nanos
		}
	}

	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		if f.Category == "cost" {
			f.Cost = r.costOf(f, sites, timed, profile)
		}
		return f.Cost != nil && !isHot(*f.Cost, profile)
	})
	for _, h := range sites {
		if !h.explained && isHot(h.Cost, profile) {
			r.addHotSite(h)
		}
	}
	r.sort()
	r.warnOfMismatch(index, profile, lines)
}

// growsForCaller reports whether a standard function mostly grows what it is given.
func growsForCaller(function string) bool {
	return slices.ContainsFunc([]string{"fmt.", "io.", "os.", "bufio.", "bytes.", "strings.", "strconv.", "unicode/", "encoding/", "container/"},
		func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

func isHot(c Cost, profile *growth.Report) bool {
	const leastShare, leastNanos, leastCopied = 0.001, 100e3, 64 << 10
	return c.Share >= leastShare && c.Nanos >= leastNanos || c.Copied >= max(leastCopied, (profile.Slices.Copied+profile.Maps.Copied)/20)
}

func (r *Result) costOf(f *Finding, sites []*hotSite, timed map[site]int64, profile *growth.Report) *Cost {
	cost := new(Cost)
	for _, h := range sites {
		if h.name == f.File && r.explains(f, h) {
			cost.add(h.Cost)
			h.explained = true
		}
	}
	// Only a CPU profile sees what is not growth, such as zeroing or a Put.
	if f.Rule != "reserve" && f.Rule != "unboundedput" {
		nanos := timed[site{name: f.File, line: f.Line}]
		if f.Rule == "copyloop" {
			nanos += timed[site{name: f.File, line: f.Line + 1}]
		}
		cost.Nanos = max(cost.Nanos, nanos)
		cost.Share = max(cost.Share, float64(nanos)/float64(max(profile.CPUNanos, 1)))
	}
	return cost
}

// explains reports whether a finding is the cause of some growth.
func (r *Result) explains(f *Finding, h *hotSite) bool {
	switch f.Rule {
	case "reserve":
		// A loop may grow other things too.
		name, _, _ := strings.Cut(f.Message, " ")
		return f.Line <= h.line && h.line <= f.EndLine && h.sample.Kind != growth.Stack && r.grownAt(h.site) == name
	case "copyloop", "loopbuffer":
		return f.Line <= h.line && h.line <= f.EndLine && h.sample.Kind == growth.Slice
	case "largelocal":
		return h.sample.Kind == growth.Stack && slices.ContainsFunc(h.sample.Goroutines.LargestFrames(1), func(frame growth.Frame) bool {
			return path.Base(frame.File) == filepath.Base(f.File) && r.functionAt(h.file, int(frame.Line)) == r.functionAt(h.file, f.Line)
		})
	}
	return false
}

func (r *Result) functionAt(file *ast.File, line int) int {
	return slices.IndexFunc(file.Decls, func(decl ast.Decl) bool { return r.fset.Position(decl.End()).Line >= line })
}

// warnOfMismatch goes by the profile's own code, since any program has the standard library.
func (r *Result) warnOfMismatch(index sourceIndex, profile *growth.Report, lines map[growth.Place]int64) {
	standard := slices.ContainsFunc(r.roots, func(pkg *packages.Package) bool { return symbol.IsStandard(pkg.PkgPath + ".") })
	var all, matched float64
	count := func(place growth.Place, nanos int64) {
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
		if count(f.Place, f.Nanos+1); f.Caller != nil && !standard {
			count(*f.Caller, f.Nanos+1)
		}
	}
	if 2*matched <= all {
		r.Warnings = append(r.Warnings, fmt.Sprintf("only %.0f%% of the profile matches this code: is it of another program, or another version?", 100*matched/max(all, 1)))
	}
}
