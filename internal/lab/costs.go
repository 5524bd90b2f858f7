package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/presize-dev/presize/internal/render/chart"
)

// A cost is what the specimen measured for one operation.
type cost struct {
	Name        string  `json:"name"`
	Size        int     `json:"size,omitempty"`
	Nanos       float64 `json:"ns"`
	Allocations float64 `json:"allocations"`
	Bytes       float64 `json:"bytes"`
}

type costs []cost

func (w *workshop) costs(b build, e *Experiment) (c costs, err error) {
	_, err = w.run(b, "", e.Name, &c)
	e.Values["costs"] = c
	return c, err
}

func (c costs) of(name string, size int) cost {
	return c[slices.IndexFunc(c, func(k cost) bool { return k.Name == name && k.Size == size })]
}

// bySize fills in a table and a chart, with a column and a line for each name.
func (c costs) bySize(e *Experiment, title string, names ...string) (sizes []int) {
	e.row(append([]string{"ns"}, names...)...)
	e.Chart = &chart.Chart{Title: title + ", on a log scale", XTitle: "size", Log: true}
	e.Chart.Series = make([]chart.Series, len(names))
	for _, first := range c {
		if first.Name != names[0] {
			continue
		}
		sizes = append(sizes, first.Size)
		cells := []string{sizeLabel(first.Size)}
		e.Chart.Labels = append(e.Chart.Labels, cells[0])
		for i, name := range names {
			nanos := c.of(name, first.Size).Nanos
			cells = append(cells, chart.Figure(nanos))
			e.Chart.Series[i] = chart.Series{Name: name, Values: append(e.Chart.Series[i].Values, nanos)}
		}
		e.row(cells...)
	}
	return sizes
}

func appending(w *workshop, e *Experiment) error {
	b := withPeers
	if _, err := w.binary(b); err != nil && w.ctx.Err() == nil {
		b = stock
		e.Notes = append(e.Notes, "valyala/bytebufferpool could not be fetched and built, so it is left out.")
	}
	c, err := w.costs(b, e)
	if err != nil {
		return err
	}
	e.row("", "ns", "allocations", "bytes")
	e.Chart = &chart.Chart{Title: "ns to build 1 KiB", Bars: true, Series: []chart.Series{{Name: "ns"}}}
	for _, k := range c {
		e.row(k.Name, chart.Figure(k.Nanos), fmt.Sprintf("%.0f", k.Allocations), fmt.Sprintf("%.0f", k.Bytes))
		e.Chart.Labels = append(e.Chart.Labels, k.Name)
		e.Chart.Series[0].Values = append(e.Chart.Series[0].Values, k.Nanos)
	}
	share := func(name, of string) float64 { return c.of(name, 0).Nanos / c.of(of, 0).Nanos }
	fastest := slices.MinFunc(c, func(a, b cost) int { return cmp.Compare(a.Nanos, b.Nanos) })
	e.Advice = fmt.Sprintf("Against appending by element, a capacity takes %.2f of the time and one bulk append %.2f. "+
		"The fastest is %q, and a sync.Pool takes %.1f times as long by value as by pointer.",
		share("by element, with capacity", "by element"), share("in bulk", "by element"), fastest.Name,
		share("in bulk, sync.Pool by value", "in bulk, sync.Pool by pointer"))
	return nil
}

func buffers(w *workshop, e *Experiment) error {
	c, err := w.costs(stock, e)
	if err != nil {
		return err
	}
	sizes := c.bySize(e, "ns for each buffer size",
		"stack", "heap", "pool", "zeroing", "go stack", "go heap", "go pool")
	small, large := sizes[0], sizes[len(sizes)-1]
	ratio := func(name, to string, size int) float64 { return c.of(name, size).Nanos / c.of(to, size).Nanos }
	choice := "On new goroutines, use a pool"
	if ratio("go stack", "go pool", large) <= 1 {
		choice = "The stack does even on new goroutines"
	}
	e.Advice = fmt.Sprintf("On a warm goroutine, the stack takes %.2f times a pool's time at %s and %.2f at %s, "+
		"where zeroing is %.0f%% of it. %s: there it takes %.2f and %.2f times.",
		ratio("stack", "pool", small), sizeLabel(small), ratio("stack", "pool", large), sizeLabel(large),
		100*ratio("zeroing", "stack", large),
		choice, ratio("go stack", "go pool", small), ratio("go stack", "go pool", large))
	e.Notes = append(e.Notes, `"go" is on a new goroutine each time. `+
		`"zeroing" is clearing both buffers alone, which the stack and the heap do and a pool does not.`)
	for _, size := range sizes {
		if c.of("stack", size).Allocations >= 1 {
			e.Notes = append(e.Notes, "At "+sizeLabel(size)+", the compiler moved the stack's buffers to the heap.")
		}
	}
	return nil
}

func breakEven(w *workshop, e *Experiment) error {
	c, err := w.costs(stock, e)
	if err != nil {
		return err
	}
	sizes := c.bySize(e, "ns for one zeroed object", "escapes", "stays local", "pooled")
	// poolWins returns the size from which the pool is always clearly faster, or 0.
	poolWins := func(name string) (from int, phrase string) {
		// Timings in one process differ by some percent by chance, so a win takes a tenth.
		const clearly = 0.9
		for _, size := range slices.Backward(sizes) {
			if c.of("pooled", size).Nanos > clearly*c.of(name, size).Nanos {
				break
			}
			from = size
		}
		if from == 0 {
			return 0, "at no size up to " + sizeLabel(sizes[len(sizes)-1])
		}
		return from, "from " + sizeLabel(from)
	}
	alone := func(name string) string {
		return fmt.Sprintf("%.1f", max(c.of(name, 0).Nanos-c.of("call", 0).Nanos, 0))
	}
	var escaping, local string
	e.Values["pool_wins_if_escaping"], escaping = poolWins("escapes")
	e.Values["pool_wins_if_local"], local = poolWins("stays local")
	e.Advice = fmt.Sprintf("A pool is 10%% faster %s for a value that escapes, and %s for one that doesn't. "+
		"Its type assertion costs %s ns, and boxing a non-pointer to Put it %s ns.",
		escaping, local, alone("assertion"), alone("boxing"))
	e.Notes = append(e.Notes, fmt.Sprintf("Each figure in the table includes a call, which alone takes %s ns. "+
		"The heap is otherwise empty, so collections are as cheap as they get.", chart.Figure(c.of("call", 0).Nanos)))
	return nil
}
