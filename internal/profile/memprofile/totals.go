package memprofile

import (
	"bytes"
	"fmt"
)

// Totals are the runtime's own counts, in bytes. They are exact and up to date, as no profile is.
type Totals struct {
	Stacks    int64
	Heap      int64 // all that is not given back to the system, free or not
	Objects   int64 // live or not
	Allocated int64 // since the program began
	Goal      int64 // at which the heap is next collected
}

// IsTotals reports whether some bytes start the text form of a heap profile, which ends with them.
func IsTotals(start []byte) bool { return bytes.HasPrefix(start, []byte("heap profile: ")) }

// ReadTotals reads the end of a heap profile that was taken with debug=1.
func ReadTotals(text []byte) (*Totals, error) {
	_, stats, _ := bytes.Cut(text, []byte("\n# runtime.MemStats"))
	t := new(Totals)
	var reserved, released int64
	for _, field := range []struct {
		name  string
		value *int64
	}{
		{"TotalAlloc", &t.Allocated}, {"HeapAlloc", &t.Objects}, {"HeapSys", &reserved},
		{"HeapReleased", &released}, {"Stack", &t.Stacks}, {"NextGC", &t.Goal},
	} {
		var size uint64 // the goal is nearly 1<<64 under GOGC=off
		_, rest, _ := bytes.Cut(stats, []byte("\n# "+field.name+" = "))
		if _, err := fmt.Fscan(bytes.NewReader(rest), &size); err != nil {
			return nil, fmt.Errorf("the heap profile's text has no %s: it is cut off or damaged", field.name)
		}
		*field.value = int64(min(size, largestValue))
	}
	t.Heap = max(reserved-released, t.Objects)
	return t, nil
}
