package packing

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// Packing takes two collections, and a third to tidy up and let the memory go back to the
// system. A server that has gone quiet would need six minutes for those, so they are asked
// for sooner while there is enough to gain.

// worthCollecting is the stack memory that makes it so. It is Go's own smallest heap goal.
const worthCollecting = 4 << 20

var early struct {
	// leftAlone is the stack memory that the last collection found nothing to gain from.
	leftAlone atomic.Int64
	wait      atomic.Int64

	lastEnded int64
	misses    uint8 // early collections in a row that packed little
}

// stackMemory includes the budget, since the pacer has not been told of most learnt sizes.
func stackMemory() int64 { return int64(gcController.maxStackScan.Load()) + int64(core.Charged()) }

// askForCollection runs on sysmon.
func askForCollection() {
	if enabled && debug.gcshrinkstackoff == 0 && stackMemory()-early.leftAlone.Load() >= worthCollecting {
		core.CollectWithin(max(early.wait.Load(), earlyWait(0, 0)))
	}
}

// Collected runs at the end of marking, with the world stopped.
func Collected() {
	if !enabled {
		return
	}
	var moved, waiting int64
	for _, pp := range allp {
		c := &pp.mcache.presizePacking
		moved, waiting = moved+int64(c.moved), waiting+int64(c.waiting)
		c.moved, c.waiting = 0, 0
	}
	early.leftAlone.Store(stackMemory() - moved - waiting)

	// A collection that came sooner than the wait was not one that packing asked for.
	now := nanotime()
	switch {
	case moved >= worthCollecting/2 || waiting < worthCollecting/2:
		early.misses = 0
	case now-early.lastEnded >= early.wait.Load():
		early.misses = min(early.misses, mostEarlyDoublings) + 1
	}
	early.lastEnded = now
	taken, idle := core.MarkingTime()
	early.wait.Store(earlyWait(taken+idle, early.misses))
}
