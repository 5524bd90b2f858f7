package survey

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/stacks"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// last is what the helper remembers of earlier surveys.
var last struct {
	packings       uint64 // until the end of the last
	released       uint64 // bytes of buffers, until the same
	wakingsAtTidy  uint64
	tidiesLeft     int
	hasFreedStacks bool
}

// visitAll makes a survey.
func visitAll() {
	shared.made.Add(1)
	shared.pending.Store(0)
	if last.hasFreedStacks {
		dangling.ReleaseUnused()
		// The leases that the last survey ended have been free for a whole interval.
		stacks.Release(interval(0) / 2)
	}

	isTidying := wantsTidy()
	pending, visited := 0, 0
	forEachGRace(func(gp *g) {
		// To read the clock at every visit would double the cost of most.
		const visitsToEachCheck = 1024
		visited++
		if visited%visitsToEachCheck == 0 {
			background.CollectIfDue()
		}
		if status := readgstatus(gp) &^ _Gscan; status == _Gwaiting || status == _Gleaked {
			pending = min(pending+visit(unsafe.Pointer(gp), isTidying), enough)
		}
	})

	// The stacks that packing has freed are released by one more survey, unless they are used first.
	// Where nothing is packed, a program's free stacks are left to Go's scavenger.
	packings := metrics.Packed.Total() + metrics.Unpacked.Total()
	dangling.WatchUnused()
	last.hasFreedStacks = packings != last.packings || isTidying
	if last.hasFreedStacks || last.tidiesLeft > 0 {
		pending = enough
	}

	released := metrics.BufferBytes.Total()
	if shared.pending.Add(int32(pending)) >= enough && packings == last.packings && released == last.released {
		inVain.Store(min(inVain.Load()+1, mostDoublings))
	} else {
		inVain.Store(0)
	}
	last.packings, last.released = packings, released
}

// wantsTidy reports whether this survey is to tidy.
func wantsTidy() bool {
	// Only wakings leave shared stacks sparse. To wait for this many spreads the cost over them.
	wakings := metrics.Unpacked.Total()
	if wakings-last.wakingsAtTidy > metrics.Packed.Total()/4+enough {
		// The first fills the gaps in spans that it then half empties, so it takes a second.
		last.wakingsAtTidy, last.tidiesLeft = wakings, 2
	}
	if last.tidiesLeft == 0 {
		return background.IsHarsh()
	}
	last.tidiesLeft--
	return true
}

// visit deals with a g that was waiting, and returns what it counts for as pending.
func visit(gp unsafe.Pointer, isTidying bool) (pending int) {
	for buffers.HasPages(gp) && packing.HasSlept(gp) {
		if !whilePinned(gp, func() { buffers.ReleasePiece(gp) }) {
			break
		}
	}
	if buffers.HasPages(gp) {
		pending = enough
	}
	if packing.MayWantVisit(gp, isTidying) {
		isPending := true
		whilePinned(gp, func() { isPending = packing.Visit(gp) })
		if isPending {
			pending++
		}
	}
	return pending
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
