package skipping

import "sync/atomic"

// A Probe is a slot, a serial number above that, and flags. Zero is none.
type Probe uint32

const (
	isProbe  Probe = 1 << (31 - iota)
	unproven       // it skipped to the size that it has, and may not need it
	trimming       // it is confirming a steady size, in small steps

	serials = uint32(trimming) >> slotBits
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

// Outgrew notes that a probe is full at one size, and must have at least another,
// where stock Go would give a third. It returns the size and the probe to go on
// with. With no probe, the container may skip like any other.
func (t *Table) Outgrew(p Probe, from, least, stock uintptr) (uintptr, Probe) {
	e := &t.evidence[p.slot()]
	if p == 0 || !e.has(p) {
		return stock, 0
	}
	if p&trimming != 0 {
		if size := e.trim.step(from, least); size != 0 {
			if p&unproven != 0 {
				e.trim.probes.Add(1)
			}
			return min(size, stock), p &^ unproven
		}
	}
	if limit := uintptr(e.limit.Load()); from <= limit {
		e.outgrew.Store(uint32(from))
		if stock <= limit {
			return stock, p &^ (unproven | trimming)
		}
	}
	t.raise(p, outgrown)
	return stock, 0
}

// Got notes the size that a probe has been given, after any rounding.
func (t *Table) Got(p Probe, size uintptr) {
	e := &t.evidence[p.slot()]
	if p == 0 || p&unproven != 0 || !e.has(p) {
		return
	}
	if p&trimming != 0 {
		raise(&e.trim.enough, uint32(size))
		t.raise(p, e.trim.of.Load())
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
