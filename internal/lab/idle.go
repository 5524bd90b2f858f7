package lab

import (
	"fmt"

	"github.com/presize-dev/presize/internal/render/chart"
)

// An idleCost is what the specimen measured of one waiting goroutine, on average.
type idleCost struct {
	FirstStackBytes float64 `json:"first_stack_bytes"`
	StackBytes      float64 `json:"stack_bytes"`
	WakeNanos       float64 `json:"wake_ns"`
	WakeAgainNanos  float64 `json:"wake_again_ns"`
}

func idle(w *workshop, e *Experiment) error {
	var plain, packed idleCost
	if _, err := w.run(stock, "", e.Name, &plain); err != nil {
		return err
	}
	if _, err := w.run(sized, "pack=1", e.Name, &packed); err != nil {
		return err
	}
	e.Values["stock"], e.Values["presize"] = plain, packed

	e.row("", "stock", "pack=1")
	e.row("bytes of stack at first", chart.Figure(plain.FirstStackBytes), chart.Figure(packed.FirstStackBytes))
	e.row("bytes after a second", chart.Figure(plain.StackBytes), chart.Figure(packed.StackBytes))
	e.row("ns to wake it and hear back", chart.Figure(plain.WakeNanos), chart.Figure(packed.WakeNanos))
	e.row("ns to do so again at once", chart.Figure(plain.WakeAgainNanos), chart.Figure(packed.WakeAgainNanos))
	e.Chart = &chart.Chart{
		Title: "bytes of stack for a waiting goroutine", Bars: true,
		Labels: []string{"stock, at first", "stock, after a second", "pack=1, at first", "pack=1, after a second"},
		Series: []chart.Series{{Name: "bytes", Values: []float64{
			plain.FirstStackBytes, plain.StackBytes, packed.FirstStackBytes, packed.StackBytes,
		}}},
	}
	e.Advice = fmt.Sprintf("With presize -set pack=1, a goroutine that has waited for a second holds %.2f of "+
		"stock's stack. Waking it takes %s ns, against %s.",
		packed.StackBytes/plain.StackBytes, chart.Figure(packed.WakeNanos), chart.Figure(plain.WakeNanos))
	e.Notes = append(e.Notes, "Packing is off by default. It lowers resident memory, and not the limit that "+
		"a container needs, since all sleepers may wake.")
	return nil
}
