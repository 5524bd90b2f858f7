// Package rt is presize's patch to Go's runtime and the few packages beside it. It
// lists the features, and the toolchains and targets that they fit.
//
// Each feature is a folder below this one, and an ordinary Go package that vet and
// the linter can check:
//
//	doc.go           how it works, and the words that it uses
//	edits.go         which of its hooks is called from where in Go's source
//	runtime_stub.go  all that it uses of package runtime
//	other files      the hooks and their policy
//
// The hooks and the policy are compiled as part of package runtime. Each top-level
// name gets a prefix there, so stacks.Start is presizeStacksStart, and core.Init
// is presizeInit. A subfolder is added in the same way to another package.
//
// The compiler allows go:systemstack and go:nowritebarrierrec only in the runtime, so here they are
// written runtime:systemstack and runtime:nowritebarrierrec.
//
// A feature may also have a harsh.go, which only a build for presize's own tests gets. One of the default
// patch may have an extras.go, with what only the optional features use of it.
//
// The default patch is core, stacks, alloc and metrics, and docs/safety.md says why it is safe. The
// other features are built in when a setting asks for them, and the default ones know nothing of those.
//
// Any feature may import core and metrics, and an optional one may import waiters and background, and
// tell observe of events. Beyond that, there are only these calls:
//
//	survey   to packing, buffers, dangling and stacks
//	packing  to stacks and dangling
//	trim     to dangling and stacks
package rt

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/presize-dev/presize/internal/rt/alloc"
	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/checks"
	"github.com/presize-dev/presize/internal/rt/containers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/core/settings"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/heap"
	"github.com/presize-dev/presize/internal/rt/marking"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/observe"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/patch"
	"github.com/presize-dev/presize/internal/rt/stacks"
	"github.com/presize-dev/presize/internal/rt/survey"
	"github.com/presize-dev/presize/internal/rt/trim"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// A Variant is one form of the patch. Each has objects of its own in go's build cache.
type Variant struct {
	Parts settings.Parts // beyond the default
	Harsh bool           // it has the harsh mode, which is for presize's own tests
}

// Fullest is the variant with all that a user can ask for.
var Fullest = Variant{Parts: settings.Extras | settings.Checks | settings.Network}

// VariantFor returns the variant that a -set asks for.
func VariantFor(set string) Variant {
	return Variant{Parts: settings.NamedIn(set), Harsh: os.Getenv("PRESIZE_HARSH") == "1"}
}

// Features returns those of the variant, for a system. Where several have a hook at one
// place in Go's source, the hooks run in this order.
func (v Variant) Features(goos string) (features []patch.Feature) {
	add := func(needs settings.Parts, some ...patch.Feature) {
		for _, feature := range some {
			if !v.Harsh {
				feature = feature.WithoutHarshMode()
			}
			if v.Parts == 0 {
				feature = feature.Without("extras.go")
			}
			if needs&^v.Parts == 0 {
				features = append(features, feature)
			}
		}
	}
	const always = 0
	add(always, core.Feature(goos, v.Parts), stacks.Feature(), alloc.Feature())
	add(settings.Extras,
		waiters.Feature(), background.Feature(), dangling.Feature(), packing.Feature(),
		buffers.Feature(goos, v.Parts&settings.Network != 0), survey.Feature(),
		containers.Feature(), trim.Feature(), heap.Feature(), marking.Feature(),
	)
	add(settings.Checks, checks.Feature())
	add(settings.Extras, observe.Feature(goos))
	add(always, metrics.Feature())
	return features
}

const (
	// StampSymbol is the string variable through which the linker hands a patched
	// runtime its stamp. Only a patched runtime has it.
	StampSymbol = "runtime.presizeStamp"

	// RulesSymbol is the string variable through which the linker hands the pprof
	// route the rules of package blame.
	RulesSymbol = "net/http/pprof.presizeRules"

	// WayOut ends an error about source that the patch doesn't fit.
	WayOut = "use an official Go release, update presize, or use a plain go build"
)

// standIns has, for a patched package, what its added files import and what it has in their place.
// go tells the compiler only of a package's own imports, so each must be one of those on every
// supported release.
var standIns = map[string]map[string]string{
	"runtime": {
		"github.com/presize-dev/presize/internal/rt/gc":  "internal/runtime/gc",
		"github.com/presize-dev/presize/internal/rt/sys": "internal/runtime/sys",

		"strconv":     "internal/strconv",
		"strings":     "internal/stringslite",
		"sync/atomic": "internal/runtime/atomic",
		"syscall":     "internal/runtime/syscall/linux",
	},
	"net/http/pprof": {"github.com/google/pprof/profile": "internal/profile"},
}

// Packages returns the import paths of the packages that the variant patches.
func (v Variant) Packages() (importPaths []string) {
	for _, feature := range v.Features("linux") {
		for _, target := range feature.Targets {
			importPaths = append(importPaths, target.ImportPath)
		}
	}
	slices.Sort(importPaths)
	return slices.Compact(importPaths)
}

// A Result is what the patch does to one package.
type Result struct {
	Changed map[int][]byte // the new source of files, by their index
	Added   []patch.File
}

// Apply patches the files of a package with some of the features for goos. race says that the
// build has the race detector.
func Apply(features []patch.Feature, importPath string, files []patch.File, goos string, race bool) (Result, error) {
	if importPath == "runtime" && slices.ContainsFunc(files, isValgrinds) {
		return Result{}, errors.New("can't patch the runtime with -tags=valgrind, which tracks stacks itself: " +
			"leave it out, or use a plain go build")
	}
	var fitting []patch.Feature
	for _, feature := range features {
		fitting = append(fitting, feature.For(files, race))
	}
	changed, err := patch.Apply(files, patchesFor(fitting, importPath)...)
	if err != nil {
		return Result{}, fmt.Errorf("can't patch package %s: %w: %s", importPath, err, WayOut)
	}
	added, err := addedFiles(fitting, importPath, goos)
	if err != nil {
		return Result{}, err
	}
	amended, err := patch.Apply(added, amendmentsFor(fitting, importPath)...)
	for i, source := range amended {
		added[i].Source = source
	}
	return Result{Changed: changed, Added: added}, err
}

func isValgrinds(file patch.File) bool {
	name := filepath.Base(file.Name)
	return name == "valgrind.go" || name == "valgrind.cover.go"
}

// Hash identifies the variant. It changes when what Apply does to a package does.
func (v Variant) Hash() (string, error) {
	hash := sha256.New()
	// Between them, these systems have every edit and every file.
	for _, goos := range []string{"linux", "darwin", "windows"} {
		features := v.Features(goos)
		for _, importPath := range v.Packages() {
			fmt.Fprintf(hash, "%s %q %q %q\n", importPath,
				patchesFor(features, importPath), amendmentsFor(features, importPath), standIns[importPath])
			packages, err := addedPackages(features, importPath, goos)
			if err != nil {
				return "", err
			}
			for _, pkg := range packages {
				for _, file := range pkg.Files {
					fmt.Fprintf(hash, "%s %s %d\n%s", pkg.Prefix, file.Name, len(file.Source), file.Source)
				}
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}

func targetsFor(features []patch.Feature, importPath string) iter.Seq2[string, patch.Target] {
	return func(yield func(feature string, target patch.Target) bool) {
		for _, feature := range features {
			for _, target := range feature.Targets {
				if target.ImportPath == importPath && !yield(feature.Name, target) {
					return
				}
			}
		}
	}
}

func patchesFor(features []patch.Feature, importPath string) (patches []patch.Patch) {
	for _, target := range targetsFor(features, importPath) {
		patches = append(patches, target.Patch, target.Harsh)
	}
	return patches
}

func amendmentsFor(features []patch.Feature, importPath string) (patches []patch.Patch) {
	for _, target := range targetsFor(features, importPath) {
		patches = append(patches, target.Amendments)
	}
	return patches
}

func addedPackages(features []patch.Feature, importPath, goos string) (packages []patch.Package, err error) {
	for feature, target := range targetsFor(features, importPath) {
		for _, folder := range target.Added {
			pkg, err := folder.Package(feature, goos)
			if err != nil {
				return nil, err
			}
			packages = append(packages, pkg)
		}
	}
	return packages, nil
}

func addedFiles(features []patch.Feature, importPath, goos string) ([]patch.File, error) {
	wanted, err := addedPackages(features, importPath, goos)
	if err != nil {
		return nil, err
	}
	// A feature may import one that is not wanted, and still needs its prefix.
	all, err := addedPackages(Fullest.Features(goos), importPath, goos)
	if err != nil {
		return nil, err
	}
	for _, pkg := range all {
		wanted = append(wanted, patch.Package{Name: pkg.Name, Prefix: pkg.Prefix, In: pkg.In})
	}
	bundle := patch.Bundle{Into: path.Base(importPath), Packages: wanted, Imports: standIns[importPath]}
	return bundle.Files()
}
