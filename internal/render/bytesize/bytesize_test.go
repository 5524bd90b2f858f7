package bytesize

import (
	"math"
	"testing"
)

func TestFormat(t *testing.T) {
	for bytes, want := range map[int64]string{
		0:             "0 B",
		1023:          "1023 B",
		1024:          "1 KiB",
		1536:          "1.5 KiB",
		1<<20 - 1:     "1 MiB",
		32 << 20:      "32 MiB",
		-3 << 30:      "-3 GiB",
		math.MaxInt64: "8388608 TiB",
	} {
		if got := Format(bytes); got != want {
			t.Errorf("Format(%d) = %q, want %q", bytes, got, want)
		}
	}
}

func TestBetween(t *testing.T) {
	for want, got := range map[string]string{
		"up to 0 B":          Between(0, 0),
		"up to 1.2 KiB":      Between(0, 1234),
		"24 MiB to 130 MiB":  Between(24.4*(1<<20), 126*(1<<20)),
		"990 MiB to 1.5 GiB": Between(991<<20, 1500<<20),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
