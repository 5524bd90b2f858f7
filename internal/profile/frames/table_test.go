package frames

import (
	"encoding/binary"
	"testing"
)

// smallTable has one function, main.f at f.go:7, with a frame of 40 bytes.
func smallTable() []byte {
	data := []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 4}
	words := func(values ...uint32) {
		for _, v := range values {
			data = binary.LittleEndian.AppendUint32(data, v)
		}
	}
	words(1, 1, 0, 40, 48, 52, 60, 72)
	data = append(data, "main.f\x00\x00"...)
	words(0)
	data = append(data, "f.go\x00\x00\x00\x00"...)
	data = append(data, 0, 2, 4, 80, 9, 79, 1, 0, 2, 14, 0, 0)
	words(0, 8, 0, 0, 0, 0, 1, 8, 0, 0, 0, 7)
	return data
}

func TestFindTablePassesOverFalseStarts(t *testing.T) {
	b := findTable(append(smallTable()[:30], smallTable()...))
	if want := (Function{"main.f", "f.go", 7, 40}); b == nil || b.Functions["main.f"] != want {
		t.Errorf("got %+v, want %+v", b, want)
	}
}

func FuzzFindTable(f *testing.F) {
	f.Add(smallTable())
	f.Fuzz(func(t *testing.T, data []byte) {
		if b := findTable(data); b != nil {
			for _, function := range b.List() {
				if function.Size < 0 {
					t.Errorf("%s has a frame of %d bytes", function.Name, function.Size)
				}
			}
		}
	})
}
