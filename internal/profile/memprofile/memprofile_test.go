package memprofile

import (
	"bytes"
	"math"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

func own(t testing.TB, name string, debug int) []byte {
	var data bytes.Buffer
	if err := pprof.Lookup(name).WriteTo(&data, debug); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func parse(t *testing.T, data []byte) *profile.Profile {
	raw, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

// An object of this size is missed by the profiler once in 1e14 times.
const sureToBeSampled = 16 << 20

var kept [][]byte

//go:noinline
func allocate(n int) {
	for range n {
		kept = append(kept, make([]byte, sureToBeSampled))
	}
}

func TestAHeapProfileHasWhatWasAllocatedAndWhatIsLive(t *testing.T) {
	allocate(3)
	kept = slices.Clone(kept[:1])
	defer func() { kept = nil }()
	for range 10 {
		own(t, "heap", 0) // each takes a compressor, which must not show
	}
	runtime.GC()

	h := ReadHeap(parse(t, own(t, "allocs", 0)))
	if !h.IsOfAllocations || ReadHeap(parse(t, own(t, "heap", 0))).IsOfAllocations {
		t.Error("the two kinds of profile are not told apart")
	}
	var got Allocation
	for _, a := range h.Allocations {
		if a.Size == sureToBeSampled && strings.HasSuffix(a.Stack[0].Function, ".allocate") {
			got = a
		}
		if len(a.Stack) > 0 && strings.HasPrefix(a.Stack[0].Function, "compress/") {
			t.Errorf("the profiler's own %s is counted", a.Stack[0].Function)
		}
	}
	if got.Samples != 3 || got.Objects() != 3 || got.Live != sureToBeSampled {
		t.Errorf("got %d samples of %d objects, with %d bytes live", got.Samples, got.Objects(), got.Live)
	}
}

func TestEachKindOfWaitIsNamed(t *testing.T) {
	var locked sync.Mutex
	locked.Lock()
	defer locked.Unlock()
	done, never := make(chan struct{}), make(chan struct{})
	defer close(done)
	for range 50 {
		go func() { <-done }()
		go func() {
			select {
			case <-done:
			case <-never:
			}
		}()
		go func() { locked.Lock(); defer locked.Unlock() }()
		go time.Sleep(time.Hour)
	}
	waiters := func() []Waiters { return ReadGoroutines(parse(t, own(t, "goroutine", 0))).Waiters }
	for _, on := range []string{"a channel", "a select", "a lock or a WaitGroup", "time.Sleep"} {
		isAllParked := func(w Waiters) bool { return w.On == on && w.Count >= 50 }
		for tries := 0; !slices.ContainsFunc(waiters(), isAllParked); tries++ {
			if tries == 1000 {
				t.Fatalf("no 50 goroutines wait on %s", on)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func TestSamplesAreScaledAsPprofScalesThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, samples := rapid.Int64Range(8, 1<<26).Draw(t, "size"), rapid.Int64Range(1, 1e6).Draw(t, "samples")
		period := rapid.SampledFrom([]int64{0, 1, 4096, layout.UsualSamplePeriod}).Draw(t, "period")
		e := recording.Event{Kind: layout.Allocation, Count: samples, Copied: samples * size, Unit: period}
		got := HeapOf(&recording.Recording{Events: []recording.Event{e}}).Allocations[0]

		// A sample stands for at least itself and a period, and for no more than both.
		if period == 0 {
			period = layout.UsualSamplePeriod
		}
		if each := float64(got.Bytes) / float64(samples); math.Ceil(each) < float64(max(size, period)) ||
			each > float64(size+period) {
			t.Errorf("a sample of %d bytes in every %d stands for %v", size, period, each)
		}
	})
}

func TestTotalsAreTheRuntimesOwn(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	text := own(t, "heap", 1)
	runtime.ReadMemStats(&after)
	for _, text := range [][]byte{text, bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))} {
		totals, err := ReadTotals(text)
		if err != nil || !IsTotals(text) {
			t.Fatalf("the text is not read: %v", err)
		}
		if allocated := uint64(totals.Allocated); allocated < before.TotalAlloc || allocated > after.TotalAlloc {
			t.Errorf("%d bytes were allocated, want from %d to %d", allocated, before.TotalAlloc, after.TotalAlloc)
		}
		if totals.Stacks <= 0 || totals.Objects <= 0 || totals.Goal <= 0 {
			t.Errorf("some of the totals are missing: %+v", totals)
		}
	}
}

func FuzzReadTotals(f *testing.F) {
	const heading = "\n# runtime.MemStats"
	_, stats, _ := strings.Cut(string(own(f, "heap", 1)), heading)
	f.Add([]byte(heading + stats))
	f.Fuzz(func(t *testing.T, text []byte) {
		if totals, err := ReadTotals(text); err == nil && (totals.Objects < 0 || totals.Heap < totals.Objects) {
			t.Errorf("the totals are impossible: %+v", totals)
		}
	})
}
