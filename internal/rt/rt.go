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
// A feature imports core, and observe to tell it of events. Beyond that, there are only these calls:
//
//	survey   to packing, buffers and dangling
//	packing  to stacks and dangling
//	trim     to containers and dangling
//
// Those that act on the same stacks also rely on each other's hooks and on their order.
// docs/safety.md states those invariants, and why each feature is safe.
package rt

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/presize-dev/presize/internal/patch"
	"github.com/presize-dev/presize/internal/rt/alloc"
	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/checks"
	"github.com/presize-dev/presize/internal/rt/containers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/heap"
	"github.com/presize-dev/presize/internal/rt/observe"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/stacks"
	"github.com/presize-dev/presize/internal/rt/survey"
	"github.com/presize-dev/presize/internal/rt/trim"
)

// Features returns the whole patch, for a system. Where several have a hook at one
// place in Go's source, the hooks run in this order.
func Features(goos string) []patch.Feature {
	return []patch.Feature{
		core.Feature(goos),
		dangling.Feature(),
		stacks.Feature(),
		packing.Feature(),
		buffers.Feature(goos),
		survey.Feature(),
		containers.Feature(),
		trim.Feature(),
		heap.Feature(),
		alloc.Feature(),
		checks.Feature(),
		observe.Feature(goos),
	}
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
		"github.com/presize-dev/presize/internal/rt/sys": "internal/runtime/sys",

		"strconv":     "internal/strconv",
		"strings":     "internal/stringslite",
		"sync/atomic": "internal/runtime/atomic",
		"syscall":     "internal/runtime/syscall/linux",
	},
	"net/http/pprof": {"github.com/google/pprof/profile": "internal/profile"},
}

// Packages returns the import paths of the packages that are patched.
func Packages() (importPaths []string) {
	for _, feature := range Features("linux") {
		for _, target := range feature.Targets {
			importPaths = append(importPaths, target.ImportPath)
		}
	}
	slices.Sort(importPaths)
	return slices.Compact(importPaths)
}

// Patches reports whether a package is one that Apply must be given.
func Patches(importPath string) bool { return slices.Contains(Packages(), importPath) }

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
	return Result{Changed: changed, Added: added}, err
}

func isValgrinds(file patch.File) bool {
	name := filepath.Base(file.Name)
	return name == "valgrind.go" || name == "valgrind.cover.go"
}

// Hash identifies the patch. It changes when what Apply does to a package does.
func Hash() (string, error) {
	hash := sha256.New()
	// Between them, these systems have every edit and every file.
	for _, goos := range []string{"linux", "darwin", "windows"} {
		features := Features(goos)
		for _, importPath := range Packages() {
			fmt.Fprintf(hash, "%s %q %q\n", importPath, patchesFor(features, importPath), standIns[importPath])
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

func patchesFor(features []patch.Feature, importPath string) (patches []patch.Patch) {
	for _, feature := range features {
		for _, target := range feature.Targets {
			if target.ImportPath == importPath {
				patches = append(patches, target.Patch)
			}
		}
	}
	return patches
}

func addedPackages(features []patch.Feature, importPath, goos string) (packages []patch.Package, err error) {
	for _, feature := range features {
		for _, target := range feature.Targets {
			if target.ImportPath != importPath {
				continue
			}
			for _, folder := range target.Added {
				pkg, err := folder.Package(feature.Name, goos)
				if err != nil {
					return nil, err
				}
				packages = append(packages, pkg)
			}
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
	all, err := addedPackages(Features(goos), importPath, goos)
	if err != nil {
		return nil, err
	}
	for _, pkg := range all {
		wanted = append(wanted, patch.Package{Name: pkg.Name, Prefix: pkg.Prefix, In: pkg.In})
	}
	bundle := patch.Bundle{Into: path.Base(importPath), Packages: wanted, Imports: standIns[importPath]}
	return bundle.Files()
}
