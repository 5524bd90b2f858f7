package chart

import (
	"encoding/xml"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A picture is what a reader finds in a scatter's SVG.
type picture struct {
	Marks []struct {
		X       int    `xml:"x,attr"`
		Y       int    `xml:"y,attr"`
		Tooltip string `xml:"title"`
	} `xml:"rect"`
	Lines []struct{} `xml:"polyline"`
	Texts []string   `xml:"text"`
}

func pictureOf(s *Scatter) (p picture, err error) {
	err = xml.Unmarshal([]byte(s.SVG()), &p)
	return p, err
}

func TestAnyScatterHasEveryPointWithinIt(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	const hostile = `</svg>"&`
	rapid.Check(t, func(t *rapid.T) {
		figure := rapid.OneOf(rapid.Just(1.0), rapid.Float64Range(1e-3, 1e3))
		g := Group{Name: hostile, Loose: rapid.Bool().Draw(t, "loose")}
		for range rapid.IntRange(0, 20).Draw(t, "points") {
			g.Points = append(g.Points, Point{figure.Draw(t, "x"), figure.Draw(t, "y"), hostile})
		}
		p, err := pictureOf(&Scatter{XTitle: hostile, YTitle: hostile, Groups: []Group{g}})
		if err != nil || len(p.Marks) != 1+len(g.Points) || (len(p.Lines) == 0) != g.Loose {
			t.Fatalf("got %+v and the error %v, want a mark for the legend and for each point", p, err)
		}
		for _, m := range p.Marks {
			if m.Tooltip != hostile || m.X < 0 || m.X > scatterWidth || m.Y < 0 || m.Y > scatterHeight {
				t.Fatalf("got the mark %+v", m)
			}
		}
	})
}

func TestALabelWithNoRoomIsLeftOut(t *testing.T) {
	crowd := slices.Repeat([]Point{{2, 2, "crowded"}}, 6)
	points := slices.Concat(crowd, []Point{{1, 1, "alone"}, {3, 3, strings.Repeat("long", 50)}})
	p, err := pictureOf(&Scatter{Groups: []Group{{Points: points}}})
	if err != nil {
		t.Fatal(err)
	}
	texts := strings.Join(p.Texts, " ")
	for label, want := range map[string]int{"crowded": 4, "alone": 1, "long": 0} {
		if got := strings.Count(texts, label); got != want {
			t.Errorf("%q is written %d times, want %d", label, got, want)
		}
	}
}
