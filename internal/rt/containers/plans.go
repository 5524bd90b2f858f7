package containers

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

const (
	planBits = 12
	planWays = 4

	// A full bucket takes in one newcomer in so many, so that hot sites stay.
	evictEvery = 64
)

// A planID is the index of a plan.
type planID uint16

// Every growth reads a plan, and only probes touch the evidence.
var (
	plans    [1 << planBits]plan
	evidence [1 << planBits]planEvidence
)

type plan struct {
	tag        atomic.Uint32 // of its site and stock size, or 0 if it is free
	safe, bold atomic.Uint32
	probeMask  atomic.Uint32 // the random bits that must be zero for a probe

	// survivors is the charge of its containers that have outlived a whole collection.
	survivors atomic.Int32
}

type planEvidence struct {
	// needs is a ring. The newest is that of the probe that is being followed, and
	// rises as it grows: nothing says when a container is done.
	needs  [historyLen]atomic.Uint32
	probes atomic.Uint32 // how many there have been

	limit atomic.Uint32 // the size past which a probe has gone too far
	key   atomic.Uintptr
	used  atomic.Uint32 // what the probe held when it last grew, if it is an array
}

// A Ticket goes from the hook that chooses a size to the one that sees the result.
// It says that a container is a probe of a plan, or has skipped from a stock size.
// Zero is neither.
type Ticket uint64

const (
	probeTicket Ticket = 1 << (planBits + iota)
	skipTicket
)

func (t Ticket) plan() planID { return planID(t % (1 << planBits)) }

func (t Ticket) stock() uintptr { return uintptr(t >> 32) }

// choose returns the size for a container that stock Go would grow to stock elements,
// of unit bytes each. site must tell units apart.
func choose(site uint64, s *stride, stock, unit uintptr) (uintptr, Ticket) {
	if stock > largestSkip || uint64(stock)*uint64(unit) > largestSkip/2 {
		return stock, 0
	}
	hash := (site + uint64(bits.Len32(uint32(stock)))) * core.Golden
	id, tag := planID(hash>>(64-planBits))&^(planWays-1), uint32(hash>>16)|1
	if plans[id].tag.Load() != tag {
		var found bool
		id, found = seek(id, tag, s, stock, unit)
		if !found {
			return stock, 0
		}
	}
	p := &plans[id]
	if core.IsHarsh {
		// Any size may be learnt, up to the longest skip.
		size := uint32(stock) + cheaprand()%uint32(s.limit(stock, unit))
		p.safe.Store(size)
		p.bold.Store(size)
		p.probeMask.Store(probeEvery - 1)
	}
	if mask := p.probeMask.Load(); cheaprand()&mask == 0 {
		revise(id, s, stock, unit)
		// The probes so far may have been enough to end the time when all are probes.
		if mask != 0 || cheaprand()&p.probeMask.Load() == 0 {
			evidence[id].startProbe(stock)
			return stock, probeTicket | Ticket(id)
		}
	}
	bold := uintptr(p.bold.Load())
	if bold <= stock {
		return stock, 0
	}
	size := affordable(p, bold, stock, unit)
	if size <= stock {
		return stock, 0
	}
	return size, skipTicket | Ticket(id) | Ticket(stock)<<32
}

// affordable returns the largest of a plan's sizes that the allowance has room for.
func affordable(p *plan, bold, stock, unit uintptr) uintptr {
	// A plan that has just changed hands may still have the sizes for another unit.
	safe := min(uintptr(p.safe.Load()), bold)
	if uint64(bold)*uint64(unit) > largestSkip || p.survivors.Load() > allowance/8 {
		return stock
	}
	if ledger.charged.Load() >= ledger.reviewAt.Load() {
		reviewLedger()
	}

	// Bold sizes leave half of the allowance to the safe ones, which soon give it back.
	left := allowance - ledger.charged.Load()
	switch {
	case mostCharge(bold, stock, unit) <= left-allowance/2:
		return bold
	case safe > stock && mostCharge(safe, stock, unit) <= left:
		return safe
	}
	return stock
}

// mostCharge allows for the allocator's rounding, which adds under a quarter, and under a page.
func mostCharge(size, stock, unit uintptr) int32 {
	const page = 8 << 10
	return int32(max((size-stock)*unit+min(size*unit/4, page), leastCharge))
}

// seek finds a tag in the bucket that starts at first, or tries to give it a plan.
func seek(first planID, tag uint32, s *stride, stock, unit uintptr) (id planID, found bool) {
	// Plans are taken in order and never freed, so a free one ends the search.
	for id = first; id < first+planWays && plans[id].tag.Load() != 0; id++ {
		if plans[id].tag.Load() == tag {
			return id, true
		}
	}
	if id == first+planWays {
		random := cheaprand()
		if random/planWays%evictEvery != 0 {
			return 0, false
		}
		id = first + planID(random%planWays)
	}
	p, e := &plans[id], &evidence[id]
	p.bold.Store(0)
	p.probeMask.Store(0)
	e.probes.Store(0)
	e.limit.Store(uint32(2 * s.limit(stock, unit)))
	p.tag.Store(tag)
	return id, true
}

// revise makes a plan follow its probes so far.
func revise(id planID, s *stride, stock, unit uintptr) {
	p, e := &plans[id], &evidence[id]
	finishProbe(e, unit)

	count := e.probes.Load()
	h := history{n: int(min(count, historyLen))}
	for i := range h.n {
		h.needs[i] = uintptr(e.needs[(count-uint32(i))%historyLen].Load())
	}
	safe, bold := h.decide(s, stock, unit)
	update(&p.safe, uint32(safe))
	update(&p.bold, uint32(bold))
	every := h.containersPerProbe(safe, bold, stock)
	if p.probeMask.Load() == probeEveryInAlarm-1 {
		// The probe that answers the alarm is only now starting, so its result is yet to come.
		every = min(every, probeEveryInChange)
	}
	update(&p.probeMask, every-1)
}

func (e *planEvidence) startProbe(stock uintptr) {
	e.probes.Add(1)
	e.newest().Store(uint32(stock))
}

func (e *planEvidence) newest() *atomic.Uint32 { return &e.needs[e.probes.Load()%historyLen] }

// update spares other processors' caches a write that would change nothing.
func update(word *atomic.Uint32, value uint32) {
	if word.Load() != value {
		word.Store(value)
	}
}
