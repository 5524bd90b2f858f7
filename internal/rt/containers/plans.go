package containers

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
)

const (
	// There are 4,096 plans in buckets of four, which with their histories take 0.4 MiB.
	planBits = 12
	planWays = 4

	// A full bucket takes in one newcomer in so many, so that hot sites stay.
	evictEvery = 64

	// siteFrames is enough to see past a container's own method, and fmt.Fprintf or
	// one helper of the program's.
	siteFrames = 3
)

// A planID is the index of a plan, and of its history.
type planID uint16

var plans [1 << planBits]plan

type plan struct {
	tag       atomic.Uint32 // of its site and stock size, or 0 if it is free
	size      atomic.Uint32
	safeSize  atomic.Uint32
	probeMask atomic.Uint32 // the random bits that must be zero for a probe
	survivors atomic.Int32  // the sum of their charges
}

// A Ticket goes from the hook that chooses a size to the one that sees the result. It says
// that a container is a probe of a plan, or has skipped from a stock size. Zero is neither.
type Ticket uint64

const (
	probeTicket Ticket = 1 << (planBits + iota)
	skipTicket
)

func (t Ticket) plan() planID { return planID(t % (1 << planBits)) }

func (t Ticket) stock() uintptr { return uintptr(t >> 32) }

// choose returns the size for a container that stock Go would grow to stock. site must tell units apart.
func choose(site uint64, stock, unit, reach uintptr) (uintptr, Ticket) {
	if stock > largestSkip || uint64(stock)*uint64(unit) > largestSkip/2 {
		return stock, 0
	}
	power := bits.Len32(uint32(stock)) - 1
	id, found := findPlan((site + uint64(power)) * core.Golden)
	if !found {
		return stock, 0
	}
	p, farthest := &plans[id], reach<<power
	limit := min(farthest, largestSkip/unit)
	if background.IsHarsh() {
		// Any size may be learnt, up to the longest skip.
		p.size.Store(uint32(stock) + cheaprand()%uint32(limit))
		p.safeSize.Store(p.size.Load())
		p.probeMask.Store(probeInterval - 1)
	}
	if mask := p.probeMask.Load(); cheaprand()&mask == 0 {
		var needs [historyLen]uintptr
		d := decide(histories[id].read(&needs, unit), unit, farthest, mask+1)
		update(&p.size, uint32(d.size))
		update(&p.safeSize, uint32(d.safeSize))
		update(&p.probeMask, d.interval-1)
		histories[id].startProbe(stock, limit)
		return stock, probeTicket | Ticket(id)
	}
	size := affordable(p, stock, unit)
	if size == stock {
		return stock, 0
	}
	return size, skipTicket | Ticket(id) | Ticket(stock)<<32
}

// findPlan returns the plan with a hash, or tries to make one.
func findPlan(hash uint64) (id planID, found bool) {
	first, tag := planID(hash>>(64-planBits))&^(planWays-1), uint32(hash>>16)|1
	// Plans are taken in order and never freed, so a free one ends the search.
	for id = first; id < first+planWays && plans[id].tag.Load() != 0; id++ {
		if plans[id].tag.Load() == tag {
			return id, true
		}
	}
	if id == first+planWays {
		if cheaprand()%evictEvery != 0 {
			return 0, false
		}
		id = first + planID(cheaprand()%planWays)
	}
	// With no history, the next container is a probe, and resets the size.
	histories[id].probes.Store(0)
	plans[id].probeMask.Store(0)
	plans[id].tag.Store(tag)
	return id, true
}

// update spares other processors' caches a write that would change nothing.
func update(word *atomic.Uint32, value uint32) {
	if word.Load() != value {
		word.Store(value)
	}
}
