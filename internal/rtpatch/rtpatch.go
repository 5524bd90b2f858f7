// Package rtpatch is presize's patch to the Go runtime: which hook goes where,
// the files that are added, and the toolchains and targets that it fits.
package rtpatch

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/presize-dev/presize/internal/patch"
)

// StampSymbol is the string variable through which the linker hands a patched
// runtime its stamp. Only a patched runtime has it.
const StampSymbol = "runtime.presizeStamp"

// AddedPrefix starts the name of every file that is added to the runtime.
const AddedPrefix = "presize_"

//go:embed hooks/*.go settings/*.go sizing/*.go
var sources embed.FS

// Apply patches the files of package runtime for a target system. It returns
// the new source of those that change, by index, and the files to add.
func Apply(files []patch.File, goos string) (changed map[int][]byte, added []patch.File, err error) {
	if changed, err = runtimePatch(goos).Apply(files); err != nil {
		return nil, nil, err
	}
	added, err = addedFiles()
	return changed, added, err
}

// Hash identifies the patch. It changes when what Apply does to a runtime does.
func Hash() (string, error) {
	added, err := addedFiles()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	for _, goos := range []string{"linux", "windows"} {
		fmt.Fprintf(h, "%q\n", *runtimePatch(goos))
	}
	fmt.Fprintf(h, "%q\n", added)
	return fmt.Sprintf("%x", h.Sum(nil)[:8]), nil
}

func addedFiles() ([]patch.File, error) {
	const root = "github.com/presize-dev/presize/internal/rtpatch/"
	bundle := patch.Bundle{
		Into: "runtime",
		Packages: []patch.Package{
			{Path: root + "hooks", Prefix: "presize"},
			{Path: root + "settings", Prefix: "presizeSettings"},
			{Path: root + "sizing", Prefix: "presizeSizing"},
		},
		Imports: map[string]string{"sync/atomic": "internal/runtime/atomic"},
	}
	for i := range bundle.Packages {
		pkg := &bundle.Packages[i]
		dir := path.Base(pkg.Path)
		entries, err := fs.ReadDir(sources, dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_stub.go") {
				continue
			}
			source, err := sources.ReadFile(path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			pkg.Files = append(pkg.Files, patch.File{Name: AddedPrefix + dir + "_" + name, Source: source})
		}
	}
	return bundle.Files()
}
