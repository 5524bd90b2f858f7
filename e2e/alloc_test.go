package e2e

import (
	"debug/elf"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

// Each P has a batch of at most 4 KiB for each of 26 sizes with pointers, and of 25 without.
const mostInBatches = 51 * 4 * kib

func (p pair) objectsAreSound(flags string, leastInBatches, mostInBatches int, env ...string) {
	p.Helper()
	r := runSized(p, scenario.Objects.With(flags), env...)
	p.equal("objects that were not zero", r.NotZero, 0)
	p.equal("damaged objects", r.Damaged, 0)
	p.equal("decoys that were kept alive", r.DecoysAlive, 0)
	p.between("bytes in batches", r.MostInBatches, leastInBatches, mostInBatches)
}

const fewObjects = "-objects 5000"

var soundObjects = behaviourSet{
	"objects are zero, and have just their own pointers": func(p pair) {
		p.objectsAreSound(fewObjects, 1, mostInBatches, "GODEBUG=gccheckmark=1,clobberfree=1")
	},
}

var allocBehaviours = behaviourSet{
	"the same holds when most objects are samples": func(p pair) {
		p.objectsAreSound(fewObjects, 1, mostInBatches, "GODEBUG=memprofilerate=100,clobberfree=1")
	},
	"the same holds over many collections": func(p pair) {
		p.objectsAreSound("", 1, mostInBatches, "GODEBUG=clobberfree=1")
	},
	"there are no batches where they are turned off": func(p pair) {
		for _, setting := range []string{"PRESIZE=alloc=0", "PRESIZE=off", "GODEBUG=traceallocfree=1"} {
			p.objectsAreSound("-objects 2000", 0, 0, setting)
		}
	},
	"a trace of allocations ends them": func(p pair) {
		r := runSized(p, scenario.TraceEveryAllocation)
		p.between("bytes in batches before", r.Before, 1, mostInBatches)
		p.equal("bytes in batches during", r.During, 0)
	},
	"the statistics are stock's": func(p pair) {
		if stock, sized := runBoth(p, scenario.Accounts); sized != stock || stock.Tiny == 0 {
			p.Errorf("got  %+v\nwant %+v", sized, stock)
		}
	},
	"the live heap leaves out what was marked and not used": func(p pair) {
		r := runSized(p, scenario.LiveHeap)
		p.between("bytes in batches while marking", r.InBatches, 8*kib, mostInBatches)
		// Go counts an object twice if two markers find it at once, and allocates a little as a collection ends.
		p.between("live bytes", r.Live, r.Allocated-2*kib, r.Allocated+2*kib)
	},
	"a whole heap profile is stock's": func(p pair) {
		stock, sized := runBoth(p, scenario.WholeProfile)
		p.sameSamples(stock, sized, func(int) int { return 0 })
	},
	"a sampled one has the same calls, as often": func(p pair) {
		stock, sized := runBoth(p, scenario.SampledProfile)
		// This is six standard deviations of the difference between two counts.
		p.sameSamples(stock, sized, func(count int) int { return int(6 * math.Sqrt(float64(2*count+2))) })
	},
}

func (p pair) sameSamples(stock, sized map[string]int, allowance func(count int) int) {
	p.Helper()
	p.between("call stacks", len(stock), 6, 20)
	for _, samples := range []map[string]int{stock, sized} {
		for calls := range samples {
			want := stock[calls]
			p.between(calls, sized[calls], want-allowance(want), want+allowance(want))
		}
	}
}

// fastPathIsInlined checks that the only functions of alloc in a binary are those of the slow path.
func (p pair) fastPathIsInlined() {
	binary, err := elf.Open(p.sized)
	if err != nil {
		p.Skip("needs an ELF binary")
	}
	defer binary.Close()
	symbols, err := binary.Symbols()
	if err != nil {
		p.Fatal(err)
	}
	slowPath := []string{
		"Init", "Stop", "BeforeNextFree", "AfterNextFree", "Fill", "Release", "ReleaseEverywhere",
		"PrefetchFrames", "PrefetchBitmaps", "PrefetchForSweeping",
		"Batch).wipe", "Batch).mark", "Batch).unmark", "Batch).release",
	}
	var found []string
	for _, symbol := range symbols {
		if _, name, ok := strings.Cut(symbol.Name, "presizeAlloc"); ok && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			found = append(found, name)
		}
	}
	if !slices.Contains(found, "Fill") {
		p.Fatalf("the binary has only %v", found)
	}
	rest := slices.DeleteFunc(found, func(name string) bool { return slices.Contains(slowPath, name) })
	if len(rest) > 0 {
		p.Errorf("these are called: %v", rest)
	}
}

var noCalls = behaviourSet{"the fast path makes no call": pair.fastPathIsInlined}

func TestAlloc(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			checked.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(soundObjects, allocBehaviours)
		})
	}
}

// Without inlining the fast path is several calls, none of which may be preempted.
func TestAllocWithoutInlining(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the runtime again")
	}
	p := pair{T: t, sized: filepath.Join(t.TempDir(), "sized.exe")}
	fullest.run(t, nil, "build", "-gcflags=all=-N -l", "-ldflags="+HarshFlag, "-o", p.sized, scenarios)
	p.check(soundObjects)
}

func TestAllocOnOtherArchitectures(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || !Has("qemu-aarch64") {
		t.Skip("needs linux/amd64 and qemu-user, and is slow")
	}
	fullest.buildPair(t, scenarios, []string{"GOARCH=arm64"}, "qemu-aarch64").check(soundObjects)
	fullest.buildPair(t, scenarios, []string{"GOARCH=386"}).objectsAreSound(fewObjects, 0, 0)
}
