//go:build cgo && unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/rt"
)

// godebugs has each of the runtime's settings, with a value that is not its default. docs/safety.md
// says which of them switch a feature off.
var godebugs = map[string]string{
	"adaptivestackstart": "0", "asyncpreemptoff": "1", "asynctimerchan": "1", "cgocheck": "0",
	"checkfinalizers": "1", "clobberfree": "1", "containermaxprocs": "0", "dataindependenttiming": "1",
	"decoratemappings": "0", "disablethp": "1", "dontfreezetheworld": "1", "efence": "1", "gccheckmark": "1",
	"gcpacertrace": "1", "gcshrinkstackoff": "1", "gcstoptheworld": "2", "gctrace": "1", "harddecommit": "1",
	"inittrace": "1", "invalidptr": "0", "madvdontneed": "0", "memprofilerate": "1", "panicnil": "1",
	"profstackdepth": "4", "sbrk": "1", "scavtrace": "1", "scheddetail": "1,schedtrace=100", "schedtrace": "10",
	"traceadvanceperiod": "1000000", "traceallocfree": "1", "tracebackancestors": "3", "tracebacklabels": "1",
	"tracecheckstackownership": "1", "tracefpunwindoff": "1", "updatemaxprocs": "0",
}

// godebugsOf reads the names from a release's source, so that a new one can't go unseen.
func godebugsOf(t *testing.T, toolchain string) []string {
	goroot := strings.TrimSpace(Output(t, []string{"GOTOOLCHAIN=" + toolchain}, "go", "env", "GOROOT"))
	source, err := os.ReadFile(filepath.Join(goroot, "src/runtime/runtime1.go"))
	if err != nil {
		t.Fatal(err)
	}
	// This one is parsed apart from the table.
	names := []string{"memprofilerate"}
	for _, match := range regexp.MustCompile(`\{name: "(\w+)", `).FindAllSubmatch(source, -1) {
		names = append(names, string(match[1]))
	}
	if len(names) < 30 {
		t.Fatalf("found only %v", names)
	}
	return names
}

func (v variant) buildHarshStress(t *testing.T, env ...string) (binary string) {
	binary = filepath.Join(t.TempDir(), "stress")
	v.run(t, env, "build", "-ldflags="+HarshFlag, "-o", binary, "./stress")
	return binary
}

func TestEveryGODEBUGSettingWorksInTheHarshMode(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	for _, toolchain := range Toolchains {
		binary := fullest.buildHarshStress(t, "GOTOOLCHAIN="+toolchain)
		for _, name := range godebugsOf(t, toolchain) {
			t.Run(toolchain+"/"+name, func(t *testing.T) {
				t.Parallel()
				value, ok := godebugs[name]
				if !ok {
					t.Fatal("read what this setting does, and add it to the test and to docs/safety.md")
				}
				if name == "sbrk" {
					t.Skip("stock Go can't collect with it either")
				}
				Output(t, append(HarshEnv, "GODEBUG="+name+"="+value), binary, "-rounds", "6")
			})
		}
	}
}

const (
	addedExperiments = "arenas,boringcrypto,cgocheck2,fieldtrack,heapminimum512kib,newinliner,runtimefreegc," +
		"runtimesecret,simd"
	removedExperiments = "nodwarf5,nogreenteagc,noloopvar,norandomizedheapbase64,noregabi,noregabiargs,noregabiwrappers"
)

// experimentSets turn each experiment from its default in a release. They are grouped, since each
// set compiles the standard library again.
var experimentSets = map[string][]string{
	Toolchains[0]: {
		addedExperiments + ",goroutineleakprofile,jsonv2", removedExperiments,
		"staticlockranking,sizespecializedmalloc,preemptibleloops",
	},
	Toolchains[1]: {
		addedExperiments + ",mapsplitgroup", removedExperiments + ",nojsonv2,nosizespecializedmalloc",
		"staticlockranking",
	},
}

func TestEverySupportedExperimentIsTested(t *testing.T) {
	all := strings.Join(slices.Concat(experimentSets[Toolchains[0]], experimentSets[Toolchains[1]]), ",")
	for _, name := range rt.Experiments {
		if !regexp.MustCompile(`\b(no)?` + name + `\b`).MatchString(all) {
			t.Errorf("no set has %s", name)
		}
	}
}

func TestEveryExperimentWorksInTheHarshMode(t *testing.T) {
	if !*whole {
		t.Skip("needs -whole")
	}
	for _, toolchain := range Toolchains {
		for _, experiments := range experimentSets[toolchain] {
			t.Run(toolchain+"/"+experiments, func(t *testing.T) {
				binary := fullest.buildHarshStress(t, "GOTOOLCHAIN="+toolchain, "GOEXPERIMENT="+experiments)
				Output(t, HarshEnv, binary, "-rounds", "20")
				Output(t, append(HarshEnv, "GODEBUG=gccheckmark=1,clobberfree=1"), binary, "-rounds", "10")
			})
		}
	}
}
