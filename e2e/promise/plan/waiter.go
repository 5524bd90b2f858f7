//go:build linux

package plan

import (
	"runtime"
	"strings"
	"unsafe"

	"github.com/presize-dev/presize/e2e/gauge"
)

// roomKiB is how much deeper than its wait every waiter has been. To park, a goroutine sometimes has
// to allocate, and that must never be what grows its stack. A stack that Go has shrunk has the room too.
const roomKiB = 2

// A waiter is one goroutine of a wave.
type waiter struct {
	run             *run
	firstStep, wave int
	index           int // negative for a teacher

	address uintptr         // of a local, when it was last looked at
	label   strings.Builder // a hidden pointer from the heap into the stack
}

func (w *waiter) live() {
	defer w.run.arrivals.Done()
	wave := &w.run.Waves[w.wave]
	if w.index < 0 {
		gauge.Descend(wave.TeacherKiB, nil)
		return
	}
	w.addMoves(w.firstStep, gauge.Descend(wave.PeakKiB, nil))
	if wave.WaitKiB == 0 {
		w.waitToTheEnd()
	} else {
		gauge.Descend(wave.WaitKiB, w.waitToTheEnd)
	}
}

func (w *waiter) addMoves(step, moves int) {
	w.run.outcomes[step].Moves[w.wave][w.index] += byte(moves)
}

func (w *waiter) waitToTheEnd() {
	for i := w.firstStep; i < len(w.run.Steps); i++ {
		w.liveThrough(i)
		if step := w.run.Steps[i]; step.Action == End && step.Wave == w.wave {
			return
		}
	}
	w.run.arrivals.Done()
	select {}
}

// liveThrough waits for a step to end, and does the waiter's part of it. It has the same frames
// whether it takes risks or not, so the moves of a run without them hold for a run with them.
//
//go:noinline
func (w *waiter) liveThrough(i int) {
	label := labelFromDeadFrame() // On its own stack, this moves with it.
	var handle unsafe.Pointer
	if i < len(w.run.Unmoved) && w.run.Unmoved[i][w.wave] {
		// Go's copying of a stack throws at a pointer that is so small. C's handles often are.
		handle = unsafe.Add(nil, 1+w.index)
		w.label = label
	}
	w.address = uintptr(unsafe.Pointer(&label))

	w.run.arrivals.Done()
	<-w.run.ended[i]
	w.look(i, &label)
	switch step := w.run.Steps[i]; {
	case step.Action == Descend && step.Wave == w.wave:
		w.addMoves(i, gauge.Descend(step.KiB, nil))
	case step.Action == Leap && step.Wave == w.wave:
		leap(w.index)
		w.look(i, &label)
	}

	w.label = strings.Builder{}
	use(handle, &label)
}

// look counts a move if a local is no longer where it was.
func (w *waiter) look(step int, local *strings.Builder) {
	if address := uintptr(unsafe.Pointer(local)); address != w.address {
		w.address = address
		w.addMoves(step, 1)
	}
}

//go:noinline
func use(handle unsafe.Pointer, label *strings.Builder) {
	runtime.KeepAlive(handle)
	runtime.KeepAlive(label)
}

// labelFromDeadFrame returns a Builder, which holds its own first address, hidden from escape analysis.
// That address is below the frames of a wait, where the collector can't take it for one of their variables.
// It is also near enough to lie within any stack that Go shrinks the caller's to.
//
//go:noinline
func labelFromDeadFrame() strings.Builder {
	var frame struct {
		label strings.Builder
		_     [700]byte
	}
	frame.label.Grow(0)
	use(nil, &frame.label)
	return frame.label
}

//go:noinline
func leap(i int) byte {
	var frame [20 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
