package observe

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// These run on the stack of the goroutine whose container grows, and only while
// Recording. Packages bytes, strings and internal/runtime/maps reach them
// through packages buffers and tables.

// TimeGrowth returns a timer for a growth to size bytes. Reading the clock costs
// about as much as a small one, so only some of those are timed.
//
//go:linkname TimeGrowth
func TimeGrowth(size uintptr) (timer uint64) {
	const small, oneIn = 2048, 16
	if size <= small && cheaprand()%oneIn != 0 {
		return 0
	}
	return StartTimer()
}

// TimeBuffer is TimeGrowth for a buffer. A bytes.Buffer grows by appending to nil, and
// that append is not to be counted as well.
//
//go:linkname TimeBuffer
func TimeBuffer(size uintptr, appends bool) (timer uint64) {
	if appends {
		getg().presizeObserved.flags |= inBuffer
	}
	return TimeGrowth(size)
}

// SliceGrew sees a call of growslice. Leaving a buffer on the stack is a first
// allocation, like leaving nil.
func SliceGrew(timer uint64, old unsafe.Pointer, oldCap int, unit, copied, size uintptr) {
	switch gp := getg(); {
	case gp.presizeObserved.flags&inBuffer != 0:
		gp.presizeObserved.flags &^= inBuffer
	case oldCap == 0 || gp.stack.lo <= uintptr(old) && uintptr(old) < gp.stack.hi:
		recordFirst(layout.SliceFirst)
	default:
		recordGrowth(layout.SliceGrowth, timer, size, unit, copied)
	}
}

// BufferGrew sees a bytes.Buffer or a strings.Builder get a new array.
//
//go:linkname BufferGrew
func BufferGrew(timer uint64, oldCap, copied, size int) {
	if oldCap == 0 {
		recordFirst(layout.SliceFirst)
		return
	}
	recordGrowth(layout.SliceGrowth, timer, uintptr(size), 1, uintptr(copied))
}

// MapGrew sees a map of some entries move a number of them to a larger table,
// or with none to move, get its first group.
//
//go:linkname MapGrew
func MapGrew(timer uint64, entries, moved, groupSize uintptr) {
	if moved == 0 {
		recordFirst(layout.MapFirst)
		return
	}
	const entriesInGroup = 8
	unit := groupSize/entriesInGroup - 1 // without the entry's control byte
	recordGrowth(layout.MapGrowth, timer, entries+1, unit, moved*unit)
}

// First allocations are the most common event by far, so they get a short call
// stack and a count, and no more. A regrowth's is long enough to lead out of a library.
const firstFrames, growthFrames = 8, 32

func recordFirst(kind layout.Kind) { record(&event{kind: kind, count: 1, nanos: untimed}, firstFrames) }

func recordGrowth(kind layout.Kind, timer uint64, size, unit, copied uintptr) {
	nanos := stopTimer(timer, max(size, copied))
	record(&event{kind: kind, count: 1, size: size, unit: unit, copied: copied, nanos: nanos}, growthFrames)
}

// record counts e under so many of the caller's frames. It is never inlined, so it has one of its own to add.
//
//go:noinline
func record(e *event, frames int) {
	var hash uint64
	if framepointer_enabled {
		hash = core.HashCallers(e.key(), 1+frames)
		if b := find(hash); b != 0 {
			e.countIn(b)
			return
		}
	}
	// The runtime's own containers grow on the system stack, or under its locks.
	if gp := getg(); gp == gp.m.curg && gp.m.locks == 0 {
		// The unwinder starts one frame further in than the frame pointers did, at systemstack.
		stack := callStack{gp: gp, limit: 2 + frames, framePointers: true, known: hash}
		systemstack(func() { e.countIn(e.block(stack)) })
	}
}
