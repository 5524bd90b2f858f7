package skipping

import "sync/atomic"

// Followed finds a probe by a key that its container has, since containers have
// no room for a mark. A newcomer may oust another probe, which then counts
// as smaller than it may become. That costs speed, and never memory.
type Followed struct {
	keys   [1 << followedBits]atomic.Uintptr
	probes [1 << followedBits]atomic.Uint32
}

const followedBits = 9

// A key has two places: this, and its neighbour.
func placeOf(key uintptr) uint64 { return uint64(key) * golden >> (64 - followedBits) }

// Take removes the probe that has a key, if there is one.
func (f *Followed) Take(key uintptr) Probe {
	place := placeOf(key)
	if f.keys[place].Load() != key {
		if place ^= 1; f.keys[place].Load() != key {
			return 0
		}
	}
	f.keys[place].Store(0)
	return Probe(f.probes[place].Load())
}

// Put follows a probe by a key other than zero.
func (f *Followed) Put(key uintptr, p Probe) {
	place := placeOf(key)
	if f.keys[place].Load() != 0 && f.keys[place^1].Load() == 0 {
		place ^= 1
	}
	f.probes[place].Store(uint32(p))
	f.keys[place].Store(key)
}

// Keep forgets the probes whose containers are gone, before others get their keys.
func (f *Followed) Keep(alive func(key uintptr) bool) {
	for i := range f.keys {
		if key := f.keys[i].Load(); key != 0 && !alive(key) {
			f.keys[i].Store(0)
		}
	}
}
