package lab

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func run(t *testing.T, name, gcflags string) *Experiment {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs the specimen")
	}
	options := Options{Presize: e2e.Presize(), GCFlags: gcflags, Dir: t.TempDir(), Progress: func(string) {}}
	results, err := Run(t.Context(), []string{name}, options)
	if err != nil {
		t.Fatal(err)
	}
	e := results.Experiments[0]
	if len(e.Table) < 3 {
		t.Errorf("the table has only the rows %q", e.Table)
	}
	if lines := e.Chart.Lines(80); len(lines) < 5 {
		t.Errorf("the chart has only the lines %q", lines)
	}
	if e.Advice == "" {
		t.Error("there is no advice")
	}
	return e
}

func TestLimitsAreMeasured(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", e2e.Toolchains[0])
	for _, c := range []struct {
		gcflags        string
		variable, make int
	}{{"", 131072, 65536}, {"-smallframes", 65536, 16384}} {
		values := run(t, "limits", c.gcflags).Values
		for key, want := range map[string]int{
			"largest_variable":   c.variable,
			"largest_new":        c.make,
			"largest_make":       c.make,
			"large_frame_copies": 1,
			"overflow_limit":     1000000000,
		} {
			if values[key] != want {
				t.Errorf("with -gcflags=%s, %s is %v, want %d", c.gcflags, key, values[key], want)
			}
		}
		grown, shrunk := values["growth"].([]int), values["shrinking"].([]int)
		if grown[1] != 2*grown[0] {
			t.Errorf("with -gcflags=%s, a stack grew through %v, want it to double", c.gcflags, grown)
		}
		slices.Reverse(grown)
		if want := grown[:len(shrunk)]; !slices.Equal(shrunk, want) {
			t.Errorf("with -gcflags=%s, a stack shrank through %v, want %v", c.gcflags, shrunk, want)
		}
	}
}

// The spikes are times, which a test can't rely on. But a recording shows, without a
// clock, that the timed call is the one that grows the stack at each boundary.
func TestEveryCliffIsWithinTheTimedCall(t *testing.T) {
	depths := run(t, "cliffs", "").Values["recorded_growth"].([]int)
	cliffs := slices.CompactFunc(slices.Clone(depths), func(a, b int) bool { return max(a-b, b-a) < 10 })
	if len(cliffs) < 4 {
		t.Errorf("the stack grew at depths %v, want at least 4 that are far apart", depths)
	}
}

func TestAnIdleGoroutineIsPackedOnlyByPresize(t *testing.T) {
	values := run(t, "idle", "").Values
	plain, packed := values["stock"].(idleCost), values["presize"].(idleCost)
	if plain.StackBytes < 2000 || packed.StackBytes > plain.StackBytes/4 || packed.WakeNanos <= 0 {
		t.Errorf("stock has %+v, and presize has %+v", plain, packed)
	}
}

func TestUnwindCoversEveryDepth(t *testing.T) {
	if labels := run(t, "unwind", "").Chart.Labels; len(labels) != 100 {
		t.Errorf("the chart has %d depths, want 100", len(labels))
	}
}

// The specimen checks that each operation's data arrives. Here, it must also allocate
// what its name says.
func TestNoWorkIsCompiledAway(t *testing.T) {
	for name, wants := range map[string][]cost{
		"append": {
			{Name: "by element, with capacity", Bytes: 1024},
			{Name: "in bulk", Bytes: 1024},
			{Name: "in bulk, reused"},
			{Name: "in bulk, sync.Pool by value", Bytes: 24},
			{Name: "in bulk, sync.Pool by pointer"},
			{Name: "in bulk, bytebufferpool"},
		},
		"alloc": {
			{Name: "heap", Size: 64, Bytes: 64},
			{Name: "heap, presize", Size: 64, Bytes: 64},
			{Name: "stack", Size: 512},
			{Name: "pool", Size: 512},
		},
		"buffers": {
			{Name: "stack", Size: 65536},
			{Name: "heap", Size: 4096, Bytes: 8192},
		},
		"breakeven": {
			{Name: "escapes", Size: 64, Bytes: 64},
			{Name: "stays local", Size: 65536},
			{Name: "boxing", Bytes: 24},
		},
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
		check := func(what string, got []int, want ...int) {
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s at %v, want %v", seed, what, got, want)
			}
		}
		found, _ := steps(rising)
		check("steps in noise", found)
		check("spikes in noise", spikes(flat))

		flat[17], flat[18], flat[658] = 900, 1000, 30000
		for i := 31; i < len(rising); i++ {
			rising[i] += 15
		}
		found, _ = steps(rising)
		check("steps", found, 31)
		check("spikes", spikes(flat), 18, 658)
	}
}

func TestVersion1KeepsEveryField(t *testing.T) { e2e.CheckStored[Results](t, "testdata/v1.json") }
