package containers

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

const (
	// Bound is the most bytes of unused capacity that skips leave in live containers. It is
	// flat, since none can be taken back from a container when the rest of the heap shrinks.
	Bound = 4 << 20

	// allowance bounds the sum of the charges. The rest is a margin for what they leave out:
	// the headers of objects, and of a map's tables.
	allowance = Bound / 8 * 7

	// No entry is charged less, so the allowance also bounds their number, to 1,792. That leaves
	// the ledger's 512 buckets of eight under half full.
	leastCharge = 2 << 10
	bucketBits  = 9
	bucketWays  = 8

	// A review is due when the sum has risen by this much. It takes two to see that a plan's
	// containers end nearly empty, and the plan wastes all that it skips until then.
	reviewEvery = allowance / 64

	// A review reads all that is unused of each array. The next waits until it has read no more
	// than this many bytes for each that has been charged since.
	readPerCharge = 16

	// A plan stops skipping while its survivors hold this much, and leaves the rest to others.
	survivorsLimit = allowance / 8

	// One collection can find any container alive, by catching it in use.
	survivorAge = 2
)

type entry struct {
	size, unit uint32 // what it skipped to
	stock      uint32 // the size that it would have had instead
	used       uint32 // how many elements it is known to have
	charge     int32
	plan       planID
	isMap      bool
	noscan     bool  // it is an array without pointers, which the allocator rounds differently
	grew       bool  // the last review found more elements than the one before
	age        uint8 // collections that have found it alive, up to survivorAge
}

// A bucket is written under its lock, or with the world stopped. Its keys are also read without
// the lock. That is exact for the caller's own container, which entered before the program got it.
type bucket struct {
	lock    mutex
	keys    [bucketWays]uintptr // 0 for a free entry
	entries [bucketWays]entry
}

var ledger struct {
	buckets [1 << bucketBits]bucket

	// toReview has a bit for each entry that may have got more elements since its last review.
	toReview [1 << bucketBits]uint8

	_                 [core.CacheLine]byte
	charged, reviewAt atomic.Int32
	_                 [core.CacheLine]byte
}

// affordable returns the size that a plan can skip to with what is left of the allowance, or stock for none.
func affordable(p *plan, stock, unit uintptr) uintptr {
	// A plan that has just changed hands may still have the size for another unit.
	size := uintptr(p.size.Load())
	if size <= stock || uint64(size)*uint64(unit) > largestSkip || p.survivors.Load() > survivorsLimit {
		return stock
	}
	if ledger.charged.Load() >= ledger.reviewAt.Load() {
		reviewLedger()
	}
	// Once half of the allowance is spent, the rest is for safe sizes, which soon give it back.
	left := allowance - ledger.charged.Load()
	if left < allowance/2 {
		size = min(size, uintptr(p.safeSize.Load()))
	}
	// The allocator's rounding adds under a quarter, and under a page.
	const page = 8 << 10
	if size <= stock || int32(max((size-stock)*unit+min(size*unit/4, page), leastCharge)) > left {
		return stock
	}
	return size
}

// enter adds a container to the ledger. If it reports false, the program must not get the container.
func enter(key uintptr, e entry) bool {
	e.charge = max(e.charge, leastCharge)
	i := hashKey(key)
	b := &ledger.buckets[i]
	b.acquire()
	way, found := b.find(0)
	fits := ledger.charged.Add(e.charge) <= allowance && found
	if fits {
		b.keys[way], b.entries[way] = key, e
		ledger.toReview[i] |= 1 << way
	} else {
		ledger.charged.Add(-e.charge)
	}
	unlock(&b.lock)
	return fits
}

// acquire takes the bucket's lock. That is taken wherever the program may allocate, and the stack may
// grow under it. The same is true of Go's lock on finalizers, so it has the same rank.
func (b *bucket) acquire() { lockWithRank(&b.lock, lockRankFin) }

func (b *bucket) find(key uintptr) (way uint, found bool) {
	for way = range uint(bucketWays) {
		if b.keys[way] == key {
			return way, true
		}
	}
	return 0, false
}

func isInLedger(key uintptr) bool {
	_, found := ledger.buckets[hashKey(key)].find(key)
	return found
}

// leave takes a container that is full out of the ledger. It returns its entry, or zero for none.
func leave(key uintptr) (e entry) {
	if !isInLedger(key) {
		return e
	}
	i := hashKey(key)
	b := &ledger.buckets[i]
	b.acquire()
	if way, found := b.find(key); found {
		e = b.entries[way]
		drop(i, way)
	}
	unlock(&b.lock)
	return e
}

func drop(i, way uint) {
	ledger.buckets[i].entries[way].lowerCharge(0)
	ledger.buckets[i].keys[way] = 0
	ledger.toReview[i] &^= 1 << way
}

func (e *entry) lowerCharge(to int32) {
	ledger.charged.Add(to - e.charge)
	if e.age == survivorAge {
		plans[e.plan].survivors.Add(to - e.charge)
	}
	e.charge = to
}

// reviewLedger refunds the capacity that containers have used since they skipped. A
// program that seldom collects could otherwise skip only one allowance in each cycle.
func reviewLedger() {
	// One review at a time is enough, and no charge can reach this mark.
	const underWay = 2 * allowance
	mark := ledger.reviewAt.Load()
	if mark == underWay || !ledger.reviewAt.CompareAndSwap(mark, underWay) {
		return
	}
	var read int32
	for i := range uint(len(ledger.buckets)) {
		if ledger.toReview[i] == 0 {
			continue
		}
		// No collection can end while a lock is held, so the containers stay allocated.
		ledger.buckets[i].acquire()
		for ways := ledger.toReview[i]; ways != 0; ways &= ways - 1 {
			way := uint(bits.TrailingZeros8(ways))
			review(i, way)
			read += ledger.buckets[i].entries[way].charge
		}
		unlock(&ledger.buckets[i].lock)
	}
	ledger.reviewAt.Store(ledger.charged.Load() + max(reviewEvery, read/readPerCharge))
}

func review(i, way uint) {
	e, key := &ledger.buckets[i].entries[way], ledger.buckets[i].keys[way]
	var used uint32
	var unused int32
	if e.isMap {
		used, unused = e.measureMap(key)
	} else {
		used, unused = e.measureArray(key)
	}
	switch {
	case unused == 0:
		drop(i, way)
	case used != e.used:
		e.lowerCharge(min(max(unused, leastCharge), e.charge))
	default:
		// It seems to be done, and is left alone until a collection finds it alive.
		ledger.toReview[i] &^= 1 << way
		// One that ends nearly empty may be the first sign that sizes have fallen. An
		// array of zeroes looks the same, but is never seen to grow.
		if e.grew && used < e.size/4 {
			update(&plans[e.plan].probeMask, shortProbeInterval-1)
		}
	}
	e.grew, e.used = used > e.used, used
}

// Collected runs once marking is done, with the world stopped. It forgets the dead,
// and leaves reading the living to the next review, which stops nobody.
func Collected() {
	forgetDeadProbes()
	if ledger.charged.Load() == 0 {
		return
	}
	for i := range uint(len(ledger.buckets)) {
		for way, key := range &ledger.buckets[i].keys {
			if key != 0 {
				collectEntry(i, uint(way))
			}
		}
	}
	ledger.reviewAt.Store(0)
}

func collectEntry(i, way uint) {
	if !isMarked(ledger.buckets[i].keys[way]) {
		drop(i, way)
		return
	}
	ledger.toReview[i] |= 1 << way
	if e := &ledger.buckets[i].entries[way]; e.age < survivorAge {
		e.age++
		if e.age == survivorAge {
			plans[e.plan].survivors.Add(e.charge)
		}
	}
}

func isMarked(address uintptr) bool {
	span := spanOfHeap(address)
	return span != nil && span.markBitsForIndex(span.objIndex(address)).isMarked()
}
