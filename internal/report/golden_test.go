package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/frames"
	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/lab"
)

var update = flag.Bool("update", false, "write the golden files anew")

// storedSample reads the JSON sample that another package keeps in its testdata.
func storedSample[T any](t *testing.T, pkg string) *T {
	t.Helper()
	return readJSON[T](t, filepath.Join("..", pkg, "testdata", "v1.json"))
}

func readJSON[T any](t *testing.T, file string) *T {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	sample := new(T)
	if err := json.Unmarshal(data, sample); err != nil {
		t.Fatal(err)
	}
	return sample
}

// sampleReport names only one file that exists, so that its HTML is the same on every machine.
func sampleReport(t *testing.T) *growth.Report {
	r := storedSample[growth.Report](t, "growth")
	for _, f := range r.Findings {
		if f.File != "" {
			f.File = "/elsewhere/" + path.Base(f.File)
		}
	}
	r.Programs = []string{"shapes"}
	r.Findings[1].Goroutines.Crossing = "main.dive"
	r.Collector = &growth.Collector{Nanos: 1e6, Share: 0.108, Collections: 12, LiveHeap: 1536 << 10}
	sleep := growth.Sleep{Goroutines: 4000, Saved: 4000 * 3744}
	accept := growth.Place{Function: "main.<accept>", File: "/elsewhere/server.go", Line: 31}
	r.Packing = &growth.Packing{Sleep: sleep, Sites: []growth.SleepSite{{Place: accept, Sleep: sleep}}}
	r.Findings[0].File, r.Findings[0].Line = "testdata/source.go", 5
	return r
}

func TestGoldenFiles(t *testing.T) {
	const top, width = 6, 80
	found := sampleReport(t)
	gateway := readJSON[growth.Report](t, "../growth/testdata/v1-memory.json")
	compared := storedSample[compare.Result](t, "compare")
	compared.Tuning = &compare.Tuning{
		Tried:   []string{"heap=8m", "slices=1"},
		Advice:  "Use the settings heap=8m,slices=1.",
		Command: "presize -set shake=1 test ./... && presize -set maps=0,stacks=0,heap=8m,slices=1 build",
	}
	measured := storedSample[lab.Results](t, "lab")
	grown := frames.Function{Name: "main.connection", File: "/src/main.go", Line: 13, Size: 16424}
	generic := frames.Function{Name: "main.first[go.shape.int]", File: "/src/list.go", Line: 7, Size: 24}
	changes := []frames.Change{
		{Function: grown, Before: 16},
		{Function: generic, New: true},
		{Function: frames.Function{Name: "main.helper", File: "/src/main.go", Line: 7}, Before: 16416, Gone: true},
	}

	for name, render := range map[string]func(io.Writer) error{
		"growth.txt":       func(w io.Writer) error { return Text(w, found, top, width) },
		"growth.html":      func(w io.Writer) error { return HTML(w, found, top) },
		"memory.txt":       func(w io.Writer) error { return Text(w, gateway, 3, width) },
		"memory.html":      func(w io.Writer) error { return HTML(w, gateway, 3) },
		"compare.txt":      func(w io.Writer) error { return CompareText(w, compared, width) },
		"compare.html":     func(w io.Writer) error { return CompareHTML(w, compared) },
		"lab.txt":          func(w io.Writer) error { return LabText(w, measured, width) },
		"lab.html":         func(w io.Writer) error { return LabHTML(w, measured) },
		"frames.txt":       func(w io.Writer) error { return Frames(w, []frames.Function{grown, generic}, width) },
		"framechanges.txt": func(w io.Writer) error { return FrameChanges(w, changes, width) },
	} {
		t.Run(name, func(t *testing.T) {
			var got bytes.Buffer
			if err := render(&got); err != nil {
				t.Fatal(err)
			}
			checkGolden(t, name, got.Bytes())
		})
	}
}

// checkGolden compares output with testdata/NAME.golden or, under -update, writes that file.
func checkGolden(t *testing.T, name string, got []byte) {
	t.Helper()
	file := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(file, got, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("the output has changed. If that is meant, run with -update.\n%s", diff.Diff(file, want, "got", got))
	}
}
