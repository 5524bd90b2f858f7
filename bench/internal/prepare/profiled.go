package prepare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/profile/model"
)

// A Profiler is a file to add to a main package, so that any program gives its profiles in
// the same way. Its imports are renamed, since the package may declare their names.
type Profiler string

// Serving serves net/http/pprof on loopback, and writes its URL where PprofURL finds it.
const Serving Profiler = `package main

import (
	addedFmt "fmt"
	addedHTTPTest "net/http/httptest"
	_ "net/http/pprof"
	addedOS "os"
)

func init() {
	name := addedFmt.Sprint(addedOS.Args[0], ".", addedOS.Getpid())
	if err := addedOS.WriteFile(name, []byte(addedHTTPTest.NewServer(nil).URL), 0o666); err != nil {
		panic(err)
	}
}
`

// Writing profiles the whole of a run, into BINARY.PID.cpu.pprof and BINARY.PID.heap.pprof.
// Only the runtime's own hook is called by os.Exit as well as at the end of main.
const Writing Profiler = `package main

import (
	addedFmt "fmt"
	addedOS "os"
	addedPprof "runtime/pprof"
	_ "unsafe"
)

//go:linkname addedExitHook internal/runtime/exithook.Add
func addedExitHook(struct{ run func(); onFailure bool })

func init() {
	create := func(kind string) *addedOS.File {
		file, err := addedOS.Create(addedFmt.Sprint(addedOS.Args[0], ".", addedOS.Getpid(), ".", kind, ".pprof"))
		if err != nil {
			panic(err)
		}
		return file
	}
	addedPprof.StartCPUProfile(create("cpu"))
	addedExitHook(struct{ run func(); onFailure bool }{run: func() {
		addedPprof.StopCPUProfile()
		addedPprof.WriteHeapProfile(create("heap"))
	}})
}
`

// Build builds the main package in a folder with stock Go, and with the profiler added.
func (p Profiler) Build(ctx context.Context, dir, binary string, env ...string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	source, overlay := binary+".go", binary+".json"
	replace := map[string]string{filepath.Join(dir, "added_profiler.go"): source}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	err = errors.Join(err, os.WriteFile(source, []byte(p), 0o666), os.WriteFile(overlay, text, 0o666))
	if err != nil {
		return err
	}
	_, _, err = process.Output(ctx, dir, env,
		"go", "build", "-buildvcs=false", "-overlay", overlay, "-ldflags=-checklinkname=0", "-o", binary)
	return err
}

// PprofURL returns where a running program that was built with Serving has its profiles.
func PprofURL(binary string, pid int) (string, error) {
	url, err := os.ReadFile(fmt.Sprint(binary, ".", pid))
	return string(url) + "/debug/pprof", err
}

// Predict returns what the command presize says that it should save, given some inputs of a report.
func Predict(ctx context.Context, presize string, inputs ...string) (model.Savings, error) {
	text, _, err := process.Output(ctx, "", nil, append([]string{presize, "report", "-format=json"}, inputs...)...)
	if err != nil {
		return model.Savings{}, err
	}
	var report model.Report
	err = json.Unmarshal([]byte(text), &report)
	return report.Savings, err
}
