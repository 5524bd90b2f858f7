package main

import (
	"strings"
	"testing"
	"time"
)

func TestProgressCountsDownToTheEndOfTheWholeRun(t *testing.T) {
	var log strings.Builder
	start := time.Unix(1000, 0)
	p := &progress{out: &log}
	p.showAt(start, "building", 0)
	p.showAt(start, "round 2", time.Minute)
	p.showAt(start.Add(time.Second), "round 3, too soon for a log", 49*time.Second)
	p.showAt(start.Add(10*time.Second), "the next stage", 0)
	p.deadline = start.Add(2 * time.Minute)
	p.showAt(start.Add(time.Minute), "past the estimate", 0)
	p.showAt(start.Add(90*time.Second), "round 2", time.Hour)
	want := `presize: building
presize: round 2, up to 1m0s left
presize: the next stage, up to 40s left
presize: past the estimate, up to 1m0s left
presize: round 2, up to 30s left
`
	if log.String() != want {
		t.Errorf("got\n%swant\n%s", &log, want)
	}
}
