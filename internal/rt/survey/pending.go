package survey

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// enough is how many must be pending for a survey. Fewer of the smallest stacks don't fill a span,
// and a program with a few tickers would be woken for nothing. One with a buffer is enough alone.
const enough = 16

// markCount is how many goroutines can have a mark of their own. Any more share theirs.
const markCount = 1 << 22

// pending is read whenever a goroutine parks. Between two surveys, each goroutine writes to it at most once.
var pending struct {
	_     [core.CacheLine]byte
	count atomic.Int32 // which stops once there are enough
	_     [core.CacheLine]byte

	// marks has a bit for each g, by its place in allgs. Only the pages in use take memory.
	marks [markCount / 32]atomic.Uint32
}

// mark makes the g at an index pending, and reports whether it was not.
func mark(index uintptr) (isNew bool) {
	word, bit := &pending.marks[index%markCount/32], uint32(1)<<(index%32)
	if word.Load()&bit != 0 {
		return false
	}
	word.Or(bit)
	return true
}

// Parking runs when a goroutine's status has just become waiting, and reports whether that has made a survey
// due. A survey takes a mark away before it reads that status, so it either sees the wait or leaves the mark.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Parking(gp *g) bool {
	if core.Config.Off && !packing.IsWanted() || !packing.MaySleep(unsafe.Pointer(gp)) {
		return false
	}
	isNew := mark(uintptr(waiters.AnnexOf(unsafe.Pointer(gp)).Index))
	if buffers.HasPages(unsafe.Pointer(gp)) {
		return countAsPending(enough)
	}
	return isNew && packing.IsWanted() && countAsPending(1)
}

// countAsPending reports whether some more goroutines have made enough.
func countAsPending(goroutines int32) bool {
	return pending.count.Load() < enough && pending.count.Add(goroutines) >= enough
}
