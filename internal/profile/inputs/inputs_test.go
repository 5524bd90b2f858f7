package inputs

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// These are as users have stored them. Never make them anew.
const (
	recordingV1 = "../model/testdata/v1.presize.gz"
	recordingV2 = "../model/testdata/v2.presize.gz"
	recordingV3 = "../model/testdata/v3.presize.gz"
	recordingV4 = "../model/testdata/v4.presize.gz"
	reportV1    = "../model/testdata/v1.json"

	// This one has the keys that were added for allocation and memory.
	reportOfMemory = "../model/testdata/v1-memory.json"
)

func load(t testing.TB, path string) []byte {
	data, _, err := fetch.Load(path, accept, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func find(t *testing.T, r *model.Report, function string) *model.Finding {
	t.Helper()
	i := slices.IndexFunc(r.Findings, func(f *model.Finding) bool { return f.Function == function })
	if i < 0 {
		t.Fatalf("no finding is of %s", function)
	}
	return r.Findings[i]
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func write(t testing.TB, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, inputs ...string) *model.Report {
	t.Helper()
	r, err := (&Reader{Progress: io.Discard}).Read(inputs)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRecordingVersion1StillOpensWhole(t *testing.T) {
	f := find(t, read(t, recordingV1), "main.countedStacks")
	equal(t, "growths", f.Growths, 40)
	equal(t, "stack needed", f.Goroutines.Needed, 32<<10)
	equal(t, "largest frame", f.Goroutines.LargestFrames(1)[0].Function, "main.dive")
	equal(t, "crossing call", f.Goroutines.Crossing, "main.dive")
}

func TestRecordingVersion2StillOpensWhole(t *testing.T) {
	r := read(t, recordingV2)
	f := find(t, r, "main.fillSlice")
	equal(t, "size learnt", f.Learnt, 3072*24)
	equal(t, "first allocations", f.FirstAllocations, 1000)
	if f.Skipped < 9000 {
		t.Errorf("%d regrowths were skipped, want at least 9,000", f.Skipped)
	}
	if r.Maps.SkippedCopy == 0 {
		t.Error("the copying that maps skipped is lost")
	}
}

func TestRecordingVersion3StillOpensWhole(t *testing.T) {
	r := read(t, recordingV3)
	equal(t, "packing on", r.Packing.On, true)
	equal(t, "sleepers' site", r.Packing.Sites[0].Function, "main.(*dormitory).admit")
	equal(t, "sleepers", r.Packing.Sites[0].Sleep, model.Sleep{Goroutines: 500, Saved: 500 * (4096 - 352)})
	equal(t, "collections", r.Collector.Collections, 2)
}

func TestRecordingVersion4StillOpensWhole(t *testing.T) {
	r := read(t, recordingV4)
	equal(t, "who allocates most", r.Allocated.Lines[0].Function, "main.discard")
	equal(t, "its objects", r.Allocated.Lines[0].Objects, 30)
	equal(t, "who holds most", r.Memory.Holding[0].Function, "main.retain")
	equal(t, "sleepers", r.Memory.Sleepers, 101)
	if r.Memory.Garbage == 0 || r.Savings.Packing == nil {
		t.Errorf("the garbage or the saving is lost: %+v, %+v", r.Memory, r.Savings)
	}
}

func TestJSONVersion1StillOpensWhole(t *testing.T) {
	for _, stored := range []string{reportV1, reportOfMemory} {
		var want bytes.Buffer
		if err := json.Compact(&want, load(t, stored)); err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(read(t, stored))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, stored, string(got), want.String())
	}
}

// cpuProfileOf makes a profile of stacks, innermost first, that each took a second.
func cpuProfileOf(sampleType string, stacks ...string) []byte {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: sampleType, Unit: "nanoseconds"}}, Period: 1e7}
	locations := map[string]*profile.Location{}
	for _, stack := range stacks {
		s := &profile.Sample{Value: []int64{1e9}}
		for name := range strings.FieldsSeq(stack) {
			if locations[name] == nil {
				f := &profile.Function{ID: uint64(len(locations) + 1), Name: name, Filename: "a.go", StartLine: 1}
				locations[name] = &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f, Line: 7}}}
				p.Function, p.Location = append(p.Function, f), append(p.Location, locations[name])
			}
			s.Location = append(s.Location, locations[name])
		}
		p.Sample = append(p.Sample, s)
	}
	var data bytes.Buffer
	_ = p.WriteUncompressed(&data)
	return data.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestEachSampleCountsOnce(t *testing.T) {
	const grow = "runtime.copystack runtime.newstack "
	data := cpuProfileOf("cpu",
		grow+"runtime.mallocgc runtime.growslice main.decode main.serve.gowrap1",
		grow+"main.walk main.task golang.org/x/sync/errgroup.(*Group).Go.func1",
		grow+strings.Repeat("main.walk ", 62),
		"runtime.memmove runtime.growslice bytes.growSlice bytes.(*Buffer).Write fmt.Fprintf main.log main.main",
		"runtime.newarray internal/runtime/maps.(*table).rehash runtime.mapassign main.index main.main",
		"runtime.schedule runtime.gopreempt_m runtime.newstack main.spin main.main",
		"runtime.copystack runtime.shrinkstack runtime.scanstack runtime.gcBgMarkWorker",
		"main.spin main.main",
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/debug/pprof/profile" {
			_, _ = w.Write(zipped(data))
		}
	}))
	defer server.Close()

	type summary struct {
		kind, function string
		line           int64
		share          float64
		caller         model.Place
		lowerBound     bool
	}
	want := []summary{
		{kind: "stack", function: "main.task", line: 1, share: 0.25, lowerBound: true},
		{kind: "map", function: "main.index", line: 7, share: 0.125},
		{kind: "slice", function: "fmt.Fprintf", line: 7, share: 0.125,
			caller: model.Place{Function: "main.log", File: "a.go", Line: 7}},
		{kind: "stack", function: "main.serve", line: 7, share: 0.125},
	}
	for _, input := range []string{write(t, t.TempDir(), "plain", data), server.URL + "/debug/pprof/", server.URL} {
		r := read(t, input)
		var got []summary
		for _, f := range r.Findings {
			lowerBound := f.Goroutines != nil && f.Goroutines.LowerBound
			caller := cmp.Or(f.Caller, &model.Place{})
			got = append(got, summary{f.Kind, f.Function, f.Line, f.Share, *caller, lowerBound})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the findings\n%+v, want\n%+v", input, got, want)
		}
		equal(t, "share", r.Share, 0.625)
		if !strings.Contains(r.Advice[0], "presize build") {
			t.Errorf("the first advice is %q, want it to name presize build", r.Advice[0])
		}
	}
}

func TestTheCollectorsShareLeavesOutIdleMarking(t *testing.T) {
	const worker = " runtime.gcBgMarkWorker.func2 runtime.systemstack runtime.gcBgMarkWorker"
	r := read(t, write(t, t.TempDir(), "cpu", cpuProfileOf("cpu",
		"runtime.gcDrain runtime.gcDrainMarkWorkerDedicated"+worker,
		"runtime.gcDrain runtime.gcDrainMarkWorkerIdle"+worker,
		"runtime.scanobject runtime.gcDrain runtime.gcDrainMarkWorkerIdle"+worker,
		"runtime.gcDrainN runtime.systemstack runtime.gcAssistAlloc runtime.mallocgc main.main",
		"runtime.gcWriteBarrier2 main.link main.main",
		"runtime.sweepone runtime.bgsweep",
		"runtime.mallocgc main.main",
		"main.spin main.main",
	)))
	equal(t, "collector", *r.Collector, model.Collector{Nanos: 3e9, Share: 0.375, IdleNanos: 2e9})
	equal(t, "share of growth", r.Share, 0)
	equal(t, "collector of an old recording", read(t, recordingV1).Collector, nil)
}

func TestAllocationIsApartFromGrowthAndTheCollector(t *testing.T) {
	r := read(t, write(t, t.TempDir(), "cpu", cpuProfileOf("cpu",
		"runtime.mallocgcSmallScanNoHeader runtime.mallocgc runtime.newobject main.main",
		"runtime.memclrNoHeapPointers runtime.mallocgcLarge runtime.mallocgc runtime.makeslice main.main",
		"runtime.sweepone runtime.bgsweep",
		"runtime.mallocgc runtime.growslice main.main",
		"runtime.gcDrainN runtime.systemstack runtime.gcAssistAlloc runtime.mallocgc main.main",
		"main.spin main.main", "main.spin main.main", "main.spin main.main",
	)))
	equal(t, "allocation", *r.Allocation, model.Allocation{Nanos: 3e9, Share: 0.375})
	equal(t, "time on small objects", r.Basis.SmallObjectNanos, 2e9)
	if saved := r.Savings.CPU; saved == nil || saved.Low <= 0 || saved.High >= 0.25 {
		t.Errorf("of a quarter of the time that it can make cheaper, presize is said to save %+v", saved)
	}

	patched := cpuProfileOf("cpu", "runtime.presizeAllocFill runtime.mallocgc main.main")
	equal(t, "savings of a patched program", read(t, write(t, t.TempDir(), "cpu", patched)).Savings, model.Savings{})
}

func TestTooFewSamplesGetNoAdvice(t *testing.T) {
	raw, err := profile.ParseData(cpuProfileOf("cpu", "runtime.copystack runtime.newstack main.f main.main"))
	if err != nil {
		t.Fatal(err)
	}
	for samples, want := range map[int64]bool{1: true, model.FewSamples - 1: true, model.FewSamples: false} {
		raw.Sample[0].Value[0] = samples * raw.Period
		var data bytes.Buffer
		_ = raw.Write(&data)
		r := read(t, write(t, t.TempDir(), "cpu", data.Bytes()))
		if r.TooFewSamples != want || r.WorthFixing == want || (len(r.Advice) == 0) != want {
			t.Errorf("%d samples: too few is %v, and the advice is %q", samples, r.TooFewSamples, r.Advice)
		}
	}
}

// refuses checks that inputs give an error of one line, with some text in it.
func refuses(t *testing.T, want string, inputs ...string) {
	t.Helper()
	_, err := new(Reader).Read(inputs)
	if err == nil {
		t.Errorf("got no error, want %q", want)
		return
	}
	cause := strings.TrimPrefix(err.Error(), inputs[0])
	if !strings.Contains(cause, want) || strings.Contains(cause, "\n") {
		t.Errorf("got %q, want one line with %q", err, want)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	whole, cpu := load(t, recordingV1), zipped(cpuProfileOf("cpu", "main.main"))
	changed := func(word int, value byte) []byte {
		data := slices.Clone(whole)
		data[word*layout.WordSize] = value
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{whole[:5], "cut off"},
		{whole[:len(whole)-1], "cut off"},
		{changed(layout.HeadVersion, layout.Version+1), fmt.Sprint("version ", layout.Version+1)},
		{changed(layout.HeadWords, 99), "damaged"},
		{cpu[:len(cpu)/2], "cut off"},
		{[]byte("hello\n"), "not a recording or a CPU profile"},
		{cpuProfileOf("alloc_objects", "main.main"), "heap profile"},
		{cpuProfileOf("delay", "main.main"), `"delay", not a CPU profile`},
		{cpuProfileOf("cpu"), "profile is empty"},
		{[]byte("goroutine profile: total 4\n"), "take it without ?debug"},
		{[]byte("heap profile: 1: 2 [3: 4] @ heap/1048576\n"), "has no TotalAlloc"},
		{cpuProfileOf("cpu", strings.Repeat("main.f ", 20_000)), "a sample has 20000 frames"},
		{append(cpuProfileOf("cpu", "main.main"), "\x12\x00"...), "profile is damaged"},
		{append(cpu[:len(cpu)-8:len(cpu)-8], "checksum"...), "gzip is damaged"},
		{[]byte(`{"inputs": [], "version": 2}`), "version 2"},
		{[]byte("\n{\n  \"version\": 1,,\n}"), "damaged at line 3, column 16: invalid character ','"},
		{[]byte("\ufeff{\"é\": 1,}"), "damaged at line 1, column 9"},
		{[]byte("{\"version\": 1}\n}"), "damaged at line 2, column 1"},
		{[]byte("{\n\"inputs\": \"two\",\n" + `"version": 1, "source": "recordings"}`), "damaged at line 2, column "},
		{[]byte(`{"name": "a package", "version": "1.0.0"}`), "not a JSON report"},
		{[]byte(`{"version": 1, "source": "recordings", "findings": [{}, null]}`), "finding 2 is null"},
		{[]byte(`{"version": 1, "name": "other"}`), "not a JSON report"},
	} {
		refuses(t, c.want, write(t, t.TempDir(), "input", c.data))
	}

	refuses(t, "no recordings", t.TempDir())
	refuses(t, "can't be merged", recordingV1, write(t, t.TempDir(), "cpu", cpu))
}

func TestOnlyAReportThatIsCutOffIsCalledSo(t *testing.T) {
	whole := bytes.TrimSpace(load(t, reportV1))
	for n := 1; n < len(whole); n += 37 {
		want := fmt.Sprintf("cut off at line %d,", 1+bytes.Count(whole[:n-1], []byte("\n")))
		if _, err := parseStored(whole[:n]); !strings.Contains(fmt.Sprint(err), want) {
			t.Fatalf("the first %d bytes: got %v, want %q", n, err, want)
		}
		// A null byte is wrong anywhere in JSON.
		want = fmt.Sprintf("damaged at line %d,", 1+bytes.Count(whole[:n], []byte("\n")))
		if _, err := parseStored(append(whole[:n:n], 0)); !strings.Contains(fmt.Sprint(err), want) {
			t.Fatalf("a null after %d bytes: got %v, want %q", n, err, want)
		}
	}
}

func TestMergingSkipsTheTornAndKeepsOnlySites(t *testing.T) {
	whole, one := load(t, recordingV1), read(t, recordingV1)
	kept := func(copies int) int64 {
		dir := t.TempDir()
		for i := range copies {
			write(t, dir, fmt.Sprint(i, layout.Suffix), whole)
		}
		write(t, dir, "torn"+layout.Suffix, whole[:1000])
		write(t, dir, "empty"+layout.Suffix, nil)
		reader := &Reader{Pprof: &recording.ProfileBuilder{Rules: blame.Rules}}
		before := liveHeap()
		r, err := reader.Read([]string{dir, dir})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "recordings skipped", len(reader.Skipped), 2)
		equal(t, "regrowths of slices", r.Slices.Growths, int64(copies)*one.Slices.Growths)
		equal(t, "findings", len(r.Findings), len(one.Findings))
		defer runtime.KeepAlive(reader)
		return liveHeap() - before
	}
	if few, many := kept(10), kept(1000); many > few+64<<10 {
		t.Errorf("10 recordings keep %d bytes, and 1,000 keep %d", few, many)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties every sync.Pool
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func FuzzRead(f *testing.F) {
	// With the unused end cut away, mutations land where they matter.
	short := bytes.TrimRight(load(f, recordingV1), "\x00")
	short = append(short, make([]byte, 8)...)
	clear(short[layout.HeadLength*layout.WordSize:][:layout.WordSize])
	f.Add(short)
	f.Add(cpuProfileOf("cpu", "runtime.newstack main.f main.main", "runtime.growslice main.f"))
	f.Add(load(f, reportV1))
	f.Add(cpuProfileOf("inuse_space", "bufio.NewReaderSize main.f"))
	f.Add(cpuProfileOf("goroutine", "runtime.gopark runtime.chanrecv main.f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r Reader
		if recording.Is(data) {
			r.Pprof = &recording.ProfileBuilder{Rules: blame.Rules}
		}
		if r.add(data, true) != nil {
			return
		}
		if _, err := json.Marshal(r.report()); err != nil {
			t.Error(err)
		}
	})
}
