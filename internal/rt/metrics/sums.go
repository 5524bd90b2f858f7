package metrics

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// A Sum is a metric that each P counts for itself. list.go says what each means.
type Sum uint8

// The sums.
const (
	Sized Sum = iota
	Refused
	Avoided
	Packed
	Unpacked
	Saved
	Skips
	BufferBytes
	MapBytes
	Trims
	sums
)

// Count adds to a sum. It runs on any stack, and writes to no shared word.
func Count(sum Sum, delta int64) {
	mp := acquirem()
	if mp.p != 0 {
		mp.p.ptr().presizeCounts.add(sum, delta)
	} else {
		withoutP[sum].Add(delta)
	}
	releasem(mp)
}

// Counts is a field of every p, and is written only by its owner. A p is never freed or
// cleared, so no count is lost when GOMAXPROCS falls.
type Counts [sums]atomic.Int64

// withoutP is for the few threads that count with no P, such as one that frees a P's caches.
var withoutP Counts

func (c *Counts) add(sum Sum, delta int64) {
	if core.WordSize == 8 {
		// No reader can see half of this write, so it needs no locked instruction.
		*(*int64)(unsafe.Pointer(&c[sum])) += delta
	} else {
		c[sum].Add(delta)
	}
}

// Total adds up the Ps' counts, under a lock. Where one P has just undone what another counted, it
// can see the second step without the first, so it never goes below zero.
func (sum Sum) Total() uint64 {
	total := withoutP[sum].Load()
	lock(&allpLock)
	for _, pp := range allp[:cap(allp)] {
		if pp != nil {
			total += pp.presizeCounts[sum].Load()
		}
	}
	unlock(&allpLock)
	return uint64(max(total, 0))
}
