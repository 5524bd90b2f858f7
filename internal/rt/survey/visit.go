package survey

import (
	"math/bits"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/stacks"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// last is what the helper remembers of earlier surveys.
var last struct {
	saved      int64  // by packing, when the last began
	releasable int64  // bytes that packing has freed, and that have been neither needed again nor released
	mostPacked uint64 // since the last tidying
	tidiesLeft int

	yieldedAt, releasedAt int64
}

func makeSurvey() {
	pending.count.Store(0)
	last.yieldedAt = nanotime()
	if !isBrisk.Load() || background.TestTime() != 0 || last.yieldedAt-last.releasedAt >= second {
		releaseWhatPackingFreed()
	}
	// A goroutine that wakes meanwhile only goes from one sum to the other.
	before := metrics.Packed.Total() + metrics.Unpacked.Total()
	visits := visitPending(wantsTidy(), yieldIfDue)
	packed := int(metrics.Packed.Total() + metrics.Unpacked.Total() - before)
	isBrisk.Store(packed >= max(enough, visits/4))
	// One more survey releases the stacks that this one has freed.
	if int64(metrics.Saved.Total()) > last.saved || last.tidiesLeft > 0 {
		countAsPending(enough)
	}
}

// releaseWhatPackingFreed comes once a second, before the visits, so it leaves alone the stacks that pass
// from one sleeper to the next. Any other free stack is left to Go, however long it has been free.
func releaseWhatPackingFreed() {
	saved := int64(metrics.Saved.Total())
	last.releasedAt = nanotime()
	last.releasable, last.saved = max(last.releasable+saved-last.saved, 0), saved
	for last.releasable > 0 {
		released := dangling.Release(1)
		if released == 0 {
			break
		}
		last.releasable -= int64(released)
		yieldIfDue()
	}
	stacks.ReleaseAtMost(packing.EndedLeases.Swap(0))
}

// wantsTidy reports whether this survey is to tidy. That takes a visit to every goroutine, so it waits until
// half of the sleepers have gone. Collections tidy too.
func wantsTidy() bool {
	packed := metrics.Packed.Total()
	last.mostPacked = max(last.mostPacked, packed)
	if packed < last.mostPacked/2 && last.mostPacked-packed > countGoroutines()/8+enough {
		// The first fills the gaps in spans that it then half empties, so it takes a second.
		last.mostPacked, last.tidiesLeft = packed, 2
	}
	if last.tidiesLeft == 0 {
		return background.IsHarsh()
	}
	last.tidiesLeft--
	return true
}

func countGoroutines() uint64 {
	_, count := atomicAllG()
	return uint64(count)
}

// yieldIfDue keeps the helper from holding its P for long.
func yieldIfDue() {
	const longestTurn = 2_000_000
	if nanotime()-last.yieldedAt > longestTurn {
		background.CollectIfDue()
		Gosched()
		last.yieldedAt = nanotime()
	}
}

// visitPending visits the pending goroutines, or all if it is tidying. It calls pause after every few.
func visitPending(isTidying bool, pause func()) (visits int) {
	for word := range uintptr(min(countGoroutines()+31, markCount) / 32) {
		if pending.marks[word].Load() == 0 && !isTidying {
			continue
		}
		marks := pending.marks[word].Swap(0)
		if isTidying {
			marks = ^uint32(0)
		}
		// This is read after the marks, so it has every g that they stand for.
		all, count := atomicAllG()
		for ; marks != 0; marks &= marks - 1 {
			for index := word*32 + uintptr(bits.TrailingZeros32(marks)); index < count; index += markCount {
				visits++
				if visit(atomicAllGIndex(all, index), isTidying, pause) {
					mark(index)
				}
			}
		}
		pause()
	}
	return visits
}

// visit deals with a g, and reports whether it is still pending.
func visit(goroutine *g, isTidying bool, pause func()) (isPending bool) {
	if status := readgstatus(goroutine) &^ _Gscan; status != _Gwaiting && status != _Gleaked {
		return false
	}
	gp := unsafe.Pointer(goroutine)
	for buffers.HasPages(gp) && packing.HasSlept(gp) && whilePinned(gp, func() { buffers.ReleasePiece(gp) }) {
		pause()
	}
	if packing.MayWantVisit(gp, isTidying) {
		isPending = true
		whilePinned(gp, func() { isPending = packing.Visit(gp) })
	}
	switch {
	case buffers.HasPages(gp):
		countAsPending(enough)
		return true
	case isPending && packing.IsWanted():
		countAsPending(1)
	}
	return isPending
}

// Init runs once, before the first goroutine.
func Init() {
	if !core.Config.Off {
		metrics.CountNotPacked = countNotPacked
	}
}

// countNotPacked runs on the stack of a goroutine that reads the metric.
func countNotPacked() uint64 {
	// While packing is off, no survey looks for sleepers. The reader then does, among those that are new to it.
	if !packing.IsWanted() {
		visitPending(false, func() {})
	}
	return uint64(max(packing.NotPacked.Load(), 0))
}

// whilePinned calls a function with the scan bit of a waiting g, and reports whether it could.
// Its check of the stack is where a survey is preempted.
//
//go:noinline
func whilePinned(gp unsafe.Pointer, call func()) (ok bool) {
	systemstack(func() {
		if status := waiters.Pin(gp); status != 0 {
			call()
			waiters.Unpin(gp, status)
			ok = true
		}
	})
	return ok
}
