package generated

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

const (
	// usualPrograms is enough to use every construct.
	usualPrograms = 40
	// programsInBinary spreads the cost of linking, and keeps the compiler's memory modest.
	programsInBinary = 100
	// programsInCrowd is how many run side by side in one process, and so share its collections.
	programsInCrowd = 20
)

var (
	programs  = flag.Int("programs", usualPrograms, "how many programs to generate")
	firstSeed = flag.Int("seed", 1, "the seed of the first program")
)

// A mode is a way to run programs.
type mode struct {
	env               []string
	programsInProcess int
}

// A patch is a variant of presize's, which is built with the harsh mode.
type patch struct {
	name, set string
	env       []string
	acts      []string // the counts that show its features at work
}

var (
	defaultPatch = &patch{
		name: "default", env: []string{"GOGC=25"},
		acts: []string{"batches", "/presize/stacks/sized:goroutines", "/presize/stacks/avoided:copies"},
	}
	fullestPatch = &patch{
		name: "fullest", set: e2e.Fullest, env: e2e.HarshEnv,
		acts: append([]string{unpacked, "/presize/containers/skipped:growths"}, defaultPatch.acts...),
	}
)

const unpacked = "/presize/stacks/unpacked:goroutines"

var (
	// Stock Go gets HarshEnv too, to show that the programs survive many collections.
	stockMode = mode{[]string{"GODEBUG=", "GOMAXPROCS=1"}, programsInCrowd}
	// A program that is alone empties whole spans of stacks. One P makes its collections cheap.
	aloneMode = mode{[]string{"GODEBUG=", "GOMAXPROCS=1"}, 1}
	// A crowd on several Ps finds races, and the runtime's own checks find what is marked or freed wrongly.
	checkedMode = mode{[]string{"GODEBUG=gccheckmark=1,clobberfree=1", "GOMAXPROCS=2"}, programsInCrowd}
)

func TestMain(m *testing.M) { e2e.Main(m) }

func seedsFrom(first, count int) []int {
	seeds := make([]int, count)
	for i := range seeds {
		seeds[i] = first + i
	}
	return seeds
}

// A few programs are built with every release. Many are dealt out among the releases, a binary at a time.
func TestProgramsAgree(t *testing.T) {
	if *programs < 1 {
		t.Fatal("-programs must be at least 1")
	}
	groups := slices.Collect(slices.Chunk(seedsFrom(*firstSeed, *programs), programsInBinary))
	for i := range max(len(groups), len(e2e.Toolchains)) {
		seeds, toolchain := groups[i%len(groups)], e2e.Toolchains[i%len(e2e.Toolchains)]
		t.Run(fmt.Sprintf("%s from seed %d", toolchain, seeds[0]), func(t *testing.T) {
			t.Parallel()
			m := newModule(t, toolchain, seeds)
			stock := m.build("stock", "", "go")
			patched := map[*patch]string{}
			for _, p := range []*patch{defaultPatch, fullestPatch} {
				patched[p] = m.build(p.name, e2e.HarshFlag, e2e.Presize(), "-set="+p.set)
			}
			for crowd := range slices.Chunk(seeds, programsInCrowd) {
				if err := compare(stock, patched, crowd); err != nil {
					t.Errorf("%v\nTo run these again, and keep their source and binaries:\n\t"+
						"go test ./e2e/generated -run Agree -seed %d -programs %d -artifacts -v",
						err, crowd[0], len(crowd))
				}
			}
		})
	}
}

func compare(stock string, patched map[*patch]string, seeds []int) error {
	want, _, err := stockMode.run(stock, e2e.HarshEnv, seeds)
	if err != nil {
		return err
	}
	for p, binary := range patched {
		for _, m := range []mode{aloneMode, checkedMode} {
			got, counts, err := m.run(binary, p.env, seeds)
			if err == nil {
				err = firstDifference(got, want)
			}
			// A few programs may have no map, or wait only on deep stacks.
			if err == nil && len(seeds) == programsInCrowd {
				err = p.checkFeaturesActed(counts)
			}
			if err != nil {
				return fmt.Errorf("with the %s patch and %v: %w", p.name, m.env, err)
			}
		}
	}
	return nil
}

func firstDifference(got, want string) error {
	// Only the last line of each is empty, so the shorter differs by its last line at the latest.
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	program := ""
	for i, line := range wantLines {
		if gotLines[i] != line {
			return fmt.Errorf("%s printed %q, and in stock Go %q", program, gotLines[i], line)
		}
		if strings.HasPrefix(line, "seed ") {
			program = line
		}
	}
	return nil
}

func (p *patch) checkFeaturesActed(counts map[string]int) error {
	for _, name := range append([]string{"waits", "objects"}, p.acts...) {
		if counts[name] == 0 {
			return fmt.Errorf("%s is 0", name)
		}
	}
	// A collection finds every wait, and most are on stacks that are shallow enough to pack.
	if p == fullestPatch && counts[unpacked] < counts["waits"]/2 {
		return fmt.Errorf("only %d goroutines were unpacked, in %d waits", counts[unpacked], counts["waits"])
	}
	return nil
}

func TestProgramsFindTheCrashWithoutItsFix(t *testing.T) {
	// These are the collector's words for a pointer into memory that has been freed.
	crash := regexp.MustCompile(`found bad pointer in Go heap|found pointer to free object`)
	seeds := seedsFrom(1, 20)
	broken := newModule(t, e2e.Toolchains[0], seeds).
		build("broken", e2e.HarshFlag+" -X=runtime.presizeDanglingDisabled=1", e2e.Presize(), "-set="+e2e.Fullest)
	crashes := 0
	for _, seed := range seeds {
		if _, _, err := aloneMode.run(broken, e2e.HarshEnv, []int{seed}); err != nil && crash.MatchString(err.Error()) {
			crashes++
		}
	}
	t.Logf("%d of %d programs crashed the collector", crashes, len(seeds))
	if crashes == 0 {
		t.Error("the programs pass without the fix, so they prove nothing")
	}
}

func TestSeedDecidesTheProgram(t *testing.T) {
	var all []byte
	for _, seed := range seedsFrom(1, usualPrograms) {
		first, err := Source(seed)
		if err != nil {
			t.Fatal(err)
		}
		if second, _ := Source(seed); !bytes.Equal(first, second) {
			t.Errorf("seed %d gave two programs", seed)
		}
		all = append(all, first...)
	}
	for _, construct := range templates.Templates() {
		if name := construct.Name(); strings.Contains(name, ": ") && !bytes.Contains(all, []byte("// "+name+"\n")) {
			t.Errorf("no program that runs by default has %q", name)
		}
	}
}

// A module is a folder of programs, and the release to build them with.
type module struct {
	t              *testing.T
	dir, toolchain string
}

func newModule(t *testing.T, toolchain string, seeds []int) module {
	if testing.Short() {
		t.Skip("it compiles many programs")
	}
	dir := t.ArtifactDir()
	if err := WriteModule(dir, seeds); err != nil {
		t.Fatal(err)
	}
	return module{t, dir, toolchain}
}

// build leaves out what only a debugger reads, to save time.
func (m module) build(name, linkerFlags string, tool ...string) (binary string) {
	binary = filepath.Join(m.dir, name+".exe")
	env := []string{"GOTOOLCHAIN=" + m.toolchain, "GOWORK=off", "GOGC=400", e2e.WithHarshMode}
	e2e.Output(m.t, env, append(tool, "build", "-C", m.dir,
		"-buildvcs=false", "-gcflags=-dwarf=false", "-ldflags=-w "+linkerFlags, "-o", binary, ".")...)
	return binary
}

// memoryDump matches the lines that the collector prints before it says why it has crashed.
var memoryDump = regexp.MustCompile(`(?m)^(0x| \*\(|[0-9a-f]{8,}:).*\n`)

// run returns what the programs printed, and the sums of their counts.
func (m mode) run(binary string, env []string, seeds []int) (printed string, totals map[string]int, err error) {
	env = slices.Concat(env, m.env)
	totals = map[string]int{}
	var stdout strings.Builder
	for together := range slices.Chunk(seeds, m.programsInProcess) {
		cmd := e2e.Command(env, binary)
		for _, seed := range together {
			cmd.Args = append(cmd.Args, strconv.Itoa(seed))
		}
		var stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		var counts map[string]int
		err := cmd.Run()
		if err == nil {
			err = json.Unmarshal(stderr.Bytes(), &counts)
		}
		if err != nil {
			report := memoryDump.ReplaceAll(stderr.Bytes(), nil)
			return "", nil, fmt.Errorf("%s %s: %w\n%.4000s", strings.Join(env, " "), cmd, err, report)
		}
		for name, count := range counts {
			totals[name] += count
		}
	}
	return stdout.String(), totals, nil
}
