package survey

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/buffers"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/packing"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// enough is how many must be pending for a survey. Fewer of the smallest stacks don't fill a span,
// and a program with a few tickers would be woken for nothing. One with a buffer is enough alone.
const enough = 16

// shared is read whenever a goroutine parks. It is written only until enough are pending, and by a survey.
var shared struct {
	_       [core.CacheLine]byte
	pending atomic.Int32
	made    atomic.Uint32 // surveys begun
	_       [core.CacheLine]byte
}

// Parking runs as a goroutine begins to wait, and reports whether that has made a survey due.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Parking(gp *g) bool {
	if shared.pending.Load() >= enough || !packing.MaySleep(unsafe.Pointer(gp)) {
		return false
	}
	if buffers.HasPages(unsafe.Pointer(gp)) {
		shared.pending.Add(enough)
		return true
	}
	// A goroutine counts once between surveys. The number is odd, so a new one has never counted.
	annex, number := waiters.AnnexOf(unsafe.Pointer(gp)), uint8(shared.made.Load()<<1|1)
	if annex.Survey == number || !packing.IsWanted() {
		return false
	}
	annex.Survey = number
	return shared.pending.Add(1) == enough
}

// inVain counts the surveys in a row that have done nothing, and left goroutines pending. Those are
// likely to be tickers. Each doubles the interval, but a sleeper must still be packed within seconds.
var inVain atomic.Uint32

const mostDoublings = 2

// interval returns the nanoseconds to let pass before a survey of some goroutines.
func interval(goroutines uintptr) int64 {
	// A second is the least delay of a sleeper. A visit that finds nothing to do takes some tens of
	// nanoseconds, so with this much for each, surveys take under a hundredth of one CPU.
	const second, forEach, harsh = 1_000_000_000, 4000, 5_000_000
	if background.IsHarsh() {
		return harsh
	}
	return max(int64(second)<<inVain.Load(), int64(goroutines)*forEach)
}

var (
	// due is when the next survey is, or 0. It belongs to sysmon.
	due int64

	// isAskedFor is set by sysmon, and cleared by the helper once it has made the survey.
	isAskedFor atomic.Bool
)

func setDue(now int64) {
	// On a test's clock, the test makes the surveys.
	if due == 0 && shared.pending.Load() >= enough && background.TestTime() == 0 {
		due = now + interval(countGoroutines())
	}
}

func countGoroutines() uintptr {
	_, count := atomicAllG()
	return count
}

// SysmonSleep shortens a long sleep of sysmon.
func SysmonSleep(nanos, now int64) int64 {
	if isAskedFor.Load() {
		return background.SleepUntil(nanos, now, now)
	}
	setDue(now)
	return background.SleepUntil(nanos, now, due)
}

// StartIfDue runs on sysmon, each time that it wakes.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func StartIfDue(now int64) {
	if isAskedFor.Load() {
		// The helper may have been about to park when it was asked.
		background.WakeHelper()
		return
	}
	setDue(now)
	if due != 0 && now >= due {
		due = 0
		isAskedFor.Store(true)
		background.WakeHelper()
	}
}

// Help runs on the helper's stack, whenever that is woken.
func Help() {
	if isAskedFor.Load() {
		visitAll()
		isAskedFor.Store(false)
	}
}
