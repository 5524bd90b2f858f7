package packing

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// A tick says when a wait began, in steps of 67 ms, or is 0 if that is unknown. It wraps
// around every 36 minutes, which at worst packs one sleeper late or misjudges its backoff.
//
// The runtime's own g.waitsince won't do. It is the end of the collection before the one
// that first saw the wait, which can be minutes too early.
type tick uint16

const (
	// This leaves the lowest bit of a tick for a flag, and fits the state in a g's spare bytes.
	tickShift = 25

	// scanned is that flag. It says that a collection has seen the wait.
	scanned tick = 1
)

func tickAt(nanos int64) tick { return max(tick(core.PolicyTime(nanos)>>tickShift)&^scanned, 2) }

// since returns the nanoseconds from a tick to now.
func (t tick) since(now int64) int64 { return int64(tickAt(now)-t&^scanned) << tickShift }

// clock is kept by sysmon, since reading the real one would slow every wait.
var clock struct {
	_   [core.CacheLine]byte
	now atomic.Uint32
	_   [core.CacheLine]byte
}

// Parking runs as a goroutine begins to wait.
func Parking(gp *g) { gp.presizePacked.began = tick(clock.now.Load()) }

// UpdateClock runs on sysmon, each time that it wakes.
func UpdateClock() {
	if !enabled && !observe.Recording {
		return
	}
	if now := uint32(tickAt(nanotime())); now != clock.now.Load() {
		clock.now.Store(now)
	}
	if core.TestClock.Load() == 0 {
		askForCollection()
	}
}

// StopClock runs before sysmon sleeps for long, since goroutines can run again before it wakes.
// Their waits are then timed from the first collection that sees them.
func StopClock() { clock.now.Store(0) }
