package recording

import "github.com/google/pprof/profile"

// A ProfileBuilder merges recordings into a pprof profile.
type ProfileBuilder struct {
	Rules Rules

	// The first profile has all that is merged so far, and the others are waiting.
	profiles       []*profile.Profile
	waitingSamples int
}

// Add merges in a recording.
func (b *ProfileBuilder) Add(r *Recording) {
	p := Profile(r.Events, r.WallNanos, b.Rules)
	b.profiles = append(b.profiles, p)
	b.waitingSamples += len(p.Sample)
	// A merge copies all that came before, so it waits until there is as much that is new.
	if b.waitingSamples >= len(b.profiles[0].Sample) {
		b.Profile()
	}
}

// Profile returns what has been added.
func (b *ProfileBuilder) Profile() *profile.Profile {
	if len(b.profiles) == 0 {
		return Profile(nil, 0, b.Rules)
	}
	merged, _ := profile.Merge(b.profiles) // only unlike sample types can fail
	b.profiles, b.waitingSamples = []*profile.Profile{merged}, 0
	return merged
}
