package stacks

import "sync/atomic"

// A plan is what a site's goroutines should do. The zero plan is that of a site
// that has never outgrown a stack.
//
// From the low bits up it holds the start, the jump, two flags, and its tag: the
// part of the site that does not pick the bucket.
type plan uint32

const (
	// Until a history is stable, every goroutine that could add to it does.
	probesStable  plan = 1 << (2 * classBits)
	growersStable plan = probesStable << 1

	// This is 320 KiB, of which only the pages in use take memory. The plans of a bucket
	// share a cache line.
	buckets = 1 << 12
	ways    = 4

	tagMask = ^plan(buckets - 1)

	// A site that is stable gives up its entry to one newcomer in so many. A
	// hot site that lost its entry is back after a few goroutines, and a cold
	// one can do it little harm.
	evictEvery = 16
)

func (p plan) start() class { return class(p) & largestClass }

func (p plan) jump() class { return class(p>>classBits) & largestClass }

// wantsProbe reports, given a random number, whether a new goroutine should
// give a sample.
func (p plan) wantsProbe(random uint32) bool {
	return p&probesStable == 0 || random%probeEvery == 0
}

// A table holds the sites whose goroutines have outgrown a stack. Its zero
// value is empty and ready for concurrent use.
//
// It takes no lock. A thread can be descheduled for any length of time between a
// load and a store, so every store is a compare-and-swap. A race can then lose the
// late thread's own sample, but never what the others have learnt meanwhile.
type table struct {
	// Every new goroutine reads a plan, and only samples touch the evidence.
	// Kept apart, a plan's cache line is written only when a decision changes.
	plans    [buckets * ways]atomic.Uint32
	evidence [buckets * ways]evidence
}

type evidence struct {
	probes  atomic.Uint64 // a history of their needs
	growers atomic.Uint64 // the same for goroutines that outgrew their start
}

// A sample is the need of one goroutine.
type sample struct {
	need    class
	probe   bool // it was picked at random, before it ran
	outgrew bool // its stack had to be copied
}

func (t *table) lookup(s site) plan {
	_, p := t.find(s)
	return p
}

// find returns a site's entry and plan. For a site that has none, the entry is the
// first free one in its bucket, or the one after the bucket.
func (t *table) find(s site) (entry uint32, p plan) {
	first := uint32(s) % buckets * ways
	for entry = first; entry < first+ways; entry++ {
		// Entries fill in order and never empty, so a free one ends the search.
		p = plan(t.plans[entry].Load())
		if p == 0 || (p^plan(s))&tagMask == 0 {
			return entry, p
		}
	}
	return entry, 0
}

// learn adds a sample to what is known of a site, and revises its plan. floor
// is the smallest stack there is, and random is a fresh random number.
func (t *table) learn(s site, seen sample, floor class, random uint32) {
	entry, p := t.find(s)
	if p == 0 && seen.outgrew {
		entry, p = t.admit(s, entry, random)
	}
	if p == 0 {
		return
	}
	e := &t.evidence[entry]
	changed := seen.probe && addTo(&e.probes, seen.need)
	if seen.outgrew && (p&growersStable == 0 || random%growerEvery == 0) {
		changed = addTo(&e.growers, seen.need) || changed
	}
	if !changed {
		return
	}
	if revised := p.revised(history(e.probes.Load()), history(e.growers.Load()), floor); revised != p {
		t.plans[entry].CompareAndSwap(uint32(p), uint32(revised))
	}
}

// admit tries to give a site an entry. free is the one that find returned.
func (t *table) admit(s site, free, random uint32) (entry uint32, p plan) {
	entry = free
	var evicted plan
	if first := uint32(s) % buckets * ways; free == first+ways {
		entry = first + random%ways
		evicted = plan(t.plans[entry].Load())
		spared := evicted&probesStable != 0 && random/ways%evictEvery != 0
		admittedMeanwhile := (evicted^plan(s))&tagMask == 0
		if spared || admittedMeanwhile {
			return 0, 0
		}
	}
	e := &t.evidence[entry]
	probes, growers := e.probes.Load(), e.growers.Load()
	p = plan(s) & tagMask
	if !t.plans[entry].CompareAndSwap(uint32(evicted), uint32(p)) {
		return 0, 0
	}
	e.probes.CompareAndSwap(probes, 0)
	e.growers.CompareAndSwap(growers, 0)
	return entry, p
}

// addTo adds a need to the history in a word, and reports whether that changed it.
func addTo(word *atomic.Uint64, need class) (changed bool) {
	old := history(word.Load())
	return old.with(need) != old && word.CompareAndSwap(uint64(old), uint64(old.with(need)))
}

func (p plan) revised(probes, growers history, floor class) plan {
	next := p&tagMask | plan(startClass(probes, p.start(), floor)) | plan(jumpClass(growers))<<classBits
	if probes.full() && !probes.stepped() {
		next |= probesStable
	}
	if growers.full() {
		next |= growersStable
	}
	return next
}
