package stacks

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// The pool is one range of addresses, which is reserved at the first lease and never given up. It must
// lie outside Go's heap because of hidden pointers. A strings.Builder, for one, keeps its own address
// after it has been copied from a stack to the heap. The collector crashes if it finds such a pointer aimed
// at free memory of the heap, as a large stack of Go's becomes when its goroutine exits. It ignores a
// pointer to anywhere else.
//
// In Go's statistics, what is taken counts as stacks in use, and what is free and resident counts
// as stacks from the system. Both count against the memory limit.
var pool struct {
	// The lock guards all of this. It is taken wherever Go may take its own lock on large stacks,
	// and never along with that, so it has the same rank.
	lock   mutex
	mapped atomic.Uintptr // the bytes, from the start, that may be used
	pages  pageMap
}

func initPool() {
	lockInit(&pool.lock, lockRankStackLarge)
	config.poolSize = alignDown(uintptr(min(uint64(core.LargestBudget), largestPool)), physPageSize)
}

// IsInPool reports whether an address is. It runs on any stack.
//
//go:nosplit
func IsInPool(address uintptr) bool {
	base := config.poolBase
	return base != 0 && address-base < config.poolSize
}

// takeFromPool puts stacks of a class on a shelf, and reports whether there were any. When the pool has
// none, as it may for a long time, that takes no lock.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func takeFromPool(to *shelf, wanted class) bool {
	size, limit := wanted.size(), min(core.Budget(), config.poolSize)
	if !pool.pages.mayHave(wanted, limit) {
		return false
	}
	// Like Go, this takes small stacks several at a time.
	const batch = 32 << 10
	lock(&pool.lock)
	for taken := uintptr(0); taken == 0 || taken < batch && fitsInCache(to.bytes+size); taken += size {
		offset, found := pool.pages.find(wanted, limit)
		if !found || !mapUpTo(offset+size) {
			break
		}
		lo, fresh := config.poolBase+offset, pool.pages.take(offset, wanted)
		if fresh != 0 {
			sysUsed(core.Pointer(lo), size, fresh)
			memstats.stacks_sys.add(int64(fresh))
		}
		countAsTaken(int64(size))
		to.push(lo+size, wanted)
	}
	unlock(&pool.lock)
	return to.tops[wanted] != 0
}

// giveToPool empties a shelf.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func giveToPool(from *shelf) {
	if from.bytes == 0 {
		return
	}
	now := nanotime()
	lock(&pool.lock)
	countAsTaken(-int64(from.bytes))
	for c := range largestClass + 1 {
		for from.tops[c] != 0 {
			if offset := from.pop(c) - c.size() - config.poolBase; !pool.pages.give(offset, c, now) {
				throw("presize: a lease was ended twice")
			}
		}
	}
	unlock(&pool.lock)
}

// mapUpTo makes the pool usable up to an offset. It maps no more than it must, since a limit on a
// process's data counts all that is mapped. It reports false if there are no addresses for a pool.
func mapUpTo(end uintptr) bool {
	const name = "presize stacks"
	assertLockHeld(&pool.lock)
	if config.poolBase == 0 {
		config.poolBase = uintptr(sysReserve(nil, config.poolSize, name))
	}
	if config.poolBase == 0 {
		// The pool now looks full, so no later lease takes the lock to try again.
		for size := range pool.pages.searchFrom {
			pool.pages.searchFrom[size].Store(config.poolSize)
		}
		return false
	}
	if mapped := pool.mapped.Load(); end > mapped {
		end = min(alignUp(end, max(regionSize, physPageSize)), config.poolSize)
		start := core.Pointer(config.poolBase + mapped)
		sysMapOS(start, end-mapped, name)
		// Most of a lease may never be touched, and a huge page would make all of it resident.
		sysNoHugePage(start, end-mapped)
		pool.mapped.Store(end)
	}
	return true
}

// countAsTaken moves some resident bytes from free to taken, or back if they are negative.
func countAsTaken(bytes int64) {
	core.MostCharged.Store(max(core.MostCharged.Load(), core.Charged.Add(uintptr(bytes))))
	memstats.stacks_sys.add(-bytes)
	stats := memstats.heapStats.acquire()
	(*atomic.Int64)(unsafe.Pointer(&stats.committed)).Add(bytes)
	(*atomic.Int64)(unsafe.Pointer(&stats.inStacks)).Add(bytes)
	memstats.heapStats.release()
}

// KeptFor is how many nanoseconds free memory stays resident, until a collection ends. Bursts that are
// further apart than this spend under a hundredth of a CPU to fault a whole default pool in again.
const KeptFor = 10_000_000_000

// Release gives the system the pool's memory that has been free for some nanoseconds, or is free and beyond
// a budget that has fallen. It runs on any stack. On a goroutine's, it can be preempted between regions.
//
//go:noinline
func Release(freeFor int64) {
	freedBy := nanotime() - freeFor
	for offset := uintptr(0); offset < pool.mapped.Load(); offset += regionSize {
		// Without the lock this is only a hint.
		r := &pool.pages.regions[offset/regionSize]
		if r.resident != r.taken && (r.freedAt <= freedBy || offset >= core.Budget()) {
			releaseRegion(r, offset)
		}
	}
}

//go:noinline
func releaseRegion(r *region, offset uintptr) {
	systemstack(func() {
		// The lock is held through the call to the system, so that no one is given pages that are about to go.
		lock(&pool.lock)
		for rest := r.resident &^ r.taken; rest != 0; {
			var start, end uintptr
			start, end, rest = core.FirstRun(rest)
			memstats.stacks_sys.add(-int64((end - start) * unit))
			sysUnused(core.Pointer(config.poolBase+offset+start*unit), (end-start)*unit)
		}
		r.resident = r.taken
		unlock(&pool.lock)
	})
}
