package sizing

import "sync/atomic"

// A Site is a hash of where a goroutine comes from. Zero is none.
type Site uint32

// Mix adds one code address to the hash of a site.
func Mix(hash uint64, pc uintptr) uint64 {
	return (hash<<13 | hash>>51) + uint64(pc)
}

// SiteOf finishes a hash that Mix made.
func SiteOf(hash uint64) Site {
	return Site(hash*0x9e3779b97f4a7c15>>32) | 1<<31
}

// A Plan is what a site's goroutines should do. The zero Plan is that of a site
// that has never outgrown a stack.
//
// From the low bits up it holds the start, the jump, two flags, and the part of
// the Site that does not pick the bucket.
type Plan uint32

const (
	allKnown     Plan = 1 << (2 * classBits) // or else every goroutine is a probe
	growersKnown Plan = allKnown << 1

	buckets = 1 << 12
	ways    = 4
	tagMask = ^Plan(buckets - 1)

	// A site that has settled gives up its slot to one newcomer in so many. A
	// hot site that lost its slot is back after a few goroutines, and a cold
	// one can do it little harm.
	evictEvery = 16
)

// Start returns the size to start at.
func (p Plan) Start() Class { return Class(p) & LargestClass }

// Jump returns the size to grow to when the start proves too small.
func (p Plan) Jump() Class { return Class(p>>classBits) & LargestClass }

// WantsProbe reports, given a random number, whether a new goroutine should
// measure what it needs.
func (p Plan) WantsProbe(random uint32) bool {
	return p&allKnown == 0 || random%probeEvery == 0
}

// A Table holds the sites whose goroutines have outgrown a stack. Its zero
// value is empty and ready for concurrent use.
//
// All it holds is advice, so it takes no lock: a race loses a sample, or gives
// one to the site that took over a slot.
type Table struct {
	// Every new goroutine reads a plan, and only samples touch the evidence.
	// Kept apart, a plan's cache line is written only when a decision changes.
	plans    [buckets * ways]atomic.Uint32
	evidence [buckets * ways]evidence
}

type evidence struct {
	all     atomic.Uint64 // a history of probes
	growers atomic.Uint64 // a history of goroutines that outgrew their start
}

// A Sample is the stack that one goroutine needed.
type Sample struct {
	Need    Class
	Probe   bool // it was picked at random, before it ran
	Outgrew bool // its stack had to be copied
}

// Lookup returns the plan for a site.
func (t *Table) Lookup(site Site) Plan {
	_, plan := t.find(site)
	return plan
}

func (t *Table) find(site Site) (slot uint32, plan Plan) {
	first := uint32(site) % buckets * ways
	for slot = first; slot < first+ways; slot++ {
		// Slots fill in order and never empty, so a gap ends the search.
		plan = Plan(t.plans[slot].Load())
		if plan == 0 || (plan^Plan(site))&tagMask == 0 {
			return slot, plan
		}
	}
	return slot, 0
}

// Learn adds a sample to what is known of a site, and revises its plan. floor
// is the smallest stack there is, and random is a fresh random number.
func (t *Table) Learn(site Site, s Sample, floor Class, random uint32) {
	slot, plan := t.find(site)
	if plan == 0 {
		if !s.Outgrew {
			return
		}
		if slot, plan = t.admit(site, slot, random); plan == 0 {
			return
		}
	}
	e := &t.evidence[slot]
	changed := s.Probe && record(&e.all, s.Need)
	if s.Outgrew && (plan&growersKnown == 0 || random%growerEvery == 0) {
		changed = record(&e.growers, s.Need) || changed
	}
	if !changed {
		return
	}
	if revised := plan.revised(history(e.all.Load()), history(e.growers.Load()), floor); revised != plan {
		t.plans[slot].CompareAndSwap(uint32(plan), uint32(revised))
	}
}

// admit tries to give a site a slot. gap is where find stopped.
func (t *Table) admit(site Site, gap, random uint32) (slot uint32, plan Plan) {
	slot = gap
	if first := uint32(site) % buckets * ways; gap == first+ways {
		slot = first + random%ways
		if Plan(t.plans[slot].Load())&allKnown != 0 && random/ways%evictEvery != 0 {
			return 0, 0
		}
	}
	plan = Plan(site) & tagMask
	t.evidence[slot].all.Store(0)
	t.evidence[slot].growers.Store(0)
	t.plans[slot].Store(uint32(plan))
	return slot, plan
}

func record(word *atomic.Uint64, need Class) (changed bool) {
	old := history(word.Load())
	if old.with(need) == old {
		return false
	}
	word.Store(uint64(old.with(need)))
	return true
}

func (p Plan) revised(all, growers history, floor Class) Plan {
	next := p&tagMask | Plan(startClass(all, p.Start(), floor)) | Plan(jumpClass(growers))<<classBits
	if all.full() && !all.stepped() {
		next |= allKnown
	}
	if growers.full() {
		next |= growersKnown
	}
	return next
}
