package observe

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// counted leaves out the overflow events that have counted nothing.
func counted(rec *recording.Recording) []recording.Event {
	return slices.DeleteFunc(rec.Events, func(e recording.Event) bool { return e.Count == 0 })
}

func TestWhatIsCountedIsReadBack(t *testing.T) {
	type place struct {
		kind       layout.Kind
		calls      string
		size, unit int64
	}
	type sums struct{ count, copied, largest int64 }
	rapid.Check(t, func(t *rapid.T) {
		r, want := startRecording(), map[place]sums{}
		for range rapid.IntRange(0, 300).Draw(t, "growths") {
			gp := getg()
			r.runOn(rapid.IntRange(0, len(processors)-1).Draw(t, "P"), gp)
			r.random = rapid.Uint32Range(0, 3).Draw(t, "random") // 0 makes a tally
			gp.calls = rapid.SliceOfNDistinct(rapid.UintptrRange(1, 3), 1, 2, rapid.ID).Draw(t, "calls")
			kind := rapid.SampledFrom([]layout.Kind{layout.SliceGrowth, layout.MapGrowth}).Draw(t, "kind")
			size, unit := rapid.Int64Range(1, 20).Draw(t, "size"), rapid.Int64Range(1, 2).Draw(t, "unit")
			recordGrowth(kind, 0, uintptr(size), uintptr(unit), uintptr(size/2))

			at := place{kind, fmt.Sprint(gp.calls), recording.RoundUp(size), unit}
			want[at] = sums{want[at].count + 1, want[at].copied + size/2, max(want[at].largest, size)}
		}
		rec := readBack(t)
		events, wallNanos := recording.Read(Snapshot())
		served := recording.Profile(events, wallNanos, recording.Rules{})
		stored := recording.Profile(rec.Events, rec.WallNanos, recording.Rules{})
		if !reflect.DeepEqual(served.Sample, stored.Sample) {
			t.Fatalf("the route serves %v, and the tools read %v", served, stored)
		}
		got := map[place]sums{}
		for _, e := range counted(rec) {
			var calls []int64
			for _, frame := range e.Stack {
				calls = append(calls, frame.Line)
			}
			at := place{e.Kind, fmt.Sprint(calls), recording.RoundUp(e.Largest), e.Unit}
			got[at] = sums{e.Count, e.Copied, e.Largest}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("read %v, want %v", got, want)
		}
	})
}

func TestTheHeaderIsReadBack(t *testing.T) {
	r := startRecording()
	r.now += 5000
	gcController.heapMarked = 1 << 20
	Collected()
	rec := readBack(t)
	got := fmt.Sprint(rec.Program, " ", rec.GoVersion, " ", rec.Sizing, rec.WallNanos, rec.Collections, rec.LiveHeap)
	if want := "./program go1.0 true 5000 1 1048576"; got != want {
		t.Errorf("the header has %s, want %s", got, want)
	}
}

func TestGoroutinesAreCountedUnderTheirLargestStack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := startRecording()
		parent := getg()
		var want [layout.StackSizes]int64
		for range rapid.IntRange(1, 20).Draw(t, "goroutines") {
			gp, largest := r.newGoroutine(2), 1
			Spawn(gp, parent)
			Run(gp)
			for _, rank := range rapid.SliceOfN(rapid.IntRange(1, 8), 0, 5).Draw(t, "ranks") {
				r.runOn(rapid.IntRange(0, len(processors)-1).Draw(t, "P"), parent)
				r.random = rapid.Uint32Range(0, 3).Draw(t, "random")
				r.moveStack(gp, 1024<<rank, 0)
				largest = max(largest, rank)
			}
			want[largest]++
		}
		// The first origin is the main goroutine's.
		if origins := readBack(t).Origins; len(origins) != 2 || origins[1].Sizes != want {
			t.Fatalf("the last of %d origins has %v, want %v", len(origins), origins[len(origins)-1].Sizes, want)
		}
	})
}

func TestRecursionIsFolded(t *testing.T) {
	r := startRecording()
	gp := getg()
	gp.calls = append(slices.Repeat([]uintptr{40, 80}, 1000), 1)
	r.moveStack(gp, 4096, 700)
	e := counted(readBack(t))[0]
	want := []recording.Frame{
		{Function: "main.f40", File: "main.go", Line: 40, Size: 40, Repeats: 1000},
		{Function: "main.f80", File: "main.go", Line: 80, Size: 80, Repeats: 1000},
		{Function: "main.f1", File: "main.go", Line: 1, Size: 1, Repeats: 1},
	}
	for i := range want {
		want[i].Bytes = (want[i].Size + int64(core.WordSize)) * want[i].Repeats
	}
	if !slices.Equal(e.Stack, want) || e.Kind != layout.StackGrowth || e.Copied != 100 || e.Nanos != 700 {
		t.Errorf("the growth is %+v, want the call stack %+v", e, want)
	}
}

func TestAFullArenaLosesNoCount(t *testing.T) {
	r := startRecording()
	r.random = 1
	gp := getg()
	gp.calls = make([]uintptr, growthFrames)
	for i := range gp.calls {
		gp.calls[i] = uintptr(10 + i)
	}
	var growths int64
	for header.word(layout.HeadDropped).Load() < 100 {
		growths++
		recordGrowth(layout.SliceGrowth, 0, 64, uintptr(growths), 0) // each unit needs a block of its own
	}
	rec := readBack(t)
	byFrames := map[int]int64{}
	for _, e := range counted(rec) {
		byFrames[len(e.Stack)] += e.Count
	}
	want := map[int]int64{growthFrames: growths - rec.Shortened - 100, shortStack: rec.Shortened, 0: 100}
	if !maps.Equal(byFrames, want) || rec.Dropped != 100 {
		t.Errorf("by their frames, the growths are %v, want %v; %d were dropped", byFrames, want, rec.Dropped)
	}
}

func TestATimingThatWouldCountOtherWorkIsThrownAway(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*fakeRuntime)
		want      int64
	}{
		"nothing":         {func(*fakeRuntime) {}, 300},
		"another P":       {func(r *fakeRuntime) { r.runOn(1, getg()) }, untimed},
		"descheduled":     {func(*fakeRuntime) { processors[0].schedtick++ }, untimed},
		"the stack moves": {func(*fakeRuntime) { getg().stack.hi += 4096 }, untimed},
		"another thread":  {func(r *fakeRuntime) { r.now += 1e6 }, untimed},
	} {
		r := startRecording()
		r.now = 1<<(64-tagBits) - 100 // the timer's bits are about to wrap
		timer := StartTimer()
		r.now += 300
		c.meanwhile(r)
		if got := stopTimer(timer, 64); got != c.want {
			t.Errorf("%s: the time is %d, want %d", name, got, c.want)
		}
	}
}

func TestABuffersOwnAppendIsNotCountedAsWell(t *testing.T) {
	startRecording()
	timer := TimeBuffer(128, true)
	SliceGrew(0, nil, 0, 1, 0, 128)
	BufferGrew(timer, 64, 60, 128)
	SliceGrew(0, nil, 0, 1, 0, 8)
	events := counted(readBack(t))
	if len(events) != 2 || events[0].Copied != 60 || events[1].Kind != layout.SliceFirst || events[1].Count != 1 {
		t.Errorf("the events are %+v, want a regrowth and a first allocation", events)
	}
}

func TestTheTraceOfAStacksLife(t *testing.T) {
	r := startRecording()
	core.Config.Trace = true
	gp := r.newGoroutine(2)
	Spawn(gp, getg())
	Run(gp)
	r.moveStack(gp, 32<<10, 0)
	r.moveStack(gp, 16<<10, 0)
	Packing(unsafe.Pointer(gp))
	r.moveStack(gp, 352, 0)
	Unpacking(unsafe.Pointer(gp))
	r.moveStack(gp, 16<<10, 0)
	Exit(gp)
	const want = `presize: goroutine 7 alloc 0 KiB -> 2 KiB, 100 bytes in use, in main.f2
presize: goroutine 7 grow 2 KiB -> 32 KiB, 100 bytes in use, in main.f2
presize: goroutine 7 shrink 32 KiB -> 16 KiB, 100 bytes in use, in main.f2
presize: goroutine 7 pack 16 KiB -> 352 B, 100 bytes in use, in main.f2
presize: goroutine 7 unpack 352 B -> 16 KiB, 100 bytes in use, in main.f2
presize: goroutine 7 release 16 KiB -> 0 KiB, 0 bytes in use, in main.f2
`
	if string(r.printed) != want {
		t.Errorf("the trace is\n%s\nwant\n%s", r.printed, want)
	}
}

func TestThereIsNoSnapshotOfALostFile(t *testing.T) {
	startRecording()
	clear(arenaMemory[:layout.HeadWords])
	header.set(layout.HeadUsed, uint64(arena.used)) // by a block that was being added
	if data, _ := Snapshot(); data != nil {
		t.Errorf("the snapshot has %d bytes", len(data))
	}
}
