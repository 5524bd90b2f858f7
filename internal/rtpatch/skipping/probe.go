package skipping

import "sync/atomic"

// A Probe is a slot, a serial number above that, and flags. Zero is none.
type Probe uint32

const (
	isProbe  Probe = 1 << (31 - iota)
	unproven       // it skipped to the size that it has, and may not need it

	serials = uint32(unproven) >> slotBits
)

func (p Probe) slot() uint32 { return uint32(p) % slots }

func (p Probe) serial() uint32 { return uint32(p) >> slotBits % serials }

// startProbe counts a probe from the start, at its stock size. Nothing says when a
// container is done, so it is taken to be small until it shows otherwise.
func (t *Table) startProbe(slot uint32, size uintptr) Probe {
	p := isProbe | Probe(t.evidence[slot].probes.Add(1)%serials<<slotBits|slot)
	t.evidence[slot].sizes[p.serial()%historyLen].Store(uint32(size))
	t.changed(slot)
	return p
}

// Outgrew notes that a probe is full at one size, and that stock Go wants another.
// It returns the probe to go on with. With none, the container may skip like any other.
func (t *Table) Outgrew(p Probe, from, to uintptr) Probe {
	e := &t.evidence[p.slot()]
	if p == 0 || !e.has(p) {
		return 0
	}
	if limit := uintptr(e.limit.Load()); from <= limit {
		e.outgrew.Store(uint32(from))
		if to <= limit {
			return p &^ unproven
		}
	}
	t.raise(p, outgrown)
	return 0
}

// Got notes the size that a probe has been given, after any rounding.
func (t *Table) Got(p Probe, size uintptr) {
	e := &t.evidence[p.slot()]
	if p == 0 || p&unproven != 0 || !e.has(p) {
		return
	}
	if size <= uintptr(e.stopLimit.Load()) {
		raise(&e.stop, uint32(size))
	}
	// Rounding may take it a little out of reach.
	if size > uintptr(e.limit.Load()) {
		size = outgrown
	}
	t.raise(p, uint32(size))
}

// has reports whether a probe is still among the latest.
func (e *evidence) has(p Probe) bool {
	return (e.probes.Load()-p.serial())%serials < historyLen
}

func (t *Table) raise(p Probe, size uint32) {
	raise(&t.evidence[p.slot()].sizes[p.serial()%historyLen], size)
	t.changed(p.slot())
}

func (t *Table) changed(slot uint32) {
	if current := plan(t.plans[slot].Load()); current&stale == 0 {
		t.plans[slot].Store(uint64(current | stale))
	}
}

func raise(word *atomic.Uint32, value uint32) {
	if word.Load() < value {
		word.Store(value)
	}
}
