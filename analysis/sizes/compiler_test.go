package sizes

import "testing"

const remarks = "# p\r\n" +
	"./a b.go:4:6: x escapes to heap in f:\n" +
	"./a b.go:4:6:     from x (too large for stack) at ./a b.go:4:6\r\n" +
	"./a b.go:5:2: moved to heap: y\n" +
	"\t0x0000 00000 (C:/p/a b.go:3)\tTEXT\tp.f(SB), ABIInternal, $4104-8\n" +
	"\t0x0010 00016 (C:/p/a b.go:7)\tLEAQ\tp..autotmp_3(SP), DI\n"

func TestParseDecisions(t *testing.T) {
	d := parseDecisions(nil, remarks)
	x, y := place{"a b.go", 4, 6}, place{"a b.go", 5, 2}
	if !d.tooLarge[x] || d.tooLarge[y] || !d.onHeap[y] || d.frames[place{"a b.go", 3, 0}] != 4104 || !d.temporary[place{"a b.go", 7, 0}] {
		t.Errorf("got %+v", d)
	}
}

func FuzzParseDecisions(f *testing.F) {
	f.Add(remarks)
	f.Fuzz(func(t *testing.T, output string) {
		d := parseDecisions(nil, output)
		for at := range d.tooLarge {
			if !d.onHeap[at] {
				t.Errorf("%v is too large, and not on the heap", at)
			}
		}
	})
}
