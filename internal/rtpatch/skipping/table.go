package skipping

import (
	"math/bits"
	"sync/atomic"
)

// A Table has a plan for each site and power of two of size at which containers
// grow. Its zero value is empty and ready for concurrent use.
//
// All it holds is advice. A race loses a probe's size or gives it to another, and
// Next checks the bounds of whatever comes of that.
type Table struct {
	// Every growth reads a plan, and only probes touch the evidence.
	plans    [slots]atomic.Uint64
	evidence [slots]evidence
}

const (
	slotBits = 12
	slots    = 1 << slotBits
	ways     = 4

	// A full bucket takes in one newcomer in so many, so that hot sites stay.
	evictEvery = 64

	golden = 0x9e3779b97f4a7c15
)

// A plan holds, from the low bits up: the size to skip to, three flags, a mask of the
// random bits that must be zero for a probe, and a tag.
type plan uint64

const (
	targetBits      = 23
	stale      plan = 1 << targetBits // the evidence has changed
	steady     plan = stale << 1      // at least two probes, and all agree
	idle       plan = stale << 2      // a full history shows nothing to skip
	maskShift       = targetBits + 3
	tagShift        = maskShift + 10
)

func (p plan) target() uintptr { return uintptr(p & (stale - 1)) }

// Always is the random number that makes a probe where nothing is skipped.
const Always = 0

func (p plan) mask() uint32 { return uint32(p>>maskShift) & (1<<(tagShift-maskShift) - 1) }

// wantsProbe picks one container in mask+1. Chance alone can leave a long gap, in
// which every large skip might be wasted. Those are counted off instead: beside
// their allocation, a shared write costs little.
func (t *Table) wantsProbe(slot uint32, p plan, unit uintptr, random uint32) bool {
	if p.target()*unit <= smallSkip {
		return random&p.mask() == 0
	}
	untilProbe := &t.evidence[slot].untilProbe
	left := untilProbe.Add(-1)
	if left < 0 || uint32(left) > p.mask()*3/2 {
		// A fixed gap could keep step with a cycle in the program.
		untilProbe.Store(int32(p.mask()/2 + 1 + random&p.mask()))
	}
	return left == 0
}

type evidence struct {
	untilProbe atomic.Int32
	probes     atomic.Uint32 // ever started
	sizes      [historyLen]atomic.Uint32
	limit      atomic.Uint32
	stopLimit  atomic.Uint32
	stop       atomic.Uint32
	outgrew    atomic.Uint32 // the last size that a probe left
	trim       trim
}

// locate returns the first slot of a bucket, and the tag to look for in it.
func locate(site uint64, size uintptr) (first uint32, tag plan) {
	hash := (site + uint64(bits.Len32(uint32(size)))) * golden
	return uint32(hash>>(64-slotBits)) &^ (ways - 1), plan(hash<<slotBits>>tagShift|1) << tagShift
}

// Idle reports whether a site and size are known to have nothing to skip.
func (t *Table) Idle(site uint64, size uintptr) bool {
	slot, tag := locate(site, size)
	for i := range uint32(ways) {
		if p := plan(t.plans[slot+i].Load()); (p^tag)>>tagShift == 0 {
			return p&idle != 0 && p&stale == 0
		}
	}
	return false
}

// Next returns the size for a container that stock Go would grow to size. It may
// make a probe of it, which the caller must follow. site must tell units apart.
func (t *Table) Next(site uint64, size, unit uintptr, random uint32) (uintptr, Probe) {
	if size > LargestSkip || uint64(size)*uint64(unit) > LargestSkip/2 {
		return size, 0
	}
	slot, tag := locate(site, size)
	p := plan(t.plans[slot].Load())
	if (p^tag)>>tagShift != 0 {
		if slot, p = t.seek(slot, tag, size, unit, random); p == 0 {
			return size, 0
		}
	}
	if p&stale != 0 {
		p = t.revise(slot, tag, size, unit)
	}
	if !t.wantsProbe(slot, p, unit, random) {
		return skipTo(p.target(), size, unit), 0
	}
	probe := t.startProbe(slot, size)
	if p&steady != 0 {
		// To confirm a steady size, the last step to it is enough.
		if last := skipTo(uintptr(t.evidence[slot].outgrew.Load()), size, unit); last > size {
			if t.evidence[slot].trim.of.Load() != outgrown {
				probe |= trimming
			}
			return last, probe | unproven
		}
	}
	return size, probe
}

// seek finds a tag in the bucket that starts at first, or tries to give it a slot.
func (t *Table) seek(first uint32, tag plan, size, unit uintptr, random uint32) (slot uint32, p plan) {
	// Slots fill in order and never empty, so a gap ends the search.
	for slot = first; slot < first+ways && t.plans[slot].Load() != 0; slot++ {
		if p = plan(t.plans[slot].Load()); (p^tag)>>tagShift == 0 {
			return slot, p
		}
	}
	if slot == first+ways {
		if random/ways%evictEvery != 0 {
			return 0, 0
		}
		slot = first + random%ways
	}
	e := &t.evidence[slot]
	e.probes.Add(historyLen) // disowns the last owner's probes
	for i := range e.sizes {
		e.sizes[i].Store(0)
	}
	limit, stop := bounds(1<<(bits.Len32(uint32(size))-1), unit)
	e.limit.Store(limit)
	e.stopLimit.Store(stop)
	e.stop.Store(0)
	e.outgrew.Store(0)
	e.trim.of.Store(0)
	t.plans[slot].Store(uint64(tag))
	return slot, tag
}

func (t *Table) revise(slot uint32, tag plan, size, unit uintptr) plan {
	// Cleared first, so that a probe that grows meanwhile sets it again.
	old := plan(t.plans[slot].Load()) &^ stale
	t.plans[slot].Store(uint64(old))

	e := &t.evidence[slot]
	h := history{from: uint32(size), limit: e.limit.Load(), stop: e.stop.Load()}
	for newest := e.probes.Load(); h.n < historyLen; h.n++ {
		if h.sizes[h.n] = e.sizes[(newest-uint32(h.n))%historyLen].Load(); h.sizes[h.n] == 0 {
			break
		}
	}
	revised, target := tag|plan(h.probeEvery(unit)-1)<<maskShift, h.target()
	// If the probes of today outgrow nothing, outgrew is from larger ones before them.
	if h.n >= 2 && h.unanimous() && e.outgrew.Load() < h.sizes[0] {
		revised |= steady
		target = min(target, e.trim.apply(h.sizes[0]))
	}
	revised |= plan(min(target, h.limit))
	if h.n == historyLen && h.best(outgrown) == 0 {
		revised |= idle
	}
	t.plans[slot].CompareAndSwap(uint64(old), uint64(revised))
	return revised
}
