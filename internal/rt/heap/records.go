package heap

import "sync/atomic"

const (
	// Garbage with a record outlives its cycle, and so does all that it points to. That lasts for
	// more cycles where it has a finalizer too, or where finalizers get too little of the CPU. Such
	// garbage is marked. So a cycle gets one part in so many of what the marked heap leaves of the
	// most, and however many cycles linger, they add up to less than the most.
	lingeringParts = 3

	// A record takes about 100 bytes with its place in a queue, and the runtime never frees
	// those. Each new one costs this much headroom, which keeps them to 2% of the most.
	recordPenalty = 2 << 10
)

// A recordCount tells whether the garbage of this cycle or the last may have records. A program
// that closes what it opens cancels its records, and reaches the same peak in each cycle.
type recordCount struct {
	swept     atomic.Uint64 // those whose objects were found dead in this cycle
	peak      atomic.Uint64 // of those in use and swept, in this cycle
	baseline  uint64        // the last cycle's peak, less those that it swept
	lingering bool          // the last cycle swept some, or ended above its baseline
}

var records recordCount

func recordsInUse() uint64 {
	f, c, w := &mheap_.specialfinalizeralloc, &mheap_.specialCleanupAlloc, &mheap_.specialWeakHandleAlloc
	return uint64(f.inuse/f.size + c.inuse/c.size + w.inuse/w.size)
}

// Swept sees the sweeper free a special of any kind.
func Swept(kind byte) {
	if kind == _KindSpecialFinalizer || kind == _KindSpecialCleanup || kind == _KindSpecialWeakHandle {
		records.swept.Add(1)
	}
}

// allowed returns the most headroom that is safe, which only falls within a cycle. A race
// may lose a peak, but the next call sees all the records that the program has not cancelled.
func (r *recordCount) allowed(inUse, marked, most uint64) uint64 {
	if count := inUse + r.swept.Load(); count > r.peak.Load() {
		r.peak.Store(count)
	}
	peak := r.peak.Load()
	if peak <= r.baseline && !r.lingering {
		return most
	}
	share, added := (most-min(most, marked))/lingeringParts, peak-min(peak, r.baseline)
	return share - min(share, added*recordPenalty)
}

func (r *recordCount) endCycle(inUse uint64) {
	swept := r.swept.Swap(0)
	r.lingering = swept > 0 || inUse > r.baseline
	r.baseline = max(r.peak.Swap(0), inUse+swept) - swept
}
