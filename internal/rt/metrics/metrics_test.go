package metrics

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

func TestASumIsOverAllPs(t *testing.T) {
	var thread m
	acquirem, releasem = func() *m { return &thread }, func(*m) {}
	lock, unlock = func(*mutex) {}, func(*mutex) {}
	allp = []*p{new(p), new(p), new(p)}
	before := Packed.Total()
	for i, delta := range []int64{5, -2, 4} {
		thread.p = puintptr(unsafe.Pointer(allp[i]))
		Count(Packed, delta)
	}
	thread.p = 0
	Count(Packed, 10)
	allp = allp[:1] // GOMAXPROCS has fallen
	if got := Packed.Total() - before; got != 17 {
		t.Errorf("the total has risen by %d, want 17", got)
	}
}

func TestTheManualHasEachMetric(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/production.md")
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, cells := range regexp.MustCompile("(?m)^\\| `(.*?)` \\| (\\w+)").FindAllStringSubmatch(string(manual), -1) {
		got = append(got, cells[1]+" "+cells[2])
	}
	slices.Sort(got)
	ForEach(func(name string, cumulative bool, _ func() uint64, _ string) {
		want = append(want, name+map[bool]string{true: " Counter", false: " Gauge"}[cumulative])
	})
	if !slices.Equal(got, want) {
		t.Errorf("in order, the manual has\n%s\n\nand the code has\n%s",
			strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
