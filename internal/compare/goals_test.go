package compare

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

const mib = 1 << 20

// traceOf returns that of a program whose collections found some MiB live. A negative one was forced.
func traceOf(peak float64, lives ...int) *heapTrace {
	var text strings.Builder
	for i, live := range lives {
		forced := map[bool]string{true: " (forced)"}[live < 0]
		fmt.Fprintf(&text, "a log line\ngc %d @0.1s 3%%: 0.1+2+0.1 ms clock, 0.1+0/1/0+0.1 ms cpu, 9->9->%d MB, "+
			"9 MB goal, 0 MB stacks, 0 MB globals, 1 P%s\n", i, max(live, -live), forced)
	}
	return &heapTrace{collections: readCollections(strings.NewReader(text.String()), true), peak: peak * mib}
}

func TestOnlyCollectionsAtFullSizeCount(t *testing.T) {
	for want, trace := range map[int]*heapTrace{
		0: traceOf(0, -150, -150), 1: traceOf(0, 4, 9, 18, 37, 70, 150), 3: traceOf(0, 9, 150, 140, 150),
		4: traceOf(0, 0, 0, 1, 0),
	} {
		if got := trace.countAt(trace.fullSize()); got != want {
			t.Errorf("%d of %v count, want %d", got, trace.collections, want)
		}
	}
}

func TestMemoryIsWhatTheGoalWillLetItReach(t *testing.T) {
	stock, short := traceOf(210, 50, 100, 100, 100), traceOf(150, 30)
	for _, c := range []struct {
		env  Env
		arm  *heapTrace
		want float64
	}{
		{Env{"GOGC=800"}, short, 910},
		{Env{"GOGC=800", "GOMEMLIMIT=500MiB"}, short, 510},
		{Env{"GOGC=off"}, short, math.Inf(1)},
		{Env{"GOGC=800"}, traceOf(900, 100, 100, 100), 0},
	} {
		if got := steadyPeak(stock, c.arm, nil, c.env) / mib; got != c.want {
			t.Errorf("with %v the peak is %v MiB, want %v", c.env, got, c.want)
		}
	}
}

// The line is from a catalogue of services. With GOGC=800, a long run of it found 112 to 121 MiB live.
func TestAHigherGOGCLetsMoreGarbageFloat(t *testing.T) {
	const assisted = "gc 7 @0.568s 22%: 0.022+115+0.006 ms clock, 0.022+27/25/0+0.006 ms cpu, " +
		"133->156->79 MB, 157 MB goal, 0 MB stacks, 0 MB globals, 1 P"
	for _, c := range []struct {
		line, percent string
		low, high     float64
	}{
		{assisted, "GOGC=800", 105, 125},
		{assisted, "GOGC=100", 79, 81},
		{strings.Replace(assisted, "+27/25/0+", "+0/25/0+", 1), "GOGC=800", 79, 79},
	} {
		live := readCollections(strings.NewReader(c.line), true)[0].under(Env{c.percent}).live / mib
		if live < c.low || live > c.high {
			t.Errorf("%v MiB are live in %+v", live, c)
		}
	}
}

// The line is the third at full size of that catalogue, with GOGC=200. A run ten times as long took 1,411 MiB.
func TestFloatingGarbageCountsAfterWholeCyclesToo(t *testing.T) {
	const line = "gc 8 @8.666s 12%: 0.046+1334+0.016 ms clock, 0.046+57/336/0+0.016 ms cpu, " +
		"1030->1212->406 MB, 1215 MB goal, 0 MB stacks, 0 MB globals, 1 P\n"
	stock := traceOf(674, 310, 310, 310)
	arm := &heapTrace{collections: readCollections(strings.NewReader(strings.Repeat(line, 3)), true)}
	if got := steadyPeak(stock, arm, nil, Env{"GOGC=200"}) / mib; math.Abs(got/1411-1) > 0.05 {
		t.Errorf("the peak is %v MiB", got)
	}
	// With these the goal is not from GOGC, so the runs themselves show the peak.
	for _, env := range []Env{{"GOGC=200", "GOMEMLIMIT=1300MiB"}, {"GOGC=800"}, {"GOGC=off"}} {
		if got := steadyPeak(stock, arm, nil, env); got != 0 {
			t.Errorf("with %v the peak is %v", env, got)
		}
	}
}

func FuzzReadCollections(f *testing.F) {
	f.Add("gc 1 @0s 0%: 0+2+0 ms clock, 0+1/1/0+0 ms cpu, 4->5->2 MB, " +
		"4 MB goal, 1 MB stacks, 0 MB globals, 2 P (forced)\n")
	f.Fuzz(func(t *testing.T, text string) {
		trace := &heapTrace{collections: readCollections(strings.NewReader(text), true)}
		if peak := steadyPeak(trace, new(heapTrace), nil, Env{"GOGC=400"}); peak < 4*leastGoal {
			t.Errorf("the peak is %v", peak)
		}
	})
}
