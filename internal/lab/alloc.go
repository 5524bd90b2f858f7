package lab

import (
	"fmt"
	"slices"
)

// largestInBatch is the largest object that presize allocates from a batch.
const largestInBatch = 512

func allocation(w *workshop, e *Experiment) error {
	var plain, batched costs
	if _, err := w.run(stock, "", e.Name, &plain); err != nil {
		return err
	}
	if _, err := w.run(sized, "", e.Name, &batched); err != nil {
		return err
	}
	all := slices.Clone(plain)
	for _, c := range batched {
		if c.Name == "heap" {
			c.Name = "heap, presize"
			all = append(all, c)
		}
	}
	e.Values["costs"] = all

	sizes := all.bySize(e, "ns for one zeroed object with a pointer", "heap", "heap, presize", "stack", "pool")
	ratio := func(to string, size int) float64 { return all.of("heap, presize", size).Nanos / all.of(to, size).Nanos }
	small := sizes[0]
	e.Advice = fmt.Sprintf("With presize, an allocation takes %.2f of stock's time at %s and %.2f at %s. "+
		"At %[2]s that is %.1[5]f times a pool's time, and %.1[6]f times the stack's.",
		ratio("heap", small), sizeLabel(small), ratio("heap", largestInBatch), sizeLabel(largestInBatch),
		ratio("pool", small), ratio("stack", small))
	e.Notes = append(e.Notes, "Objects of over "+sizeLabel(largestInBatch)+" are allocated as in stock Go. "+
		"Each figure includes a call, and the heap's include collecting a heap that is otherwise empty.")
	return nil
}
