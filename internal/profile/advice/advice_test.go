package advice

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// adviceOn returns the advice on a report whose one finding takes a tenth of the CPU time.
func adviceOn(f model.Finding) string {
	f.Cost = model.Cost{Nanos: 1e9, Share: 0.1}
	r := &model.Report{Findings: []*model.Finding{&f}}
	*r.Total(f.Kind) = f.Cost
	Write(r)
	return strings.Join(r.Advice, "\n")
}

func at(function, file string) model.Place {
	return model.Place{Function: function, File: file, Line: 7}
}

func TestOnlyTheProgramsOwnCodeIsToBeEdited(t *testing.T) {
	const edit = "that grows at"
	for place, want := range map[model.Place]string{
		at("main.fill", "/src/app/main.go"):                                            edit + " main.go:7",
		at("main.fill", "example.test/app@v1.2.3/main.go"):                             edit + " main.go:7",
		at("example.test/app/db.Load", "/home/a@vpn/app/db/db.go"):                     edit + " db.go:7",
		at("example.test/app/vendor.List", "/src/app/vendor/list.go"):                  edit + " list.go:7",
		at("encoding/json.Marshal", "/go/src/encoding/json/encode.go"):                 "in the standard library",
		at("example.test/yaml.emit", "/mod/example.test/yaml@v0.0.0-2026-abc/emit.go"): "in a dependency",
		at("example.test/yaml.emit", "/src/app/vendor/example.test/yaml/emit.go"):      "in a dependency",
	} {
		for _, kind := range []string{model.Slice, model.Map} {
			got := adviceOn(model.Finding{Kind: kind, Place: place})
			if !strings.Contains(got, want) || strings.Contains(got, edit) != strings.Contains(want, edit) {
				t.Errorf("the advice on %v is %q, want %q", place, got, want)
			}
		}
	}
}

// A profile of a steady server is a draw of samples, each of which is in growth by the same chance.
func TestChanceSeldomChangesTheAdviceOnGrowth(t *testing.T) {
	const reports = 200
	random := rand.New(rand.NewPCG(1, 2))
	for _, samples := range []int64{800, 3000} {
		for share, wantAdvice := range map[float64]bool{0.01: false, 0.02: false, 0.05: true} {
			wrong := 0
			for range reports {
				f := model.Finding{Kind: model.Slice, Place: at("main.fill", "/src/app/main.go")}
				for range samples {
					if random.Float64() < share {
						f.Nanos += 1e7
						f.Share += 1 / float64(samples)
					}
				}
				r := &model.Report{Samples: samples, Slices: f.Cost, Findings: []*model.Finding{&f}}
				Write(r)
				if r.WorthFixing != wantAdvice {
					wrong++
				}
			}
			if wrong > reports/20 {
				t.Errorf("with a share of %v in %d samples, %d of %d reports are wrong", share, samples, wrong, reports)
			}
		}
	}
}

func TestGrowthInALibraryNamesItsCaller(t *testing.T) {
	caller := at("main.log", "/src/log.go")
	got := adviceOn(model.Finding{Kind: model.Slice, Place: at("fmt.Fprintf", "fmt/print.go"), Caller: &caller})
	if want := "is called from log.go:7"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABufferThatGrowsInReadFromIsNotToldToHaveACapacity(t *testing.T) {
	place := at("main.fetch", "/src/app/main.go")
	for via, want := range map[string]string{"bytes.(*Buffer).ReadFrom": "bytes.MinRead", "": "give it a capacity"} {
		line := model.Line{Place: place, Makers: []model.Maker{{Route: model.Route{Via: via}}}}
		r := &model.Report{Allocated: &model.Allocated{Lines: []model.Line{line}}}
		if got := onSlices(r, &model.Finding{Kind: model.Slice, Place: place}); !strings.Contains(got, want) {
			t.Errorf("through %q, the advice is %q", via, got)
		}
	}
}

func TestOnlyTheProgramsOwnFramesAreToBeShrunk(t *testing.T) {
	for function, wantShrink := range map[string]bool{"main.handle": true, "encoding/json.Marshal": false} {
		goroutines := &model.Goroutines{Path: []model.Frame{{Place: at(function, "a.go")}}}
		site := at("net/http.(*Server).Serve", "net/http/server.go")
		got := adviceOn(model.Finding{Kind: model.Stack, Place: site, Goroutines: goroutines})
		if strings.Contains(got, "shrink") != wantShrink {
			t.Errorf("with a large frame in %s, the advice is %q", function, got)
		}
	}
}

func TestASiteThatNeedsMoreThanMaxstackIsToldHowMuch(t *testing.T) {
	for needed, want := range map[int64]string{
		256 << 10: "", 512 << 10: "maxstack=512k", 1 << 20: "maxstack=1m", 32 << 20: "maxstack=32m", 64 << 20: "",
	} {
		got := adviceOn(model.Finding{Kind: model.Stack, Goroutines: &model.Goroutines{Needed: needed}})
		if !strings.Contains(got, want) || strings.Contains(got, "maxstack=") != (want != "") {
			t.Errorf("for a need of %d, the advice is %q", needed, got)
		}
	}
}

func TestGOGCIsAdvisedWhereItWouldPay(t *testing.T) {
	costly := func(collections, live int64) *model.Collector {
		return &model.Collector{Nanos: 1e9, Share: 0.2, Collections: collections, LiveHeap: live}
	}
	const recordings, profiles = model.FromRecordings, model.FromProfiles
	filled := &model.Allocated{Amount: model.Amount{Bytes: 200 << 20}}
	for want, r := range map[string]*model.Report{
		"GOGC=400 should save most of that, with or without presize, for about 12 MiB": {
			Source: recordings, Collector: costly(500, 1<<20),
		},
		"about 3 GiB of extra memory": {Source: recordings, Collector: costly(500, 1<<30)},
		"three times the live heap":   {Source: profiles, Collector: costly(0, 0)},
		"much room already": {
			Source: recordings, Collector: costly(500, 10<<20), Basis: model.Basis{HeapGoal: 50 << 20},
		},
		"little room": {
			Source: recordings, Collector: costly(500, 60<<20), Basis: model.Basis{HeapGoal: 70 << 20},
		},
		"There is nothing":  {Source: recordings, Collector: costly(2, 1<<20)},
		"is nothing worth":  {Source: recordings, Collector: costly(20, 100<<20), Allocated: filled},
		"nothing worth fix": {Source: profiles, Collector: &model.Collector{Nanos: 1e9, Share: 0.01, IdleNanos: 50e9}},
	} {
		Write(r)
		wantWorth := !strings.Contains(want, "nothing")
		if len(r.Advice) != 1 || !strings.Contains(r.Advice[0], want) || r.WorthFixing != wantWorth {
			t.Errorf("the advice on %+v is %q, want %q", r.Collector, r.Advice, want)
		}
	}
}

func TestGRPCIsToldOfItsWorkers(t *testing.T) {
	f := &model.Finding{Kind: model.Stack, Goroutines: new(model.Goroutines)}
	f.Function, f.Cost = "google.golang.org/grpc.(*Server).serveStreams.func2.1", model.Cost{Nanos: 1e9, Share: 0.1}
	r := &model.Report{Findings: []*model.Finding{f}, Stacks: f.Cost, Basis: model.Basis{SizingOff: true}}
	r.Savings.CPU = &model.Range{Low: 0.1, High: 0.2}
	Write(r)
	if len(r.Advice) != 2 || !strings.Contains(r.Advice[0], "10% to 20%") ||
		!strings.Contains(r.Advice[1], "NumStreamWorkers") {
		t.Errorf("the advice is %q", r.Advice)
	}
}

func TestASmallGainIsNotWorthAPatchedRuntime(t *testing.T) {
	r := &model.Report{Memory: &model.Memory{OtherLiveHeap: 1 << 30}}
	r.Savings = model.Savings{CPU: &model.Range{High: 0.04}, Packing: &model.Range{Low: 10 << 20, High: 20 << 20}}
	Write(r)
	if r.WorthFixing || !strings.Contains(r.Advice[0], "stay with go build") {
		t.Errorf("the advice is %q", r.Advice)
	}
}

func TestAnOptionalFeatureIsAdvisedWithItsCost(t *testing.T) {
	saved := &model.Range{High: 100 << 20}
	for _, c := range []struct {
		savings model.Savings
		has     *settings.Settings
		want    []string
	}{
		{model.Savings{Packing: saved}, nil, []string{"-set pack=1", "not the limit", "microseconds more."}},
		{model.Savings{Packing: saved, PackingCost: 0.3}, nil, []string{"add up to 30% to the CPU time."}},
		{model.Savings{Packing: saved}, &settings.Settings{Stacks: true, MinStack: 8192}, []string{"no minstack"}},
		{model.Savings{Trimming: saved}, nil, []string{"-set trim=1", "costs a collection"}},
	} {
		r := &model.Report{Savings: c.savings, Memory: &model.Memory{Garbage: 200 << 20}}
		r.Basis.Settings = c.has
		Write(r)
		for _, want := range c.want {
			if !strings.Contains(r.Advice[0], want) {
				t.Errorf("the advice is %q, want %q", r.Advice, want)
			}
		}
	}
}

func TestAPredictionSaysWhatItTakesToBeOff(t *testing.T) {
	saved := &model.Range{High: 1}
	r := &model.Report{Source: model.FromProfiles, Savings: model.Savings{Packing: saved, Trimming: saved}}
	for basis, want := range map[model.Basis]bool{
		{}: false, {PresizeOn: true}: true, {PresizeOn: true, Settings: new(settings.Settings)}: false,
	} {
		r.Basis = basis
		Write(r)
		if strings.Contains(strings.Join(r.Notes, " "), "whether pack or trim is on") != want {
			t.Errorf("with %+v, the notes are %q", basis, r.Notes)
		}
	}
}

func TestMapsIsAdvisedOnlyWhereItCanLearn(t *testing.T) {
	for cost, want := range map[model.Cost]bool{
		{FirstAllocations: 1000}: true, {FirstAllocations: 1}: false, {FirstAllocations: 1000, Skipped: 5}: false,
	} {
		cost.Nanos, cost.Share = 1e9, 0.1
		f := &model.Finding{Kind: model.Map, Place: at("main.fill", "main.go"), Cost: cost}
		r := &model.Report{Findings: []*model.Finding{f}, Maps: cost}
		Write(r)
		if strings.Contains(r.Advice[0], "-set maps=1") != want {
			t.Errorf("the advice on %+v is %q", cost, r.Advice)
		}
	}
}

func TestReuseIsAdvisedOnlyWhereItIsTheUsersToDo(t *testing.T) {
	const compressor, library = "compress/flate.NewWriter", "example.test/middleware.Write"
	for _, c := range []struct {
		route   model.Route
		objects int64
		held    int64
		want    string
	}{
		{model.Route{Function: compressor, Via: "compress/gzip.(*Writer).Write"}, 1000, 0, "Reuse the writer"},
		{model.Route{Function: compressor, Via: library}, 1000, 0, "If you gave it to " + library},
		{model.Route{Function: "io.copyBuffer", Via: "io.Copy"}, 1000, 0, "io.CopyBuffer"},
		{model.Route{Function: "bufio.NewReaderSize", Via: "bufio.NewReader"}, 1000, 0, "calling its Reset"},
		{model.Route{Function: "main.serve"}, 1000, 0, "If that is a buffer"},

		// These are pooled already, a connection's own, small, few, and kept.
		{model.Route{Function: compressor, Via: "sync.(*Pool).Get", Pooled: true}, 1000, 0, "GOGC"},
		{model.Route{Function: "bufio.NewReaderSize", Via: "net/http.Get"}, 1000, 0, "GOGC"},
		{model.Route{Function: "main.serve"}, 1e7, 0, "GOGC"},
		{model.Route{Function: "main.serve"}, 10, 0, "GOGC"},
		{model.Route{Function: compressor, Via: "compress/gzip.(*Writer).Write"}, 1000, 1 << 29, "GOGC"},
	} {
		amount := model.Amount{Bytes: 1 << 30, Objects: c.objects}
		l := model.Line{Place: at("main.serve", "main.go"), Amount: amount, Share: 1, Nanos: 3e8}
		l.Makers = []model.Maker{{Route: c.route, Amount: amount}}
		r := &model.Report{
			Source: model.FromProfiles, CPUNanos: 1e9, Collector: &model.Collector{Nanos: 2e8, Share: 0.2},
			Allocated: &model.Allocated{Amount: amount, Samples: 2000, Lines: []model.Line{l}},
			Memory:    &model.Memory{Holding: []model.Line{{Place: l.Place, Amount: model.Amount{Bytes: c.held}}}},
		}
		Write(r)
		if len(r.Advice) != 1 || !strings.Contains(r.Advice[0], c.want) {
			t.Errorf("the advice on %+v is %q, want %q", c.route, r.Advice, c.want)
		}
	}
}

func TestALargeHeapGetsOnlyTheCuresThatFitIt(t *testing.T) {
	const live = 100 << 20
	for _, c := range []struct {
		collector   model.Collector
		goal        int64
		want, never string
	}{
		{model.Collector{Nanos: 1e9, Share: 0.2}, 2 * live, "-set mark=75", "little room"},
		{model.Collector{Nanos: 1e9, Share: 0.2, IdleNanos: 1e9}, 2 * live, "GOGC=400", "mark="},
		{model.Collector{Nanos: 1e7, Share: 0.01}, 2 * live, "GOMEMLIMIT bounds it", "mark="},
		{model.Collector{Nanos: 1e9, Share: 0.2}, live * 11 / 10, "little room", "limit"},
	} {
		r := &model.Report{Source: model.FromProfiles, Collector: &c.collector}
		r.Basis.MarkedHeap, r.Basis.HeapGoal = live, c.goal
		Write(r)
		if got := strings.Join(r.Advice, " "); !strings.Contains(got, c.want) || strings.Contains(got, c.never) {
			t.Errorf("the advice on %+v is %q", c, got)
		}
	}
}
