package containers

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// Only probes write to a history, so it is kept apart from its plan, which every growth reads.
var histories [1 << planBits]history

type history struct {
	// needs is a ring. The newest is that of the probe that is being followed, and
	// rises as it grows: nothing says when a container is done.
	needs  [historyLen]atomic.Uint32
	probes atomic.Uint32 // how many there have been

	// These are of the newest probe.
	limit atomic.Uint32 // the size past which it is out of reach
	used  atomic.Uint32 // its length when it last grew, if it is an array
	key   atomic.Uintptr
}

// probes finds a probe's plan by its key. Few are growing at one time, but a newcomer may oust
// another, which then counts as smaller than it may become. That costs speed, and never memory.
var probes [1 << bucketBits]struct {
	key  atomic.Uintptr
	plan atomic.Uint32
}

// hashKey gives the index of a key in probes, and in the ledger.
func hashKey(key uintptr) uint { return uint(uint64(key) * core.Golden >> (64 - bucketBits)) }

func (h *history) newest() *atomic.Uint32 { return &h.needs[h.probes.Load()%historyLen] }

func (h *history) startProbe(stock, limit uintptr) {
	h.probes.Add(1)
	h.newest().Store(uint32(stock))
	h.limit.Store(uint32(limit))
}

// followProbe notes a probe's new key and size. If it is an array, used is its length.
func followProbe(id planID, key, size, used uintptr) {
	h, probe := &histories[id], &probes[hashKey(key)]
	h.newest().Store(uint32(size))
	h.used.Store(uint32(used))
	h.key.Store(key)
	probe.plan.Store(uint32(id))
	probe.key.Store(key)
}

// probeGrows returns the ticket for a container that must grow to stock, if it is a probe.
// One that is out of its plan's reach stops being a probe, and may skip like any other.
func probeGrows(key, stock uintptr) Ticket {
	probe := &probes[hashKey(key)]
	if probe.key.Load() != key {
		return 0
	}
	id := planID(probe.plan.Load())
	probe.key.Store(0)
	if h := &histories[id]; stock > uintptr(h.limit.Load()) {
		h.newest().Store(h.limit.Load() + 1)
		return 0
	}
	return probeTicket | Ticket(id)
}

// read stops following the newest probe, and returns the needs, with that one's first.
func (h *history) read(needs *[historyLen]uintptr, unit uintptr) []uintptr {
	// No collection can end, and free the probe, until releasem.
	mp := acquirem()
	if key := h.key.Load(); key != 0 && probes[hashKey(key)].key.CompareAndSwap(key, 0) {
		// An array needs only what it has used: stock Go gives 1,408 bytes for 1,024.
		size, known := uintptr(h.newest().Load()), uintptr(h.used.Load())
		if known != 0 && isInsideObject(key, size, unit) {
			// Elements that are all zero look unused, and then only the capacity is known.
			if used := usedElements(key+1-size*unit, known, size, unit); used > known {
				h.newest().Store(uint32(used))
			}
		}
	}
	releasem(mp)

	count := h.probes.Load()
	for i := range uint32(historyLen) {
		needs[i] = uintptr(h.needs[(count-i)%historyLen].Load())
	}
	return needs[:min(count, historyLen)]
}

// isInsideObject reports whether an array that ends at last would lie within one heap
// object. A race between probes can pair a key with another's size.
func isInsideObject(last, size, unit uintptr) bool {
	span := spanOfHeap(last)
	return span != nil && uint64(size)*uint64(unit) <= uint64((last-span.base())%span.elemsize+1)
}

// forgetDeadProbes runs before other containers can get their keys.
func forgetDeadProbes() {
	for i := range probes {
		if key := probes[i].key.Load(); key != 0 && !isMarked(key) {
			probes[i].key.Store(0)
		}
	}
}
