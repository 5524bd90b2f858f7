//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const runtimeTests = "Stack|Goroutine|Goexit|Defer|Panic|Recover|Traceback|Caller|Chan|Select|MemStats|ReadMetrics|" +
	"Map|Append|Slice|Deadlock|Coro|Preempt|GOMAXPROCS|LockOSThread|CgoCallback|Crash|GcPacer|MemoryLimit|PeriodicGC"

// These pin a capacity or a count of allocations. internal/rt/README.md lists them too.
const pinCapacities = "^Test(AppendGrowthHeap|AppendGrowthStack|AppendSliceGrowth|Grow)$"

// linkLogger is chained behind presize. It notes each program that is linked
// with a stamp, which presize gives only to a patched runtime.
const linkLogger = `#!/bin/sh
case "$*" in
*/link\ -X=runtime.presizeStamp=*)
	previous=
	for argument; do
		[ "$previous" = -o ] && basename "$argument" >>"$0.log"
		previous=$argument
	done
	;;
esac
exec "$@"
`

// gosOwnPackages returns those to test beside runtime, and those of them that are about
// containers. The tests of each compile much of the standard library again, so without
// -whole only the first release has more than a few.
func gosOwnPackages(toolchain string) (all, containers []string) {
	all, containers = []string{"runtime/debug", "runtime/metrics"}, []string{"internal/runtime/maps"}
	if *whole || toolchain == Toolchains[0] {
		all = append(all, "sync", "context", "iter", "testing/synctest")
		containers = append(containers, "bytes", "strings", "maps", "slices")
	}
	if *whole {
		containers = append(containers, "reflect", "encoding/json")
		all = append(all, "time", "net", "net/http", "runtime/pprof", "runtime/trace", "testing", "weak", "unique")
	}
	return append(all, containers...), containers
}

// TestGosOwnTests has the hook in GOFLAGS, so that it also patches the programs that the tests
// build. With the fullest patch, all of them pack eagerly. Without -whole, each release gets one patch.
func TestGosOwnTests(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes")
	}
	for i, toolchain := range Toolchains {
		if *whole || i == 0 {
			t.Run(toolchain+"/fullest", func(t *testing.T) { fullest.passesGosTests(t, toolchain) })
		}
		if *whole || i > 0 {
			t.Run(toolchain+"/default", func(t *testing.T) { asUsersGet.passesGosTests(t, toolchain) })
		}
	}
}

func (v variant) passesGosTests(t *testing.T, toolchain string) {
	packages, containers := gosOwnPackages(toolchain)
	// TestSizeof pins the size of a g. Some with Pprof in their names compile that tool, and those of the leak
	// profile compile another runtime.
	selected, skipped := runtimeTests, "^TestSizeof$|Pprof|GoroutineLeakProfile"
	if *whole {
		selected, skipped = ".", "^TestSizeof$"
	}
	logger := filepath.Join(t.TempDir(), "logger")
	if err := os.WriteFile(logger, []byte(linkLogger), 0o777); err != nil {
		t.Fatal(err)
	}
	hook := fmt.Sprintf(`"-toolexec='%s' -set=%s toolexec '%s'"`, Presize(), v.set, logger)
	env := v.addTo([]string{"GOTOOLCHAIN=" + toolchain, "GOFLAGS=" + hook + " -ldflags=" + packEagerly})
	goTest := []string{"go", "test", "-short", "-count=1", "-vet=off"}
	// The TestDocs of runtime/metrics pins the list of names.
	Output(t, env, append(goTest, append(packages, "-skip", "^TestDocs$")...)...)
	Output(t, env, append(goTest, "-run", selected, "-skip", skipped, "runtime")...)
	if v == fullest {
		env = append(env, "PRESIZE=slices=1")
		Output(t, env, append(goTest, append(containers, "-skip", pinCapacities)...)...)
		Output(t, env, append(goTest, "-run", "Map|Append|Slice", "-skip", pinCapacities, "runtime")...)
	}

	log, err := os.ReadFile(logger + ".log")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"runtime.test", "a.out"} // go build links to a.out, then moves it
	for _, pkg := range packages {
		want = append(want, filepath.Base(pkg)+".test")
	}
	for _, program := range want {
		if !strings.Contains("\n"+string(log), "\n"+program+"\n") {
			t.Errorf("%s was not linked with a patched runtime, only:\n%s", program, log)
		}
	}
}

// allocatorTests start no other program, which an emulated one can't do.
const allocatorTests = "^Test(MemStats|StringConcatenationAllocs|TinyAlloc|TinyAllocIssue37262|GcArraySlice|GcRescan|" +
	"GcLastTime|GCInfo|GCTestIsReachable|GCTestPointerClass|ReadMetrics|ReadMetricsConsistency|ReadMetricsCumulative|" +
	"FinalizerType|FinalizerInterfaceBig|Cleanup|CleanupMultiple|Callers.*|StackGrowth|Append.*|" +
	"Map(Assignment|Growth|Clear|IterOrder)|MemoryProfiler|Pointer.*|Handle|MakeAllocs|AllocsPerRun)$"

func TestGosOwnTestsOnARM64(t *testing.T) {
	if !*whole || !Has("qemu-aarch64") {
		t.Skip("needs -whole and qemu-user")
	}
	for _, toolchain := range Toolchains {
		out := Output(t, []string{"GOTOOLCHAIN=" + toolchain, "GOARCH=arm64"},
			Presize(), "test", "-exec=qemu-aarch64", "-short", "-count=1", "-vet=off", "-v", "-run", allocatorTests,
			"runtime", "runtime/pprof", "weak", "unique", "testing")
		passed := strings.Count(out, "\n--- PASS")
		t.Logf("%s: %d tests passed", toolchain, passed)
		if passed < 40 {
			t.Error("most of the tests have been renamed")
		}
	}
}
