package packing

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
)

// A tick says when a wait began, in steps of 34 ms. It wraps around every 36 minutes, which at
// worst packs one sleeper late or misjudges its backoff.
//
// The runtime's own g.waitsince won't do. It is the end of the collection before the one
// that first saw the wait, which can be minutes too early.
type tick uint16

// tickShift fits the state in a g's spare bytes.
const tickShift = 25

func tickAt(nanos int64) tick { return tick(background.PolicyTime(nanos) >> tickShift) }

// clock is kept by sysmon, since reading the real one would slow every wait. It is 0 while
// sysmon sleeps for long, when there are few waits.
var clock struct {
	_   [core.CacheLine]byte
	now atomic.Uint32
	_   [core.CacheLine]byte
}

func currentTick() tick {
	// sysmon's clock lags behind one that a test has just moved.
	if now := clock.now.Load(); now != 0 && background.TestTime() == 0 {
		return tick(now)
	}
	return tickAt(nanotime())
}

// waited returns the nanoseconds since gp began to wait.
func waited(gp *g) int64 {
	began := gp.presizePacked.began
	// sysmon's clock can be a little behind the real one, which may have given the first tick.
	const lag = 10 * second >> tickShift
	if ticks := currentTick() - began; ticks < ^tick(lag) {
		return int64(ticks) << tickShift
	}
	return 0
}

// UpdateClock runs on sysmon, each time that it wakes.
func UpdateClock() {
	if now := uint32(tickAt(nanotime())); now != clock.now.Load() {
		clock.now.Store(now)
	}
}

// StopClock runs before sysmon sleeps for long, since goroutines can run again before it wakes.
func StopClock() { clock.now.Store(0) }

// Parking runs as a goroutine begins to wait.
func Parking(gp *g) { gp.presizePacked.began = currentTick() }
