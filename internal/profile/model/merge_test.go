package model

import (
	"testing"

	"github.com/presize-dev/presize/internal/rt/recording"
)

func TestCollectorsAddUpOverRecordings(t *testing.T) {
	var m Merger
	for _, r := range []*recording.Recording{
		{CPUNanos: 600, Collections: 10, CollectorNanos: 150, IdleMarkNanos: 300, LiveHeap: 4096},
		{CPUNanos: 400, Collections: 5, CollectorNanos: 100, LiveHeap: 1024},
	} {
		if err := m.AddRecording(r); err != nil {
			t.Fatal(err)
		}
	}
	want := Collector{Nanos: 250, Share: 0.25, IdleNanos: 300, Collections: 15, LiveHeap: 4096}
	if got := *m.Report().Collector; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
