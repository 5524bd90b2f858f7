package model

import (
	"cmp"
	"slices"

	"github.com/presize-dev/presize/internal/rt/recording"
)

// Packing is what packing saved in the recordings, or would have saved with it on.
type Packing struct {
	// On says that every recording with sleepers had packing on.
	On bool `json:"on"`

	Sleep
	Sites []SleepSite `json:"sites"` // those that saved most first
}

// A Sleep counts goroutines that waited for long enough to be packed. Each counts once,
// whether or not they slept at the same time.
type Sleep struct {
	Goroutines int64 `json:"goroutines"`
	Saved      int64 `json:"saved_bytes"`
}

// A SleepSite is the sleepers of one go statement.
type SleepSite struct {
	Place
	Sleep
}

func (s *Sleep) add(e *recording.Event) {
	s.Goroutines += e.Count
	s.Saved += e.Copied
}

// addSleep merges in an event of a recording that had packing on or off.
func (m *Merger) addSleep(e *recording.Event, on bool) {
	if m.report.Packing == nil {
		m.report.Packing = &Packing{On: true}
		m.sleeps = map[Place]Sleep{}
	}
	m.report.Packing.On = m.report.Packing.On && on
	m.report.Packing.add(e)
	place := originPlace(e.Origin)
	sleep := m.sleeps[place]
	sleep.add(e)
	m.sleeps[place] = sleep
}

func (p *Packing) rank(sleeps map[Place]Sleep) {
	for place, sleep := range sleeps {
		p.Sites = append(p.Sites, SleepSite{place, sleep})
	}
	slices.SortFunc(p.Sites, func(a, b SleepSite) int {
		return cmp.Or(cmp.Compare(b.Saved, a.Saved), comparePlaces(&a.Place, &b.Place))
	})
}
