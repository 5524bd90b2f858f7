package report

import (
	"io"
	"path"
	"testing"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/internal/profile/model"
)

// sampleReport names only one file that exists, so that its HTML is the same on every machine.
func sampleReport(t *testing.T) *model.Report {
	r := e2e.ReadStored[model.Report](t, "../model/testdata/v1.json")
	for _, f := range r.Findings {
		if f.File != "" {
			f.File = "/elsewhere/" + path.Base(f.File)
		}
	}
	r.Programs = []string{"shapes"}
	r.Findings[1].Goroutines.Crossing = "main.dive"
	r.Collector = &model.Collector{Nanos: 1e6, Share: 0.108, Collections: 12, LiveHeap: 1536 << 10}
	sleep := model.Sleep{Goroutines: 4000, Saved: 4000 * 3744}
	accept := model.Place{Function: "main.<accept>", File: "/elsewhere/server.go", Line: 31}
	r.Packing = &model.Packing{Sleep: sleep, Sites: []model.SleepSite{{Place: accept, Sleep: sleep}}}
	r.Findings[0].File, r.Findings[0].Line = "testdata/source.go", 5
	return r
}

func TestGoldenFiles(t *testing.T) {
	const top, width = 6, 80
	found := sampleReport(t)
	gateway := e2e.ReadStored[model.Report](t, "../model/testdata/v1-memory.json")
	e2e.CheckGolden(t, "growth.txt", func(w io.Writer) error { return Text(w, found, top, width) })
	e2e.CheckGolden(t, "growth.html", func(w io.Writer) error { return HTML(w, found, top) })
	e2e.CheckGolden(t, "memory.txt", func(w io.Writer) error { return Text(w, gateway, 3, width) })
	e2e.CheckGolden(t, "memory.html", func(w io.Writer) error { return HTML(w, gateway, 3) })
}
