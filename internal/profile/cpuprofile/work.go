package cpuprofile

import "strings"

// A work is a set of the kinds of runtime work that the functions on a call stack show.
type work uint8

const (
	// Collecting is the work that each collection brings: marking, assists, pauses and write barriers.
	collecting work = 1 << iota

	// Idle marking runs only on a CPU that has nothing else to do. It can be most of
	// the profile of a lightly loaded program, and goes away as the load rises.
	idleMarking

	// Sweeping goes with allocating, since it follows what the program allocates, however
	// seldom that is collected.
	allocating

	// Supplying is the part of allocating that batches leave as it is: objects of over 512 bytes,
	// fresh spans and sweeping. It also has all clearing, since a profile doesn't show of what size.
	supplying

	walkingStacks

	// Only a runtime with presize's defaults on fills batches.
	batching
)

var workOfFunction = map[string]work{
	"runtime.gcDrainMarkWorkerIdle": idleMarking,

	"runtime.gcBgMarkWorker":    collecting,
	"runtime.gcAssistAlloc":     collecting,
	"runtime.gcDrain":           collecting,
	"runtime.gcDrainN":          collecting,
	"runtime.gcStart":           collecting,
	"runtime.gcMarkDone":        collecting,
	"runtime.gcMarkTermination": collecting,
	"runtime._GC":               collecting,
	"runtime.wbBufFlush":        collecting,
	"gcWriteBarrier":            collecting,

	"runtime.newobject": allocating,

	"runtime.memclrNoHeapPointers": supplying,

	"runtime.mallocgcSmallScanHeader":     allocating | supplying,
	"runtime.mallocgcLarge":               allocating | supplying,
	"runtime.(*mcache).allocLarge":        allocating | supplying,
	"runtime.memclrNoHeapPointersChunked": allocating | supplying,
	"runtime.(*mcache).refill":            allocating | supplying,
	"runtime.sweepone":                    allocating | supplying,
	"runtime.bgsweep":                     allocating | supplying,
	"runtime.bgscavenge":                  allocating | supplying,

	"runtime.scanstack":    walkingStacks,
	"runtime.tracebackPCs": walkingStacks,

	"runtime.presizeAllocFill": batching,
}

func workOf(function string) work {
	switch {
	case workOfFunction[function] != 0:
		return workOfFunction[function]
	case strings.HasPrefix(function, "runtime.gcWriteBarrier"): // there is one for each number of pointers
		return collecting
	case strings.HasPrefix(function, "runtime.mallocgc"): // and one of these for each kind or size of object
		return allocating
	}
	return 0
}

// count adds a sample's time to each total that it belongs in.
func (p *Profile) count(s *sample, period int64) {
	p.Nanos += s.nanos
	p.Samples += s.nanos / max(period, 1)
	var doing work
	for _, loc := range s.stack {
		doing |= loc.work
	}
	p.PresizeOn = p.PresizeOn || doing&batching != 0
	_, _, grows := s.growth()
	switch {
	case doing&idleMarking != 0:
		p.IdleMarkNanos += s.nanos
		return
	case doing&collecting != 0:
		p.CollectorNanos += s.nanos
	case doing&allocating != 0 && !grows:
		p.AllocationNanos += s.nanos
	}
	if doing&(allocating|supplying|collecting) == allocating {
		p.SmallObjectNanos += s.nanos
	}
	if doing&walkingStacks != 0 {
		p.StackWalkNanos += s.nanos
	}
}
