package chart

import (
	"encoding/xml"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyChartFitsAndIsWellFormed(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 120).Draw(t, "points")
		c := Chart{
			Title:  "<b>&",
			Labels: slices.Repeat([]string{`"<`}, n),
			Bars:   rapid.Bool().Draw(t, "bars"),
			Log:    rapid.Bool().Draw(t, "log"),
		}
		for range rapid.IntRange(1, 9).Draw(t, "series") {
			value := rapid.OneOf(rapid.Just(0.0), rapid.Just(1.0), rapid.Float64Range(1e-3, 1e9))
			c.Series = append(c.Series, Series{"</svg>", rapid.SliceOfN(value, n, n).Draw(t, "values")})
		}
		width := rapid.IntRange(40, 120).Draw(t, "width")
		for _, line := range c.Lines(width) {
			if len(line) > width {
				t.Fatalf("too long: %q", line)
			}
		}
		svg := c.SVG()
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
			t.Fatalf("%v in %s", err, svg)
		}
		if strings.Contains(svg, "NaN") {
			t.Fatalf("a NaN in %s", svg)
		}
		if strings.Count(svg, "</svg>") != 1 {
			t.Fatalf("a name is not escaped in %s", svg)
		}
	})
}
