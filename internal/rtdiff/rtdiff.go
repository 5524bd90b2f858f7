// Package rtdiff shows the patch as a unified diff against the user's own toolchain.
package rtdiff

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/presize-dev/presize/internal/gocmd"
	"github.com/presize-dev/presize/internal/patch"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rt"
)

// Diff returns what the named features of a variant do to the source that go would compile here.
// Its paths are those of a GOROOT, behind a/ and b/.
//
// It fails where a build would, even if the cause is in a feature that was not named.
func Diff(ctx context.Context, variant rt.Variant, names []string) ([]byte, error) {
	var env struct {
		rt.Toolchain
		GOFLAGS string
	}
	out, err := runGo(ctx, "env", "-json", "GOVERSION", "GOOS", "GOARCH", "GOEXPERIMENT", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(out), &env); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	if err := env.Check(); err != nil {
		return nil, err
	}
	sources, err := readPackages(ctx, variant.Packages(), env.GOFLAGS)
	if err != nil {
		return nil, err
	}

	all := variant.Features(env.GOOS)
	notNamed := func(f patch.Feature) bool { return !slices.Contains(names, f.Name) }
	wanted := slices.DeleteFunc(slices.Clone(all), notNamed)
	isTheDetectors := func(file patch.File) bool { return filepath.Base(file.Name) == "race.go" }
	race := slices.ContainsFunc(sources["runtime"], isTheDetectors)
	var text []byte
	for _, importPath := range variant.Packages() {
		files := sources[importPath]
		result, err := rt.Apply(all, importPath, files, env.GOOS, race)
		if err == nil && len(wanted) < len(all) {
			result, err = rt.Apply(wanted, importPath, files, env.GOOS, race)
		}
		if err != nil {
			return nil, err
		}
		text = append(text, unified(importPath, files, result)...)
	}
	return text, nil
}

func unified(importPath string, files []patch.File, result rt.Result) (text []byte) {
	inGOROOT := func(file patch.File) string { return path.Join("src", importPath, filepath.Base(file.Name)) }
	for i, file := range files {
		if changed, ok := result.Changed[i]; ok {
			text = append(text, diff.Diff("a/"+inGOROOT(file), file.Source, "b/"+inGOROOT(file), changed)...)
		}
	}
	for _, file := range result.Added {
		text = append(text, diff.Diff("/dev/null", nil, "b/"+inGOROOT(file), file.Source)...)
	}
	return text
}

// readPackages returns the Go files of some packages, by import path.
func readPackages(ctx context.Context, importPaths []string, goflags string) (map[string][]patch.File, error) {
	overlay, err := readOverlay(goflags)
	if err != nil {
		return nil, err
	}
	out, err := runGo(ctx, append([]string{"list", "-find", "-json=ImportPath,Dir,GoFiles"}, importPaths...)...)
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

func runGo(ctx context.Context, args ...string) (string, error) {
	tool, err := gocmd.Find()
	if err != nil {
		return "", err
	}
	out, _, err := process.Output(ctx, "", nil, append([]string{tool}, args...)...)
	return out, err
}
