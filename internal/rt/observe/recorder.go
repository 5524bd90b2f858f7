package observe

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/background"
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

var recorder struct {
	began, clockCost int64
	lastUpdate       atomic.Int64

	// overflow counts, for each kind, the events that there was no space for.
	overflow [layout.Kinds]block

	collector block

	// These are the collections' times by the clock: that taken from the program, and that on idle Ps.
	takenNanos, idleNanos int64
}

// Init runs once, before the first goroutine.
func Init() { Observing = core.Config.Trace }

// StartRecording runs at the top of runtime.main, on the main goroutine's stack. By
// then signals are handled, and the program has no goroutine that could close a file.
func StartRecording() {
	if !core.Config.Record || !openArena(core.Config.RecordDir) {
		return
	}
	recorder.began = nanotime()
	recorder.lastUpdate.Store(recorder.began)
	recorder.clockCost = measureClock()
	if core.Config.Stacks {
		header.add(layout.HeadFlags, layout.FlagSizing)
	}
	if core.Config.Pack {
		header.add(layout.HeadFlags, layout.FlagPacking)
	}
	if core.Config.Off {
		header.add(layout.HeadFlags, layout.FlagOff)
	}
	if !usesLR {
		header.set(layout.HeadCallBytes, uint64(core.WordSize))
	}
	gp := getg()
	systemstack(func() {
		addFirstBlocks()
		s := &gp.presizeObserved
		s.origin = originOf(gp, getg())
		s.size = stackRank(gp.stack.hi - gp.stack.lo)
		s.countSize()
	})
	UpdateHeader(true)
	sampleHeap()
	Recording, Observing = true, true
}

func addFirstBlocks() {
	const noHash = 1 // for blocks that are never looked up
	lock(&arena.lock)
	if len(argslice) > 0 {
		header.set(layout.HeadProgram, uint64(internString(argslice[0])))
	}
	header.set(layout.HeadGoVersion, uint64(internString(buildVersion)))
	for kind := range layout.Kinds {
		recorder.overflow[kind] = addBlock(layout.TypeEvent, layout.EventFrames, noHash, func(b block) {
			b.set(layout.EventKind, uint64(kind))
		})
	}
	recorder.collector = addBlock(layout.TypeCollector, layout.CollectorWords, noHash, func(block) {})
	unlock(&arena.lock)
}

// Collected runs once the pacer knows what a collection found live, with the world stopped.
func Collected() {
	taken, idle := background.MarkingTime()
	recorder.collector.add(layout.CollectorCount, 1)
	recorder.takenNanos += taken
	recorder.idleNanos += idle
	recorder.collector.set(layout.CollectorLiveHeap, gcController.heapMarked)
	recorder.collector.set(layout.CollectorFullHeap, work.heap1)
}

// Accounted runs soon after Collected, when Go has added up the time of its Ps. That is by the clock, and so
// includes any wait for a CPU. The collector is taken to have waited as much as the rest of the program.
func Accounted() {
	running, busy := 1.0, work.cpuStats.TotalTime-work.cpuStats.IdleTime
	if cpu, ok := processCPU(); ok && cpu < busy {
		running = float64(cpu) / float64(busy)
	}
	recorder.collector.set(layout.CollectorNanos, uint64(running*float64(recorder.takenNanos)))
	recorder.collector.set(layout.CollectorIdleNanos, uint64(running*float64(recorder.idleNanos)))
}

// UpdateHeader writes the times, the budget and the stacks, if that is due or forced. sysmon calls it whenever
// it wakes, so recording needs no goroutine or thread of its own.
func UpdateHeader(forced bool) {
	const period = 20e6 // nanoseconds: twice the longest that sysmon sleeps in a busy program
	now, last := nanotime(), recorder.lastUpdate.Load()
	due := forced || now-last >= period
	if !due || !recorder.lastUpdate.CompareAndSwap(last, now) {
		return
	}
	header.set(layout.HeadWallNanos, uint64(now-recorder.began))
	if nanos, ok := processCPU(); ok {
		header.raise(layout.HeadCPUNanos, uint64(nanos))
	} else {
		// sysmon sleeps for longer only while every P is idle.
		header.add(layout.HeadCPUNanos, min(now-last, 2*period)*int64(gomaxprocs-sched.npidle.Load()))
		header.set(layout.HeadFlags, header.word(layout.HeadFlags).Load()|layout.FlagEstimatedCPU)
	}
	header.set(layout.HeadBudget, uint64(core.Budget()))
	header.set(layout.HeadCharged, uint64(core.Charged.Load()))
	header.set(layout.HeadMostCharged, uint64(core.MostCharged.Load()))
	// Each P reports its stacks late, so the sum can be a little below zero.
	recorder.collector.raise(layout.CollectorStacks, uint64(max(int64(gcController.maxStackScan.Load()), 0)))
}
