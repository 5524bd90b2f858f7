package observe

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/recording/layout"
)

// These are all that the other features know of this one.

// A Sum is a metric that each P counts for itself. metrics.go says what each means.
type Sum uint8

// The sums.
const (
	Sized Sum = iota
	Refused
	Doublings
	Packed
	Unpacked
	Saved
	Skips
	BufferBytes
	MapBytes
	sums
)

// Count adds to a sum. It runs on any stack, and writes to no shared word.
func Count(sum Sum, delta int64) {
	mp := acquirem()
	if mp.p != 0 {
		mp.p.ptr().presizeCounts.add(sum, delta)
	} else {
		withoutP[sum].Add(delta)
	}
	releasem(mp)
}

// Total returns a sum of all Ps. It takes a lock.
func Total(sum Sum) uint64 { return sum.total() }

// CountNotPacked is given by packing, unless presize is off. It looks at every goroutine.
var CountNotPacked func() uint64

// Trims counts the times that a quiet program has given back its free memory.
var Trims atomic.Uint64

// HeapRoom is the headroom: by how much the heap goal is above stock Go's.
var HeapRoom atomic.Uint64

// Recording says that a recording is being made. It is set before any code of the
// program runs, and cleared only if the recording's file is lost.
//
//go:linkname Recording
var Recording bool

// Observing says that stacks are being recorded or traced.
var Observing bool

// StackGiven is told of a g that is about to start on a learnt size, while Observing.
func StackGiven(goroutine unsafe.Pointer, size uintptr) {
	s := &(*g)(goroutine).presizeObserved
	s.size = stackRank(size)
	if s.origin != 0 {
		s.origin.local(layout.OriginFrames).add(layout.OriginSized, 1)
		if s.origin.word(layout.OriginLearnt).Load() != uint64(size) {
			s.origin.set(layout.OriginLearnt, uint64(size))
		}
	}
}

// Slept is told, while Recording, of a g that has waited for long enough to be packed, and
// of the bytes of stack that packing saves. That is so even if packing is off.
func Slept(goroutine unsafe.Pointer, saved uintptr) {
	if s := &(*g)(goroutine).presizeObserved; s.flags&hasSlept == 0 {
		s.flags |= hasSlept
		e := event{kind: layout.Sleep, count: 1, origin: s.origin, size: s.stackSize(), copied: saved, nanos: untimed}
		e.countIn(e.block(callStack{}))
	}
}

// Packing is told, while Observing, of a g that is about to be copied to a slot.
func Packing(goroutine unsafe.Pointer) { (*g)(goroutine).presizeObserved.flags |= toSlot }

// Unpacking is told, while Observing, of a g that is about to be copied out of its slot.
func Unpacking(goroutine unsafe.Pointer) { (*g)(goroutine).presizeObserved.flags |= fromSlot }

// Skipped is told, while Recording, of a container of the current goroutine that skips to
// a size. That spares it some regrowths, and the bytes that those would have copied.
func Skipped(kind layout.Kind, size, unit, regrowths, copied uintptr) {
	e := event{kind: kind, count: int64(regrowths), size: size, unit: unit, copied: copied, nanos: untimed}
	record(&e, growthFrames)
}
