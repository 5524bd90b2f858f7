package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/scenario"
)

var markWorkers = regexp.MustCompile(`workers=(\d+)\+(\S+)`)

// markShare returns the share of some Ps that the pacer asks for in a program's last collection.
func (p pair) markShare(binary string, collecting gauge.Scenario[struct{}], procs int, settings string) float64 {
	env := []string{"GODEBUG=gcpacertrace=1", fmt.Sprint("GOMAXPROCS=", procs), "PRESIZE=" + settings}
	cycles := markWorkers.FindAllStringSubmatch(Output(p, env, command(p, binary, collecting)...), -1)
	last := cycles[len(cycles)-1]
	dedicated, _ := strconv.ParseFloat(last[1], 64)
	fraction, _ := strconv.ParseFloat(last[2], 64)
	return (dedicated + fraction*(float64(procs)-dedicated)) / float64(procs)
}

var markingBehaviours = behaviourSet{
	"the share is the one asked for, at any GOMAXPROCS": func(p pair) {
		for _, procs := range []int{1, 2, 3, 4, 6, 7, 16} {
			for _, percent := range []int{50, 75, 90} {
				share := p.markShare(p.sized, scenario.Collections, procs, fmt.Sprint("mark=", percent))
				p.equal(fmt.Sprintf("percent of %d Ps", procs), int(math.Round(100*share)), percent)
			}
		}
	},
	"it is stock Go's at 25, and under off": func(p pair) {
		for _, procs := range []int{1, 5, 6, 7} {
			for _, settings := range []string{"mark=25", "mark=75,off"} {
				want := p.markShare(p.stock, scenario.Collections, procs, "")
				if got := p.markShare(p.sized, scenario.Collections, procs, settings); got != want {
					p.Errorf("with %s on %d Ps the share is %v, and stock Go's is %v", settings, procs, got, want)
				}
			}
		}
	},
	"it is a half near the memory limit, from the first collection on": func(p pair) {
		env := []string{"GODEBUG=gcpacertrace=1", "GOMAXPROCS=1", "GOGC=off", "GOMEMLIMIT=1GiB", "PRESIZE=mark=90"}
		trace := Output(p, env, command(p, p.sized, scenario.Collections)...)
		if first := markWorkers.FindString(trace); first != "workers=0+0.5" {
			p.Errorf("the first collection has %q", first)
		}
	},
	"it is stock Go's once the collector has had all the CPU time that Go allows": func(p pair) {
		share := p.markShare(p.sized, scenario.Thrashing, 1, "mark=90")
		p.equal("percent", int(math.Round(100*share)), 25)
	},
}

func TestMarking(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(markingBehaviours)
		})
	}
}

// Go's tests of the memory limit skip themselves on fewer than four CPUs. Their programs ask only for four Ps.
func TestGosOwnMemoryLimitHoldsWithMarking(t *testing.T) {
	if !*whole {
		t.Skip("needs -whole")
	}
	for _, toolchain := range Toolchains {
		env := []string{"GOTOOLCHAIN=" + toolchain}
		goroot := strings.TrimSpace(Output(t, env, "go", "env", "GOROOT"))
		source, program := filepath.Join(goroot, "src/runtime/testdata/testprog"), filepath.Join(t.TempDir(), "p.exe")
		Output(t, env, Presize(), "-C", source, "-set", "mark=25", "build", "-o", program)
		for _, settings := range []string{"mark=50", "mark=75"} {
			for _, name := range []string{"GCMemoryLimit", "GCMemoryLimitNoGCPercent"} {
				if got := Output(t, []string{"GOMAXPROCS=4", "PRESIZE=" + settings}, program, name); got != "OK\n" {
					t.Errorf("%s, %s: %s printed %q", toolchain, settings, name, got)
				}
			}
		}
	}
}
