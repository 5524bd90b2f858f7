package advice

import (
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/growth"
)

// adviceOn returns the advice on a report whose one finding takes a tenth of the CPU time.
func adviceOn(f growth.Finding) string {
	f.Cost = growth.Cost{Nanos: 1e9, Share: 0.1}
	r := &growth.Report{Findings: []*growth.Finding{&f}}
	*r.Total(f.Kind) = f.Cost
	Write(r)
	return strings.Join(r.Advice, "\n")
}

func at(function, file string) growth.Place {
	return growth.Place{Function: function, File: file, Line: 7}
}

func TestOnlyTheProgramsOwnCodeIsToBeEdited(t *testing.T) {
	const edit = "that grows at"
	for place, want := range map[growth.Place]string{
		at("main.fill", "/src/app/main.go"):                                            edit + " main.go:7",
		at("main.fill", "example.test/app@v1.2.3/main.go"):                             edit + " main.go:7",
		at("example.test/app/db.Load", "/home/a@vpn/app/db/db.go"):                     edit + " db.go:7",
		at("example.test/app/vendor.List", "/src/app/vendor/list.go"):                  edit + " list.go:7",
		at("encoding/json.Marshal", "/go/src/encoding/json/encode.go"):                 "in the standard library",
		at("example.test/yaml.emit", "/mod/example.test/yaml@v0.0.0-2026-abc/emit.go"): "in a dependency",
		at("example.test/yaml.emit", "/src/app/vendor/example.test/yaml/emit.go"):      "in a dependency",
	} {
		for _, kind := range []string{growth.Slice, growth.Map} {
			got := adviceOn(growth.Finding{Kind: kind, Place: place})
			if !strings.Contains(got, want) || strings.Contains(got, edit) != strings.Contains(want, edit) {
				t.Errorf("the advice on %v is %q, want %q", place, got, want)
			}
		}
	}
}

func TestGrowthInALibraryNamesItsCaller(t *testing.T) {
	caller := at("main.log", "/src/log.go")
	got := adviceOn(growth.Finding{Kind: growth.Slice, Place: at("fmt.Fprintf", "fmt/print.go"), Caller: &caller})
	if want := "is called from log.go:7"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheProgramsOwnFramesAreToBeShrunk(t *testing.T) {
	for function, wantShrink := range map[string]bool{"main.handle": true, "encoding/json.Marshal": false} {
		goroutines := &growth.Goroutines{Path: []growth.Frame{{Place: at(function, "a.go")}}}
		site := at("net/http.(*Server).Serve", "net/http/server.go")
		got := adviceOn(growth.Finding{Kind: growth.Stack, Place: site, Goroutines: goroutines})
		if strings.Contains(got, "shrink") != wantShrink {
			t.Errorf("with a large frame in %s, the advice is %q", function, got)
		}
	}
}

func TestASiteThatNeedsMoreThanMaxstackIsToldHowMuch(t *testing.T) {
	for needed, want := range map[int64]string{
		256 << 10: "", 512 << 10: "maxstack=512k", 1 << 20: "maxstack=1m", 32 << 20: "maxstack=32m", 64 << 20: "",
	} {
		got := adviceOn(growth.Finding{Kind: growth.Stack, Goroutines: &growth.Goroutines{Needed: needed}})
		if !strings.Contains(got, want) || strings.Contains(got, "maxstack=") != (want != "") {
			t.Errorf("for a need of %d, the advice is %q", needed, got)
		}
	}
}

func TestHeadroomIsAdvisedWhereItWouldPay(t *testing.T) {
	costly := func(collections, live int64) growth.Collector {
		return growth.Collector{Nanos: 1e9, Share: 0.2, Collections: collections, LiveHeap: live}
	}
	for _, c := range []struct {
		source    string
		collector growth.Collector
		want      string
	}{
		{growth.FromRecordings, costly(500, 1<<20), "-set heap=16m build"},
		{growth.FromRecordings, costly(500, 6<<20), "-set heap=32m build"},
		{growth.FromRecordings, costly(500, 30<<20), "-set heap=64m build"},
		{growth.FromRecordings, costly(500, 1<<30), "raise GOGC"},
		{growth.FromRecordings, costly(2, 1<<20), "nothing worth fixing"},
		{growth.FromProfiles, costly(0, 0), "If under 16 MiB is live, add headroom"},
		{growth.FromProfiles, growth.Collector{Nanos: 1e9, Share: 0.01, IdleNanos: 50e9}, "nothing worth fixing"},
	} {
		r := &growth.Report{Source: c.source, Collector: &c.collector}
		Write(r)
		if len(r.Advice) != 1 || !strings.Contains(r.Advice[0], c.want) {
			t.Errorf("the advice on %+v is %q, want %q", c.collector, r.Advice, c.want)
		}
		if want := strings.Contains(r.Advice[0], "heap="); r.WorthFixing != want {
			t.Errorf("with the advice %q, WorthFixing is %v", r.Advice, r.WorthFixing)
		}
	}
}

func TestARecordedCollectorComesWithItsCaveat(t *testing.T) {
	for source, want := range map[string]bool{growth.FromRecordings: true, growth.FromProfiles: false} {
		r := &growth.Report{Source: source, Collector: &growth.Collector{Share: 0.2}}
		Write(r)
		if got := strings.Contains(strings.Join(r.Notes, " "), "timed by the clock"); got != want {
			t.Errorf("a report from %s has the notes %q", source, r.Notes)
		}
	}
}
