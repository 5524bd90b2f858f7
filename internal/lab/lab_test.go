package lab

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/presize-dev/presize/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func run(t *testing.T, name, gcflags string) *Experiment {
	results, err := Run(t.Context(), []string{name}, Options{Presize: []string{e2e.Presize()}, GCFlags: gcflags, Dir: t.TempDir(), Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	e := results.Experiments[0]
	if len(e.Table) < 3 || len(e.Chart.Lines(80)) < 5 || e.Advice == "" {
		t.Errorf("incomplete: %+v", e)
	}
	return e
}

func TestLimitsAreMeasured(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", e2e.Toolchains[0])
	for gcflags, want := range map[string][2]int{"": {131072, 65536}, "-smallframes": {65536, 16384}} {
		v := run(t, "limits", gcflags).Values
		if v["largest_variable"] != want[0] || v["largest_new"] != want[1] || v["largest_make"] != want[1] || v["large_frame_copies"] != 1 {
			t.Errorf("with %q: %v", gcflags, v)
		}
		grown, shrunk := v["growth"].([]int), slices.Clone(v["shrinking"].([]int))
		if slices.Reverse(shrunk); grown[1] != 2*grown[0] || !slices.Equal(shrunk, grown[len(grown)-len(shrunk):]) || v["overflow_limit"] != 1000000000 {
			t.Errorf("with %q: %v", gcflags, v)
		}
	}
}

// Where the spikes fall is a matter of time, and so for the benchmarks. That the
// timed call can grow the stack at every boundary is not.
func TestEveryCliffIsWithinTheTimedCall(t *testing.T) {
	depths := run(t, "cliffs", "").Values["recorded_growth"].([]int)
	cliffs := slices.CompactFunc(slices.Clone(depths), func(a, b int) bool { return max(a-b, b-a) < 10 })
	if len(cliffs) < 4 {
		t.Errorf("growth at depths %v", depths)
	}
}

func TestUnwindCoversEveryDepth(t *testing.T) {
	if labels := run(t, "unwind", "").Chart.Labels; len(labels) != 100 {
		t.Errorf("%d depths", len(labels))
	}
}

// The probe checks that each operation's data arrives. Here, it must also allocate
// what its name says.
func TestNoWorkIsCompiledAway(t *testing.T) {
	for name, wants := range map[string][]cost{
		"append": {
			{Name: "by element, with capacity", Bytes: 1024}, {Name: "in bulk", Bytes: 1024}, {Name: "in bulk, reused"},
			{Name: "in bulk, sync.Pool by value", Bytes: 24}, {Name: "in bulk, sync.Pool by pointer"}, {Name: "in bulk, bytebufferpool"},
		},
		"buffers":   {{Name: "stack", Size: 65536}, {Name: "heap", Size: 4096, Bytes: 8192}},
		"breakeven": {{Name: "escapes", Size: 64, Bytes: 64}, {Name: "stays local", Size: 65536}, {Name: "boxing", Bytes: 24}},
	} {
		measured := run(t, name, "").Values["costs"].(costs)
		for _, want := range wants {
			if got := measured.of(want.Name, want.Size); got.Bytes < want.Bytes || got.Bytes > want.Bytes*1.01+4 {
				t.Errorf("%s: %+v, want %v bytes", name, got, want.Bytes)
			}
		}
	}
}

func TestSpikesAndStepsOnSeededSamples(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		flat, rising := make([]float64, 1000), make([]float64, 100)
		for i := range flat {
			flat[i] = 60 + 40*random.Float64()
		}
		for i := range rising {
			rising[i] = 2*float64(i) + random.Float64()
		}
		rising[50] += 40 // an outlier is no step
		if found, _ := steps(rising); len(found)+len(spikes(flat)) > 0 {
			t.Fatalf("seed %d: found something in noise", seed)
		}
		flat[17], flat[18], flat[658] = 900, 1000, 30000
		for i := 31; i < len(rising); i++ {
			rising[i] += 15
		}
		if found, _ := steps(rising); !slices.Equal(found, []int{31}) || !slices.Equal(spikes(flat), []int{18, 658}) {
			t.Fatalf("seed %d: steps at %v, and spikes at %v", seed, found, spikes(flat))
		}
	}
}

func TestVersion1KeepsEveryField(t *testing.T) { e2e.CheckStored[Results](t, "testdata/v1.json") }
