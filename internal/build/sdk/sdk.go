package sdk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/rt"
)

// An SDK is a patched copy of a toolchain.
type SDK struct {
	Release string   // of Go
	Systems []string // that it can build for
}

// Write writes a copy of the toolchain that go would use here into a folder, with a variant of the patch applied.
func Write(ctx context.Context, dir string, variant rt.Variant, s stamp.Stamp) (SDK, error) {
	t, err := findToolchain(ctx, nil)
	if err != nil {
		return SDK{}, err
	}
	target, err := claim(dir, t.GOROOT)
	if err != nil {
		return SDK{}, err
	}
	files, systems, err := filesForAllSystems(ctx, t, variant, s)
	if err != nil {
		return SDK{}, err
	}
	files[markerName] = []byte(s.String())
	files["src/runtime/presize_systems.go"] = refusalBeyond(systems)
	files["src/internal/abi/presize_identity.go"] = identityOf(files)
	files["go.env"], err = withLocalToolchain(filepath.Join(t.GOROOT, "go.env"))
	if err != nil {
		return SDK{}, err
	}
	return SDK{t.GOVERSION, systems}, target.fill(ctx, func(root string) error {
		if err := copyTree(ctx, root, t.GOROOT); err != nil {
			return err
		}
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(root, name), content, 0o666); err != nil {
				return err
			}
		}
		return addLauncher(root, t.GOVERSION)
	})
}

// filesForAllSystems returns the patched files by path. The source of a GOROOT serves every system, so one is
// left out if it needs another patch to a file than the systems before it.
func filesForAllSystems(
	ctx context.Context, t toolchain, variant rt.Variant, s stamp.Stamp,
) (files map[string][]byte, systems []string, err error) {
	files = map[string][]byte{}
	for _, goos := range []string{t.GOOS, runtime.GOOS, "linux", "darwin", "windows", "freebsd"} {
		if slices.Contains(systems, goos) {
			continue
		}
		// An overlay or a flag such as -race belongs to one build, and not to the toolchain.
		env := []string{"GOFLAGS=-buildvcs=false", "GOOS=" + goos, "GOARCH=amd64"}
		if goos == t.GOOS {
			env = env[:1]
		}
		changes, err := changesOf(ctx, env, variant, nil, s)
		if err != nil {
			return nil, nil, err
		}
		conflicts := func(c change) bool { return files[c.path] != nil && !bytes.Equal(files[c.path], c.new) }
		if slices.ContainsFunc(changes, conflicts) {
			continue
		}
		for _, c := range changes {
			files[c.path] = c.new
		}
		systems = append(systems, goos)
	}
	return files, systems, nil
}

// refusalBeyond returns a file that stops a build for any other system, with an error that says why.
func refusalBeyond(systems []string) []byte {
	const format = `//go:build !(%s)

package runtime

var _ int = "this Go was patched by presize sdk only for %s: use presize build, or a stock Go"
`
	return fmt.Appendf(nil, format, strings.Join(systems, " || "), strings.Join(systems, ", "))
}

// identityOf returns a file that makes the build cache keep package abi apart for each patch. garble compiles
// a number into that package which it derives from the runtime, and a binary with another runtime's dies at start.
func identityOf(files map[string][]byte) []byte {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%s %d\n%s", name, len(files[name]), files[name])
	}
	return fmt.Appendf(nil, "package abi\n\n// The runtime of this Go has presize's patch %x.\n", hash.Sum(nil))
}

var toolchainLine = regexp.MustCompile(`(?m)^GOTOOLCHAIN=.*\n?`)

// withLocalToolchain returns go's defaults, changed so that no go.mod makes it switch to a stock toolchain.
func withLocalToolchain(path string) ([]byte, error) {
	defaults, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	const ours = "\n# Any other toolchain would not be patched by presize.\nGOTOOLCHAIN=local\n"
	return append(toolchainLine.ReplaceAll(defaults, nil), ours...), nil
}

// copyTree follows links, which a distribution's GOROOT has to other places, so that the copy can be moved.
// It makes all writable, as a downloaded toolchain is not.
func copyTree(ctx context.Context, to, from string) error {
	info, err := os.Stat(from)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, fs.ErrNotExist):
		return nil // a link to a part of Go that is not installed
	case err != nil:
		return err
	case !info.IsDir():
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, content, 0o666|info.Mode()&0o111)
	}
	entries, err := os.ReadDir(from)
	if err := errors.Join(err, os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyTree(ctx, filepath.Join(to, entry.Name()), filepath.Join(from, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
