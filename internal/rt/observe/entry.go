package observe

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// These are all that the other features know of this one.

// Recording says that a recording is being made. It is set before any code of the
// program runs, and cleared only if the recording's file is lost.
//
//go:linkname Recording
var Recording bool

// Observing says that stacks are being recorded or traced.
var Observing bool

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
