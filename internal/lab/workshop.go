package lab

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/process"
)

//go:embed specimen
var specimenSource embed.FS

const (
	goMod = "module lab\n\ngo 1.26\n\nrequire github.com/valyala/bytebufferpool v1.0.0\n"
	goSum = `github.com/valyala/bytebufferpool v1.0.0 h1:GqA5TC/0021Y/b9FG4Oi9Mr3q7XYx6KllzawFIhcdPw=
github.com/valyala/bytebufferpool v1.0.0/go.mod h1:6bBcMArwyJ5K/AmCkWv1jt77kVWyCJ6HpOuEn7z0Csc=
`
)

// A workshop is a module in which the specimen is built, once for each build.
type workshop struct {
	Options
	ctx       context.Context
	stockGo   string // the go command, which presize may stand in for on the PATH
	toolchain string
	env       []string
	built     map[build]string
}

// A build is a way to build the specimen, and is also its build tag.
type build string

const (
	stock     build = "stock"
	sized     build = "sized"
	withPeers build = "peers" // stock, with the libraries that must be downloaded
)

// builtIn names the optional features that the experiments use, and turns none on. All share the one
// binary, since each variant of the patch compiles the standard library again.
const builtIn = "pack=0,record=0,trace=0"

func newWorkshop(ctx context.Context, options Options) (*workshop, error) {
	stockGo, err := gocmd.Find()
	if err != nil {
		return nil, err
	}
	w := &workshop{
		Options: options,
		ctx:     ctx,
		stockGo: stockGo,
		env:     []string{"GOWORK=off", "PRESIZE="},
		built:   map[build]string{},
	}
	source, _ := fs.Sub(specimenSource, "specimen")
	if err := os.CopyFS(w.Dir, source); err != nil {
		return nil, err
	}
	for name, text := range map[string]string{"go.mod": goMod, "go.sum": goSum} {
		if err := os.WriteFile(filepath.Join(w.Dir, name), []byte(text), 0o666); err != nil {
			return nil, err
		}
	}

	// The user's toolchain is the one for the current folder, whose module may choose it.
	theirs, _, err := process.Output(ctx, "", nil, stockGo, "env", "GOVERSION", "GOHOSTOS", "GOHOSTARCH")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(theirs, "\r", ""), "\n")
	if len(lines) < 3 {
		return nil, fmt.Errorf("go env gave %q", theirs)
	}
	version, goos, goarch := lines[0], lines[1], lines[2]
	w.toolchain = version + " " + goos + "/" + goarch
	w.env = append(w.env, "GOOS="+goos, "GOARCH="+goarch)
	ours, _, _ := process.Output(ctx, w.Dir, w.env, stockGo, "env", "GOVERSION")
	if strings.TrimSpace(ours) != version {
		w.env = append(w.env, "GOTOOLCHAIN="+version)
	}
	return w, nil
}

// goBuild overrides any GOFLAGS that would make stock other than stock, or that
// are for the user's own module.
func (w *workshop) goBuild(tool []string, gcflags string, args ...string) (stderr string, err error) {
	fixed := []string{
		"build", "-toolexec=", "-gcflags=all=", "-mod=readonly", "-buildvcs=false", "-gcflags=" + gcflags,
	}
	_, stderr, err = process.Output(w.ctx, w.Dir, w.env, slices.Concat(tool, fixed, args)...)
	return stderr, err
}

func (w *workshop) binary(b build) (string, error) {
	if path, ok := w.built[b]; ok {
		return path, nil
	}
	path, tool := filepath.Join(w.Dir, string(b)+".exe"), []string{w.stockGo}
	if b == sized {
		tool = []string{w.Presize, "-set", builtIn}
	}
	if _, err := w.goBuild(tool, w.GCFlags, "-tags="+string(b), "-o", path); err != nil {
		return "", err
	}
	w.built[b] = path
	return path, nil
}

// run runs one of the specimen's jobs, decodes its result, and returns its standard
// error. It runs on one P, so that no timing includes waking another.
func (w *workshop) run(b build, settings, job string, result any) (stderr string, err error) {
	binary, err := w.binary(b)
	if err != nil {
		return "", err
	}
	stdout, stderr, err := process.Output(w.ctx, w.Dir, []string{"PRESIZE=" + settings, "GOMAXPROCS=1"}, binary, job)
	if err == nil && result != nil {
		err = json.Unmarshal([]byte(stdout), result)
	}
	return stderr, err
}
