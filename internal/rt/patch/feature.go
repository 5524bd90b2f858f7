package patch

import (
	"bytes"
	"go/build"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// AddedPrefix starts the name of every file that is added to a package.
const AddedPrefix = "presize_"

// A Feature is changes that belong together, to any number of packages.
type Feature struct {
	Name    string
	Targets []Target
}

// A Target is what a feature does to one package.
type Target struct {
	ImportPath string
	Patch      Patch
	Added      []Folder
	RaceOnly   bool // a build without the race detector is left alone

	// Harsh and Amendments are applied only in the harsh mode, which tests build. Harsh edits Go's own
	// files, and Amendments edits those that features add, by their prefixed names.
	Harsh, Amendments Patch

	// OnlyWith names a function that only some releases or experiments have. If it is set, a
	// package that lacks it is left alone.
	OnlyWith string
}

// For returns the feature without its targets that don't apply to a build of some files.
func (f Feature) For(files []File, race bool) Feature {
	f.Targets = slices.DeleteFunc(slices.Clone(f.Targets), func(target Target) bool {
		declares := func(file File) bool { return bytes.Contains(file.Source, []byte("\nfunc "+target.OnlyWith+"(")) }
		return target.RaceOnly && !race || target.OnlyWith != "" && !slices.ContainsFunc(files, declares)
	})
	return f
}

// Without returns the feature without the files of some name in its folders.
func (f Feature) Without(file string) Feature {
	f.Targets = slices.Clone(f.Targets)
	for i := range f.Targets {
		added := slices.Clone(f.Targets[i].Added)
		for j := range added {
			added[j].leftOut = append(slices.Clip(added[j].leftOut), file)
		}
		f.Targets[i].Added = added
	}
	return f
}

// WithoutHarshMode returns the feature as users get it.
func (f Feature) WithoutHarshMode() Feature {
	f = f.Without("harsh.go")
	for i := range f.Targets {
		f.Targets[i].Harsh, f.Targets[i].Amendments = Patch{}, Patch{}
	}
	return f
}

// A Folder is an ordinary Go package that is to become part of a target.
type Folder struct {
	Name   string // of the package
	Prefix string // for its top-level names
	Source fs.FS
	Dir    string // within Source

	// In is the import path of another target that has been given this package, under a prefix
	// that exports its names. If it is set, this target uses that copy, and needs no Source.
	In string

	leftOut []string // the names of files that are not to be added
}

// Package reads the files that belong in a build for goos. It applies their build
// constraints, which the compiler itself ignores.
func (f Folder) Package(feature, goos string) (Package, error) {
	pkg := Package{Name: f.Name, Prefix: f.Prefix, In: f.In}
	if f.In != "" {
		return pkg, nil
	}
	context := build.Context{
		GOOS:     goos,
		JoinPath: path.Join,
		OpenFile: func(name string) (io.ReadCloser, error) { return f.Source.Open(name) },
	}
	entries, err := fs.ReadDir(f.Source, f.Dir)
	if err != nil {
		return pkg, err
	}
	prefix := AddedPrefix + feature + "_"
	if f.Name != feature {
		prefix += f.Name + "_"
	}
	for _, entry := range entries {
		if entry.IsDir() || staysBehind(entry.Name()) || slices.Contains(f.leftOut, entry.Name()) {
			continue
		}
		wanted, err := context.MatchFile(f.Dir, entry.Name())
		if err != nil {
			return pkg, err
		}
		if !wanted {
			continue
		}
		source, err := fs.ReadFile(f.Source, path.Join(f.Dir, entry.Name()))
		if err != nil {
			return pkg, err
		}
		pkg.Files = append(pkg.Files, File{Name: prefix + entry.Name(), Source: source})
	}
	return pkg, nil
}

// staysBehind reports whether a file is one of those that only presize itself needs.
func staysBehind(name string) bool {
	return name == "edits.go" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_stub.go")
}
