package lab

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/render/chart"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

func cliffs(w *workshop, e *Experiment) error {
	var plain, warmed []float64
	if _, err := w.run(stock, "", "cliffs", &plain); err != nil {
		return err
	}
	if _, err := w.run(sized, "", "cliffs", &warmed); err != nil {
		return err
	}
	grown, err := w.depthsOfGrowth()
	if err != nil {
		return err
	}
	found, left := spikes(plain), spikes(warmed)
	e.Values["spikes"], e.Values["spikes_with_presize"], e.Values["recorded_growth"] = found, left, grown

	e.row("Spike at depth", "stock, ns", "presize, ns", "growth recorded")
	explained := 0
	for _, depth := range found {
		recorded := "no"
		if slices.Contains(grown, depth) {
			recorded = "yes"
			explained++
		}
		e.row(strconv.Itoa(depth), chart.Figure(plain[depth]), chart.Figure(warmed[depth]), recorded)
	}
	e.row("Median of all", chart.Figure(median(plain)), chart.Figure(median(warmed)), "")
	e.Chart = depthChart("Median ns for time.Now, on a log scale",
		chart.Series{Name: "stock", Values: plain}, chart.Series{Name: "presize", Values: warmed})
	e.Chart.Log = true
	e.Advice = fmt.Sprintf("A call costs up to %.0f times its usual time at %d depths, "+
		"and a recording shows the stack growing at %d of them. With presize warmed up, %d such depths remain.",
		slices.Max(plain)/max(median(plain), 1), len(found), explained, len(left))
	return nil
}

// depthsOfGrowth returns those at which a recording has the stack grow in the timed call.
func (w *workshop) depthsOfGrowth() (depths []int, err error) {
	// The folder is given as ".", since its name may have a comma, which a setting can't.
	if _, err := w.run(sized, "off,record=.", "depths", nil); err != nil {
		return nil, err
	}
	paths, err := fetch.Recordings(w.Dir)
	if len(paths) == 0 {
		return []int{}, err // not every system can record to a file
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		return nil, err
	}
	rec, err := recording.Decode(data)
	if err != nil {
		return nil, err
	}
	// time.Since can grow the stack before it reads the clock.
	timed := func(f recording.Frame) bool { return f.Function == "main.timedNow" || f.Function == "time.Since" }
	for _, event := range rec.Events {
		if event.Kind != layout.StackGrowth || !slices.ContainsFunc(event.Stack, timed) {
			continue
		}
		depth := -1 // the frame at the bottom is depth 0
		for _, frame := range event.Stack {
			if frame.Function == "main.nowAt" {
				depth += int(frame.Repeats)
			}
		}
		depths = append(depths, depth)
	}
	slices.Sort(depths)
	return slices.Compact(depths), nil
}

// spikes finds each run of depths that cost far more than the median, and returns the
// costliest depth of each.
func spikes(nanos []float64) []int {
	// A growth takes microseconds, so this is well above the clock's jitter and well below a growth.
	const timesMedian, marginNanos = 3, 150
	found, threshold := []int{}, timesMedian*median(nanos)+marginNanos
	for depth, value := range nanos {
		switch {
		case value <= threshold:
		case depth == 0 || nanos[depth-1] <= threshold:
			found = append(found, depth)
		case value > nanos[found[len(found)-1]]:
			found[len(found)-1] = depth
		}
	}
	return found
}

func unwind(w *workshop, e *Experiment) error {
	var nanos []float64
	if _, err := w.run(stock, "", "unwind", &nanos); err != nil {
		return err
	}
	found, slope := steps(nanos)
	e.Values["steps"], e.Values["ns_per_frame"] = found, slope

	e.row("Depth", "ns", "")
	for depth, value := range nanos {
		if slices.Contains(found, depth) {
			e.row(strconv.Itoa(depth), chart.Figure(value), "a step up from "+chart.Figure(nanos[depth-1]))
		} else if depth%20 == 0 || depth == len(nanos)-1 {
			e.row(strconv.Itoa(depth), chart.Figure(value), "")
		}
	}
	e.Chart = depthChart("ns to return, with one reading of the clock", chart.Series{Name: "return", Values: nanos})
	e.Advice = fmt.Sprintf("Returning costs about %s ns a frame, with no lasting step at any depth.",
		chart.Figure(slope))
	if len(found) > 0 {
		e.Advice = fmt.Sprintf("Returning costs about %s ns a frame, and steps up at depth %s. "+
			"The stack did not move, so growth is not the cause, and no other was tested.",
			chart.Figure(slope), list(found))
	}
	return nil
}

// steps returns the depths at which a rising line jumps and stays up, and its usual slope.
func steps(nanos []float64) (found []int, slope float64) {
	// A step must last for a few depths, so that an outlier is none, and stand far out of the noise.
	const window, leastNanos, timesNoise = 4, 4, 6
	rises := make([]float64, len(nanos)-1)
	for i := range rises {
		rises[i] = nanos[i+1] - nanos[i]
	}
	slope = median(rises)
	wobbles := make([]float64, len(rises))
	for i, rise := range rises {
		wobbles[i] = math.Abs(rise - slope)
	}
	threshold := max(leastNanos, slope, timesNoise*median(wobbles))

	found = []int{}
	for at := window; at+window <= len(nanos); at++ {
		lasting := slices.Min(nanos[at:at+window]) - slices.Max(nanos[at-window:at]) - slope
		if lasting > threshold && (len(found) == 0 || at-found[len(found)-1] >= window) {
			found = append(found, at)
		}
	}
	return found, slope
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func depthChart(title string, series ...chart.Series) *chart.Chart {
	c := &chart.Chart{Title: title, XTitle: "depth", Series: series}
	for depth := range series[0].Values {
		c.Labels = append(c.Labels, strconv.Itoa(depth))
	}
	return c
}
