package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/internal/profile/model"
)

var whole = flag.Bool("whole", false,
	"run every test on every release and target, and far more of Go's own, which takes an hour")

func TestMain(m *testing.M) { Main(m) }

const (
	kib = 1 << 10
	mib = 1 << 20
)

// packEagerly is the linker flag that makes a program pack every waiting goroutine at every
// collection, and move every one that is packed.
const packEagerly = "-X=runtime.presizePackingEagerly=1"

// scenarios is the main package of package scenario.
const scenarios = "./scenario/runner"

// toolchains returns those to test. Under -short, that is only the oldest.
func toolchains() []string {
	if testing.Short() {
		return Toolchains[:1]
	}
	return Toolchains
}

// toolchainsIfWhole is for a slow test of what is the same in every release, or one that needs a build of its own.
func toolchainsIfWhole() []string {
	if *whole {
		return Toolchains
	}
	return Toolchains[:1]
}

// parallelIfShort lets a test run beside others under -short. In a full run on a cold
// cache, two such tests would each compile the same runtimes.
func parallelIfShort(t *testing.T) {
	if testing.Short() {
		t.Parallel()
	}
}

// A pair is a program that prints results, built by go and by presize.
type pair struct {
	*testing.T
	emulator     []string
	stock, sized string
}

// A behaviourSet is checks of a pair, by what each shows.
type behaviourSet map[string]func(pair)

// A variant is a way to build with presize. Each compiles the standard library again, so tests share a few.
type variant struct {
	set     string
	isHarsh bool // it has the checks, clock and counters for tests
}

var (
	// asUsersGet is the default patch, and checked is the same with its checks of itself.
	asUsersGet, checked = variant{}, variant{isHarsh: true}

	// fullest has every feature, and turns on those that need no more than a switch.
	fullest = variant{Fullest + ",pack=1,trim=1,maps=1", true}
)

// run runs presize with a verb of go's, and returns what it printed.
func (v variant) run(t *testing.T, env []string, args ...string) string {
	t.Helper()
	return Output(t, v.addTo(env), append([]string{Presize(), "-set=" + v.set}, args...)...)
}

// addTo returns a build's variables, with any that the variant needs.
func (v variant) addTo(env []string) []string {
	if v.isHarsh {
		return append(slices.Clip(env), WithHarshMode)
	}
	return env
}

func (v variant) buildPair(t *testing.T, program string, env []string, emulator ...string) pair {
	dir := t.TempDir()
	p := pair{t, emulator, filepath.Join(dir, "stock.exe"), filepath.Join(dir, "sized.exe")}
	Output(t, env, "go", "build", "-o", p.stock, program)
	v.run(t, env, "build", "-o", p.sized, program)
	return p
}

// buildInCgroup builds a pair whose presize binary finds a memory limit in fixture files.
func (v variant) buildInCgroup(t *testing.T, program string, limit int) pair {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"proc/self/cgroup":                 {Data: []byte("0::/pod/app\n")},
		"proc/self/mountinfo":              {Data: []byte("30 25 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n")},
		"sys/fs/cgroup/pod/memory.max":     {Data: fmt.Appendln(nil, limit)},
		"sys/fs/cgroup/pod/app/memory.max": {Data: []byte("max\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return v.buildPair(t, program, []string{"GOFLAGS=-ldflags=-X=runtime.presizeFixtureRoot=" + root})
}

func (p pair) check(sets ...behaviourSet) {
	for _, set := range sets {
		for name, check := range set {
			p.Run(name, func(t *testing.T) { check(pair{t, p.emulator, p.stock, p.sized}) })
		}
	}
}

// command returns the command line that runs a scenario in one of the binaries.
func command[Result any](p pair, binary string, scenario gauge.Scenario[Result]) []string {
	return slices.Concat(p.emulator, []string{binary}, strings.Fields(scenario.Name))
}

// runScenario runs a scenario in one of the binaries, on two Ps unless env says otherwise.
func runScenario[Result any](p pair, binary string, scenario gauge.Scenario[Result], env ...string) (r Result) {
	p.Helper()
	out := Output(p, append([]string{"GOMAXPROCS=2"}, env...), command(p, binary, scenario)...)
	if strings.HasPrefix(out, "presize: shaking") {
		_, out, _ = strings.Cut(out, "\n")
	}
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		p.Fatalf("%v in %q", err, out)
	}
	return r
}

func runStock[Result any](p pair, scenario gauge.Scenario[Result], env ...string) Result {
	p.Helper()
	return runScenario(p, p.stock, scenario, env...)
}

func runSized[Result any](p pair, scenario gauge.Scenario[Result], env ...string) Result {
	p.Helper()
	return runScenario(p, p.sized, scenario, env...)
}

func runBoth[Result any](p pair, scenario gauge.Scenario[Result], env ...string) (stock, sized Result) {
	p.Helper()
	return runStock(p, scenario, env...), runSized(p, scenario, env...)
}

func (p pair) between(what string, got, low, high int) {
	p.Helper()
	if got < low || got > high {
		p.Errorf("%s: %d, want from %d to %d", what, got, low, high)
	}
}

func (p pair) equal(what string, got, want int) {
	p.Helper()
	if got != want {
		p.Errorf("%s: %d, want %d", what, got, want)
	}
}

// about allows a quarter either way, for memory that is already cached, or is freed meanwhile.
func (p pair) about(what string, got, want int) {
	p.Helper()
	p.between(what, got, want*3/4, want*5/4)
}

// reportOn returns presize's report on recordings or profiles.
func reportOn(t *testing.T, args ...string) *model.Report {
	t.Helper()
	r := new(model.Report)
	out := Output(t, nil, append([]string{Presize(), "report", "-format=json"}, args...)...)
	if err := json.Unmarshal([]byte(out), r); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return r
}
