package toolexec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/patch"
)

// patchedFolder is made beside the object, for the files that the compiler gets in place of Go's.
const patchedFolder = "presize"

// target returns the system being built for, which go puts in the environment.
func target() (goos, goarch string) {
	return cmp.Or(os.Getenv("GOOS"), runtime.GOOS), cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH)
}

func compilePatched(c call, variant rt.Variant) error {
	importPath := flagValue(c.args, "p")
	// go ends the flags with -pack, and then -asmhdr if there is assembly. The
	// files can't be told by their names, which an overlay chooses.
	asmhdr, _ := flagIndex(c.args, "asmhdr")
	first := max(asmhdr, slices.Index(c.args, "-pack")) + 1
	if first == 0 {
		return fmt.Errorf("can't find the files of %s among the compiler's arguments: %s", importPath, rt.WayOut)
	}
	flags, paths := slices.Clone(c.args[:first]), slices.Clone(c.args[first:])

	files := make([]patch.File, len(paths))
	for i, path := range paths {
		if strings.HasPrefix(filepath.Base(path), patch.AddedPrefix) {
			if filepath.Base(filepath.Dir(path)) != patchedFolder {
				return errors.New("this Go is patched already, as by presize sdk: " +
					"use its plain go build, or put a stock Go first on the PATH")
			}
			// A presize further out in the chain has been here.
			return c.run(os.Stdout)
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		files[i] = patch.File{Name: path, Source: source}
	}
	goos, _ := target()
	patched, err := rt.Apply(variant.Features(goos), importPath, files, goos, slices.Contains(flags, "-race"))
	if err != nil {
		return err
	}

	// go removes the object's folder, or keeps it for a look under -work.
	dir, err := filepath.Abs(filepath.Join(filepath.Dir(flagValue(flags, "o")), patchedFolder))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for i, source := range patched.Changed {
		original, err := filepath.Abs(paths[i])
		if err != nil {
			return err
		}
		// Other tools know a file by its name. An overlay can give two the same, so each has a folder.
		paths[i] = filepath.Join(dir, strconv.Itoa(i), filepath.Base(original))
		if err := os.MkdirAll(filepath.Dir(paths[i]), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(paths[i], withName(original, source), 0o666); err != nil {
			return err
		}
	}
	for _, file := range patched.Added {
		paths = append(paths, filepath.Join(dir, file.Name))
		if err := os.WriteFile(paths[len(paths)-1], file.Source, 0o666); err != nil {
			return err
		}
	}

	c.args = slices.Concat(withTrimRule(flags, dir+"=>"+importPath), paths)
	err = c.run(os.Stdout)
	if _, failed := errors.AsType[*process.ExitError](err); failed {
		return fmt.Errorf("package %s did not compile. If the errors above are in presize's code, "+
			"this runtime has changed: %s", importPath, rt.WayOut)
	}
	return err
}

// withName makes the compiler take source for the file at path.
func withName(path string, source []byte) []byte {
	return append([]byte("//line "+path+":1:1\n"), bytes.TrimPrefix(source, []byte("\ufeff"))...)
}

// withTrimRule keeps a temporary folder out of the object. The compiler obeys
// the first rule that matches, of its last -trimpath.
func withTrimRule(flags []string, rule string) []string {
	i, prefix := flagIndex(flags, "trimpath")
	if i < 0 {
		return append(flags, "-trimpath", rule)
	}
	flags[i] = prefix + rule + ";" + flags[i][len(prefix):]
	return flags
}
