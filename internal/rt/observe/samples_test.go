package observe

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// sample does what mProf_Malloc would, and returns what the profiler would look the record up by.
func sample(record *memRecord, size uintptr) (key uintptr, depth int) {
	calls := []uintptr{1, 2, 3}
	counted, depth := Sampled(size, calls, len(calls))
	record.presizeSamples.latest.Store(counted)
	return calls[0], depth
}

func TestSamplesKeepTheirRateAndTheirLiveCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		startRecording()
		var records [3]memRecord // which share their blocks
		wantByRate := map[int64]int64{}
		for range rapid.IntRange(1, 50).Draw(t, "steps") {
			record := &records[rapid.IntRange(0, len(records)-1).Draw(t, "record")]
			MemProfileRate = rapid.SampledFrom([]int{1, layout.UsualSamplePeriod}).Draw(t, "rate")
			sample(record, 64)
			wantByRate[int64(MemProfileRate)]++
			record.active.allocs = rapid.UintptrRange(0, 5).Draw(t, "births")
			record.active.frees = rapid.UintptrRange(0, 5).Draw(t, "deaths")
			Swept(record)
		}
		var live int64
		for _, e := range counted(readBack(t)) {
			if e.Count != wantByRate[e.Unit] {
				t.Errorf("%d samples have the rate %d, want %d", e.Count, e.Unit, wantByRate[e.Unit])
			}
			live += e.Live()
		}
		var wantLive int64
		for i := range records {
			wantLive += max(int64(records[i].active.allocs)-int64(records[i].active.frees), 0)
		}
		if live != wantLive {
			t.Errorf("%d samples are live, want %d", live, wantLive)
		}
	})
}

func TestSamplesOfEndlessCallStacksAreBounded(t *testing.T) {
	const samples = 1 << 16
	startRecording()
	keys := map[uintptr]bool{}
	for path := range uintptr(samples) {
		// Each call stack has 40 different places, and the first 16 tell it from all the others.
		getg().calls = nil
		for depth := range uintptr(40) {
			getg().calls = append(getg().calls, 1+2*depth+path>>depth&1)
		}
		key, depth := sample(new(memRecord), 64)
		if depth != 1 || ^key >= layout.MaxSize {
			t.Fatalf("the profiler is to keep %d frames, from %#x, which a heap dump may take for code", depth, key)
		}
		keys[key] = true
	}
	var all int64
	for _, e := range counted(readBack(t)) {
		all += e.Count
	}
	if all != samples || len(keys) > 9001 || arena.used > 3<<20 {
		t.Errorf("%d samples were counted, in %d records and %d bytes", all, len(keys), arena.used)
	}
}

func TestSamplesLeaveAProgramsOwnProfileAlone(t *testing.T) {
	startRecording()
	disableMemoryProfiling = false
	if key, depth := sample(new(memRecord), 64); key != 1 || depth != 3 {
		t.Errorf("the call stack starts with %d, and has %d frames", key, depth)
	}
}
