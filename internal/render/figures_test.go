package render

import "testing"

func TestFigures(t *testing.T) {
	for want, got := range map[string]string{
		"-123,456": Number(-123456),
		"1,000":    Number(1000),
		"1.23ms":   Duration(1234567),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
