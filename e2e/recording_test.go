//go:build linux || darwin

package e2e

import (
	"bufio"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// shapes is package shapes, built by presize.
type shapes struct {
	*testing.T
	binary string
}

func buildShapes(t *testing.T, env ...string) shapes {
	s := shapes{t, filepath.Join(t.TempDir(), "shapes")}
	fullest.run(t, env, "build", "-o", s.binary, "./shapes")
	return s
}

func (s shapes) record(shape, settings string) (dir string) {
	dir = s.TempDir()
	Output(s, []string{"PRESIZE=" + settings + ",record=" + dir}, s.binary, shape)
	return dir
}

func (s shapes) report(args ...string) *model.Report {
	s.Helper()
	return reportOn(s.T, args...)
}

func (s shapes) find(r *model.Report, kind, function string) *model.Finding {
	s.Helper()
	i := slices.IndexFunc(r.Findings, func(f *model.Finding) bool { return f.Kind == kind && f.Function == function })
	if i < 0 {
		s.Fatalf("no %s growth in %s", kind, function)
	}
	return r.Findings[i]
}

func (s shapes) equal(what string, got, want any) {
	s.Helper()
	if got != want {
		s.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (s shapes) between(what string, got, low, high int64) {
	s.Helper()
	if got < low || got > high {
		s.Errorf("%s is %d, want from %d to %d", what, got, low, high)
	}
}

func (s shapes) matches(text, pattern string) {
	s.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		s.Errorf("nothing matches %s in\n%s", pattern, text)
	}
}

// get returns a page that must be served with some status.
func (s shapes) get(hostAndPath string, status int) string {
	s.Helper()
	response, err := http.Get("http://" + hostAndPath)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		s.Fatal(err)
	}
	s.equal("the status", response.StatusCode, status)
	return string(page)
}

// stacksOf records a shape, and returns the finding for the goroutines that a function starts.
func (s shapes) stacksOf(shape, settings, function string) *model.Finding {
	s.Helper()
	return s.find(s.report(s.record(shape, settings)), model.Stack, function)
}

// checkCounted checks a report of the counted work, done some number of times.
func (s shapes) checkCounted(r *model.Report, times int64) {
	s.Helper()
	for function, want := range map[string]struct{ firsts, growths, copied int64 }{
		"main.countedAppend":  {1, 8, 8 * 255},
		"main.countedBuffer":  {1, 4, 64 + 128 + 256 + 512},
		"main.countedBuilder": {1, 1, 8},
		"main.countedGrow":    {0, 1, 8 * 256},
		"main.countedMap":     {1, 8, 16 * (8 + 14 + 28 + 56 + 112 + 224 + 448 + 896)},
	} {
		var got model.Cost
		for _, f := range r.Findings {
			if f.Function == function && f.Kind != model.Stack {
				got.FirstAllocations += f.FirstAllocations
				got.Growths += f.Growths
				got.Copied += f.Copied
			}
		}
		s.equal(function, got, model.Cost{
			FirstAllocations: times * want.firsts, Growths: times * want.growths, Copied: times * want.copied,
		})
	}
}

func (s shapes) checkHeapUse(r *model.Report) {
	s.Helper()
	allocating, holding := r.Allocated.Lines, r.Memory.Holding
	s.equal("who allocates most", allocating[0].Function, "main.discard")
	s.equal("its objects", allocating[0].Objects, int64(30))
	s.equal("those of the next", allocating[1].Objects, int64(5))
	s.equal("who holds most", holding[0].Function, "main.retain")
	// A sample of something small counts for half a mebibyte, and the lines share out what is truly live.
	s.between("its bytes", holding[0].Bytes, 56*mib, 68*mib)
	s.between("the garbage", r.Memory.Garbage, 31*16*mib, 32*16*mib)
	s.between("sleepers", r.Memory.Sleepers, 90, 101)
}

func (s shapes) checkPprof(source string, want map[string]string) {
	s.Helper()
	for sampleType, line := range want {
		out := Output(s, []string{"PPROF_TMPDIR=" + s.TempDir(), "GOARCH="},
			"go", "tool", "pprof", "-top", "-sample_index="+sampleType, "-nodefraction=0", source)
		s.matches(out, `(?m)^ *`+line+`$`)
	}
}

var countedInPprof = map[string]string{
	"stack_growths": `0 .* 40 +\S+ +main.countedStacks`,
	"slice_growths": `40 .* main.countedBuffer`,
	"map_growths":   `80 .* main.countedMap`,
}

func TestExactCounts(t *testing.T) {
	var builds []string
	for _, toolchain := range toolchainsIfWhole() {
		builds = append(builds, "GOTOOLCHAIN="+toolchain)
	}
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" && !testing.Short() {
		builds = append(builds, "GOARCH=386") // has no frame pointers
	}
	for _, env := range builds {
		t.Run(env, func(t *testing.T) {
			s := buildShapes(t, env)
			dir := s.record("counted", "off")
			r := s.report("-binary", s.binary, dir)
			s.checkCounted(r, 10)
			f := s.find(r, model.Stack, "main.countedStacks")
			s.equal("growths", f.Growths, int64(40))
			s.equal("sizes", [1]model.Bucket(f.Sizes), [1]model.Bucket{{Size: 32 * kib, Count: 10}})

			profile := filepath.Join(t.TempDir(), "growth.pprof")
			Output(t, nil, Presize(), "report", "-o", profile, dir)
			s.checkPprof(profile, countedInPprof)

			s.checkHeapUse(s.report(s.record("heap", "off")))
		})
	}
}

func (s shapes) start(settings string) (cmd *exec.Cmd, address string) {
	cmd = Command([]string{"PRESIZE=" + settings}, s.binary, "serve")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	address, _ = bufio.NewReader(out).ReadString('\n')
	return cmd, strings.TrimSpace(address)
}

func (s shapes) fails(want string, env []string, argv ...string) {
	s.Helper()
	if out, err := Command(env, argv...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
		s.Errorf("%v: want a failure with %q, got %v: %s", argv, want, err, out)
	}
}

var recordingBehaviours = map[string]func(shapes){
	"only the deep site gets large stacks": func(s shapes) {
		r := s.report(s.record("requests", "stacks=1"))
		deep := s.find(r, model.Stack, "main.startDeep")
		s.equal("learnt", deep.Goroutines.Learnt, int64(32*kib))
		s.equal("sized elsewhere", r.Sizing.Sized-deep.Goroutines.Sized, int64(0))
		s.between("goroutines sized", deep.Goroutines.Sized, 901, 1000)
		s.between("the most held", r.Sizing.PeakHeld, 32*kib, 64*mib)
	},
	"the site is blamed and not the wrapper": func(s shapes) {
		g := s.stacksOf("wrappers", "off", "main.wrappers").Goroutines
		s.equal("innermost", g.Path[len(g.Path)-1].Function, "main.thinWrapper")
		s.equal("largest", g.LargestFrames(1)[0].Function, "main.heavyHandler")
	},
	"a large frame is named": func(s shapes) {
		frame := s.stacksOf("switch", "off", "main.typeSwitch").Goroutines.LargestFrames(1)[0]
		s.equal("largest", frame.Function, "main.toField")
		s.between("its size", frame.Size, 4800, math.MaxInt64)
	},
	"goroutines that never end show their memory": func(s shapes) {
		text := Output(s, nil, Presize(), "report", "-top=0", s.record("relays", "off"))
		s.matches(text, `50 goroutines, 32 KiB per goroutine\n.*\n +16,\d+ B +main.relay\n`)
	},
	"sizing beats a late pre-grow": func(s shapes) {
		s.between("stock's growths", s.stacksOf("pregrow", "off", "main.preGrow").Growths, 2000*4, math.MaxInt64)
		s.between("growths", s.stacksOf("pregrow", "stacks=1", "main.preGrow").Growths, 0, 19)
	},
	"shrinks are counted": func(s shapes) {
		stock := s.stacksOf("swing", "off", "main.swing").Shrinks
		s.between("stock's shrinks", stock, 15, math.MaxInt64)
		s.between("shrinks", s.stacksOf("swing", "stacks=1", "main.swing").Shrinks, 15, stock+2)
	},
	"a goroutine that is shrunk while it is queued counts once": func(s shapes) {
		s.equal("goroutines", s.stacksOf("queued", "off", "main.queued").Goroutines.Count, int64(1000))
	},
	"a queue that is never reset comes first": func(s shapes) {
		r := s.report(s.record("queue", "off"))
		s.equal("first", r.Findings[0].Function, "main.(*emitter).emit")
		s.equal("regrowths of first allocations", s.find(r, model.Slice, "main.queue").Growths, int64(0))
	},
	"nothing worth fixing": func(s shapes) {
		r := s.report(s.record("quiet", "off"))
		s.equal("worth fixing", r.WorthFixing, false)
		s.matches(r.Advice[0], "nothing worth fixing")
		s.between("the CPU time", r.CPUNanos, 1, math.MaxInt64)
	},
	"memory is bounded and counts stay exact": func(s shapes) {
		dir := s.record("manystacks", "off")
		r := s.report(dir)
		var growths int64
		for _, f := range r.Findings {
			if f.Function == "main.fork" {
				growths += f.Growths
			}
		}
		paths, _ := filepath.Glob(filepath.Join(dir, "*"+layout.Suffix))
		info, err := os.Stat(paths[0])
		if err != nil {
			s.Fatal(err)
		}
		s.between("the file's size", info.Size(), 1, layout.MaxSize)
		s.between("call stacks cut", r.Shortened, 1, math.MaxInt64)
		// The make may be on the stack, and then leaving it is a first allocation.
		if growths != 1<<18 && growths != 1<<19 {
			s.Errorf("%d growths were counted, want 2^18 or 2^19", growths)
		}
	},
	"counts stay exact when each P has its own": func(s shapes) {
		r := s.report(s.record("parallel", "off"))
		s.equal("regrowths", s.find(r, model.Slice, "main.countedBuffer").Growths, int64(4*10000))
		f := s.find(r, model.Stack, "main.countedStacks")
		s.equal("goroutines", f.Goroutines.Count, int64(10000))
		s.equal("sizes", [1]model.Bucket(f.Sizes), [1]model.Bucket{{Size: 32 * kib, Count: 10000}})
	},
	"the settings in effect are served": func(s shapes) {
		_, address := s.start("heap=16m, Stacks=0")
		line := s.get(address+"/debug/pprof/presize", http.StatusOK)
		s.matches(line, `\Aoff=0,stacks=0,.*,pack=0,heap=16MiB,.*\n\z`)
	},
	// The module bench checks this page against Prometheus's own library.
	"the metrics are served for Prometheus": func(s shapes) {
		for settings, enabled := range map[string]string{"budget=1m": "1", "budget=1m,off": "0"} {
			_, address := s.start(settings)
			page := s.get(address+"/debug/pprof/presize?format=Prometheus", http.StatusOK)
			s.matches(page, `(?m)^go_presize_enabled_boolean `+enabled+`$`)
			s.matches(page, `(?m)^go_presize_budget_limit_bytes 1048576$`)
		}
	},
	"an unknown format is refused": func(s shapes) {
		_, address := s.start("")
		message := s.get(address+"/debug/pprof/presize?format=JSON", http.StatusBadRequest)
		s.matches(message, `unknown format "JSON": use prometheus`)
	},
	"no way of dying loses anything": func(s shapes) {
		dir := s.TempDir()
		for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGTERM} {
			cmd, _ := s.start("maps=0,record=" + dir)
			s.equal("signal", cmd.Process.Signal(signal), nil)
			s.equal("death", cmd.Wait().Error(), "signal: "+signal.String())
		}
		s.fails("on purpose", []string{"PRESIZE=maps=0,record=" + dir}, s.binary, "panic")
		s.checkCounted(s.report(dir), 30)
	},
	"the program can't tell": func(s shapes) {
		s.equal("goroutines", Output(s, []string{"PRESIZE=record=" + s.TempDir()}, s.binary, "goroutines"), "1\n")
	},
	"a bad folder gets one warning": func(s shapes) {
		for folder, script := range map[string]string{
			"missing": `exec "$0" counted`,
			".":       `ulimit -f 1; exec "$0" counted`,
			"./":      `ulimit -f 300; exec "$0" manystacks`,
		} {
			out := Output(s, []string{"PRESIZE=record=" + s.TempDir() + "/" + folder}, "sh", "-c", script, s.binary)
			s.matches(out, `\Apresize: .*\n\z`)
		}
	},
	"the endpoint serves the same": func(s shapes) {
		_, address := s.start("off,record=1")
		url := "http://" + address + "/debug/pprof/growth"
		s.checkPprof(url, countedInPprof)
		s.checkCounted(s.report(url), 10)
		delta := Output(s, []string{"PPROF_TMPDIR=" + s.TempDir()}, "go", "tool", "pprof", "-raw", url+"?seconds=1")
		s.equal("earlier work in a delta", strings.Contains(delta, "main.counted"), false)
		s.equal("the scrape itself in a delta", strings.Contains(delta, "pprof.presize"), false)

		_, address = s.start("")
		s.fails("PRESIZE=record=1", nil, Presize(), "report", address+"/debug/pprof/growth")
		s.fails("mutex profile", nil, Presize(), "report", address+"/debug/pprof/mutex")
	},
	"a trace has a line for each event": func(s shapes) {
		tracing := []string{"PRESIZE=off,trace=1"}
		out := Output(s, tracing, s.binary, "swing") + Output(s, tracing, s.binary, "requests")
		for _, line := range []string{
			`alloc 0 KiB -> 2 KiB, \d+ bytes in use, in main.swing.func1`,
			`grow 32 KiB -> 64 KiB, \d{5} bytes in use, in main.dive`,
			`shrink 64 KiB -> 32 KiB, \d+ bytes in use, in main.swing.func1`,
			`release 32 KiB -> 0 KiB, 0 bytes in use, in sync`,
		} {
			s.matches(out, `(?m)^presize: goroutine \d+ `+line)
		}
	},
	"a CPU profile of a stock binary": func(s shapes) {
		stock, profile := filepath.Join(s.TempDir(), "stock"), filepath.Join(s.TempDir(), "cpu.pprof")
		Output(s, nil, "go", "build", "-o", stock, "./shapes")
		Output(s, nil, stock, "mixed", profile)
		r := s.report("-binary", stock, profile)
		if r.Stacks.Share <= 0 || r.Maps.Share <= 0 || r.Share > 1 {
			s.Errorf("stacks take %v, maps %v, and all growth %v", r.Stacks.Share, r.Maps.Share, r.Share)
		}
		s.find(r, model.Map, "main.countedMap")
		s.equal("lower bound", slices.ContainsFunc(r.Findings, func(f *model.Finding) bool {
			return f.Kind == model.Stack && f.Goroutines.LowerBound && f.Goroutines.Needed >= 32*kib
		}), true)
		s.fails("does not match the binary", nil, Presize(), "report", "-binary", Presize(), profile)
		s.fails("does not match the binary", nil, Presize(), "report", "-binary", Presize(), s.record("counted", "off"))
	},
}

func TestRecording(t *testing.T) {
	parallelIfShort(t)
	s := buildShapes(t)
	for name, check := range recordingBehaviours {
		t.Run(name, func(t *testing.T) { check(shapes{t, s.binary}) })
	}
}

func TestSkipsAreReported(t *testing.T) {
	parallelIfShort(t)
	s := shapes{t, filepath.Join(t.TempDir(), "containers")}
	fullest.run(t, nil, "build", "-o", s.binary, containerScenarios)
	dir := s.record("allocations", "slices=1")
	stock, sized := s.report(s.record("allocations", "off")), s.report(dir)
	const in = "github.com/presize-dev/presize/e2e/containers."
	for kind, c := range map[string]struct {
		function string
		learnt   int64
		percent  int64 // of the regrowths that are left: the large maps still split as in stock Go
	}{model.Slice: {in + "fillSlice", 3072 * 24, 50}, model.Map: {in + "fillMap", 1024 * 7 / 8, 66}} {
		before, after := s.find(stock, kind, c.function), s.find(sized, kind, c.function)
		s.equal("the size learnt", after.Learnt, c.learnt)
		s.equal("stock's skips", before.Skipped, int64(0))
		s.between("regrowths", after.Growths, 0, before.Growths*c.percent/100)
		s.between("regrowths and skips", after.Growths+after.Skipped, before.Growths*99/100, before.Growths*101/100)
	}
	text := Output(t, nil, Presize(), "report", "-top=0", dir)
	s.matches(text, "learnt a capacity of 3,072")
	s.matches(text, "skipping saved up to")
}
