// Package sdk applies the patch to the source of the user's own toolchain, outside a build. The
// result can be shown as a unified diff, or written into a copy of that toolchain.
package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/patch"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

// A toolchain is the one that go would use here, as go env has it.
type toolchain struct {
	rt.Toolchain
	GOROOT, GOFLAGS string
}

// findToolchain refuses one that the patch doesn't fit. env is added to go's environment.
func findToolchain(ctx context.Context, env []string) (t toolchain, err error) {
	out, err := runGo(ctx, env, "env", "-json", "GOVERSION", "GOOS", "GOARCH", "GOEXPERIMENT", "GOROOT", "GOFLAGS")
	if err != nil {
		return t, err
	}
	if err := json.Unmarshal([]byte(out), &t); err != nil {
		return t, fmt.Errorf("reading go env: %w", err)
	}
	return t, t.Check()
}

// A change is what the patch does to one file, by its path in a GOROOT.
type change struct {
	path     string
	old, new []byte // old is nil for a file that is added
}

// Diff returns what the named features of a variant do to the source that go would compile here.
// Its paths are those of a GOROOT, behind a/ and b/.
//
// It fails where a build would, even if the cause is in a feature that was not named.
func Diff(ctx context.Context, variant rt.Variant, names []string, s stamp.Stamp) (text []byte, err error) {
	changes, err := changesOf(ctx, nil, variant, names, s)
	for _, c := range changes {
		from := "a/" + c.path
		if c.old == nil {
			from = "/dev/null"
		}
		text = append(text, diff.Diff(from, c.old, "b/"+c.path, c.new)...)
	}
	return text, err
}

// changesOf takes no names for all features.
func changesOf(ctx context.Context, env []string, variant rt.Variant, names []string, s stamp.Stamp) ([]change, error) {
	t, err := findToolchain(ctx, env)
	if err != nil {
		return nil, err
	}
	sources, err := readPackages(ctx, env, variant.Packages(), t.GOFLAGS)
	if err != nil {
		return nil, err
	}
	isAdded := func(file patch.File) bool { return strings.HasPrefix(filepath.Base(file.Name), patch.AddedPrefix) }
	if slices.ContainsFunc(sources["runtime"], isAdded) {
		return nil, errors.New("the Go in " + t.GOROOT + " is patched already: put a stock one first on the PATH")
	}

	all := variant.Features(t.GOOS)
	notNamed := func(f patch.Feature) bool { return names != nil && !slices.Contains(names, f.Name) }
	wanted := slices.DeleteFunc(slices.Clone(all), notNamed)
	isTheDetectors := func(file patch.File) bool { return filepath.Base(file.Name) == "race.go" }
	race := slices.ContainsFunc(sources["runtime"], isTheDetectors)
	var changes []change
	for _, importPath := range variant.Packages() {
		files := sources[importPath]
		result, err := rt.Apply(all, importPath, files, t.GOOS, race)
		if err == nil && len(wanted) < len(all) {
			result, err = rt.Apply(wanted, importPath, files, t.GOOS, race)
		}
		if err != nil {
			return nil, err
		}
		inGOROOT := func(file patch.File) string { return path.Join("src", importPath, filepath.Base(file.Name)) }
		for i, file := range files {
			if changed, ok := result.Changed[i]; ok {
				changes = append(changes, change{inGOROOT(file), file.Source, changed})
			}
		}
		for _, file := range result.Added {
			source := withValue(file.Source, rt.StampSymbol, s.String())
			source = withValue(source, rt.RulesSymbol, blame.Rules.String())
			changes = append(changes, change{inGOROOT(file), nil, source})
		}
	}
	return changes, nil
}

// withValue writes into the source what a build through the hook has the linker give a variable.
func withValue(source []byte, symbol, value string) []byte {
	declaration := "\nvar " + strings.TrimPrefix(path.Ext(symbol), ".")
	return bytes.Replace(source, []byte(declaration+" string"), []byte(declaration+" = "+strconv.Quote(value)), 1)
}

// readPackages returns the Go files of some packages, by import path.
func readPackages(ctx context.Context, env, importPaths []string, goflags string) (map[string][]patch.File, error) {
	overlay, err := readOverlay(goflags)
	if err != nil {
		return nil, err
	}
	out, err := runGo(ctx, env, append([]string{"list", "-find", "-json=ImportPath,Dir,GoFiles"}, importPaths...)...)
	if err != nil {
		return nil, err
	}
	sources := map[string][]patch.File{}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var pkg struct {
			ImportPath, Dir string
			GoFiles         []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		for _, name := range pkg.GoFiles {
			file := patch.File{Name: filepath.Join(pkg.Dir, name)}
			actual, replaced := overlay[file.Name]
			if !replaced {
				actual = file.Name
			}
			file.Source, err = os.ReadFile(actual)
			if err != nil {
				return nil, err
			}
			sources[pkg.ImportPath] = append(sources[pkg.ImportPath], file)
		}
	}
	return sources, nil
}

// readOverlay returns the files that an -overlay in GOFLAGS puts in the place of others.
func readOverlay(goflags string) (map[string]string, error) {
	name, err := gocmd.DefaultValue(goflags, "overlay")
	if name == "" || err != nil {
		return nil, err
	}
	var overlay struct{ Replace map[string]string }
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the overlay: %w", err)
	}
	return overlay.Replace, nil
}

func runGo(ctx context.Context, env []string, args ...string) (string, error) {
	tool, err := gocmd.Find()
	if err != nil {
		return "", err
	}
	out, _, err := process.Output(ctx, "", env, append([]string{tool}, args...)...)
	return out, err
}
