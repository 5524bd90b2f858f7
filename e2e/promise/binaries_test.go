//go:build linux

package promise

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/e2e/gauge"
)

var whole = flag.Bool("whole", false, "also run what waits for minutes, or compiles the standard library again")

func TestMain(m *testing.M) { e2e.Main(m) }

// toolchains returns those to test. Under -short, that is only the oldest.
func toolchains() []string {
	if testing.Short() {
		return e2e.Toolchains[:1]
	}
	return e2e.Toolchains
}

// A process is a way to run the runner.
type process struct {
	binary string
	env    []string
	ulimit string // the arguments of that command, if any
	input  any    // for standard input, as JSON
}

// built has the binaries so far, by how they were built. The tests share them.
var built = struct {
	sync.Mutex
	binaries map[string]string
}{binaries: map[string]string{}}

// build builds the runner with go, or with presize and its flags.
func build(t *testing.T, env []string, tool ...string) process {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	key := fmt.Sprint(env, tool)
	if built.binaries[key] == "" {
		binary := filepath.Join(e2e.Dir, fmt.Sprint("runner", len(built.binaries)))
		arguments := []string{"build", "-buildvcs=false", "-ldflags=-w", "-o", binary, "./runner"}
		e2e.Output(t, env, slices.Concat(tool, arguments)...)
		built.binaries[key] = binary
	}
	return process{binary: built.binaries[key]}
}

// A pair is the runner as go builds it, and as presize does.
type pair struct{ stock, sized process }

func buildPair(t *testing.T, toolchain string, presizeFlags ...string) pair {
	t.Helper()
	env := []string{"GOTOOLCHAIN=" + toolchain}
	return pair{build(t, env, "go"), build(t, env, append([]string{e2e.Presize()}, presizeFlags...)...)}
}

// with returns the pair with more variables in its environment.
func (p pair) with(env ...string) pair {
	p.stock.env, p.sized.env = slices.Concat(p.stock.env, env), slices.Concat(p.sized.env, env)
	return p
}

func (p pair) under(ulimit string) pair {
	p.stock.ulimit, p.sized.ulimit = ulimit, ulimit
	return p
}

func (p pair) reading(input any) pair {
	p.stock.input, p.sized.input = input, input
	return p
}

// usualEnv keeps the user's own settings from the programs.
var usualEnv = []string{"GOMAXPROCS=2", "GOGC=100", "GOMEMLIMIT=off", "GODEBUG="}

func run[Result any](p process, scenario gauge.Scenario[Result]) (result Result, err error) {
	argv := append([]string{p.binary}, strings.Fields(scenario.Name)...)
	if p.ulimit != "" {
		argv = append([]string{"sh", "-c", "ulimit " + p.ulimit + ` && exec "$@"`, "sh"}, argv...)
	}
	input, err := json.Marshal(p.input)
	if err != nil {
		return result, err
	}
	cmd := e2e.Command(slices.Concat(usualEnv, p.env), argv...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	printed, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("%w\n%.600s", err, &stderr)
	}
	err = json.Unmarshal(printed, &result)
	return result, err
}

// runBoth runs the two at once, since many scenarios mostly sleep.
func runBoth[Result any](p pair, scenario gauge.Scenario[Result]) (stock, sized Result, err error) {
	var stockErr error
	var wg sync.WaitGroup
	wg.Go(func() { stock, stockErr = run(p.stock, scenario) })
	sized, err = run(p.sized, scenario)
	wg.Wait()
	switch {
	case stockErr != nil:
		err = fmt.Errorf("the test is wrong, since it fails in stock Go: %w", stockErr)
	case err != nil:
		err = fmt.Errorf("it fails only with presize: %w", err)
	}
	return stock, sized, err
}
