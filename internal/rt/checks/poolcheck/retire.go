package poolcheck

import (
	"strings"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// There is one ghost for all Puts. The detector forgets a goroutine soon after it ends, and
// can tell only 256 apart, so one for each Put would lose all but the latest.
var ghost struct {
	lock    mutex
	context uintptr // the detector's, or 0 while poolcheck is off
	inbox   uintptr // the address through which it hears

	// calls is the call stack of the Put under way, innermost first. A deeper one loses
	// only outer frames, which say little about the Put.
	calls [64]uintptr
}

// Start runs at the top of runtime.main, on the main goroutine's stack.
func Start() {
	// The lock is taken wherever the program may allocate, and the stack may grow under it. The same is
	// true of Go's lock on finalizers.
	lockInit(&ghost.lock, lockRankFin)
	if core.Config.PoolCheck {
		ghost.context = racegostart(ghostPC)
	}
}

// Retire is called by Put, on its goroutine's stack. It reports whether it has taken x.
//
//go:linkname Retire
func Retire(x any) bool {
	gp := getg()
	if ghost.context == 0 || gp.raceignore != 0 || isExempt() {
		return false
	}
	// Naming the putter allocates, so it can't wait for the lock, or for a report.
	var unsure guess
	if hasGuess(x) {
		unsure = guessFor(x)
		unsure.putter = putterName()
	}
	lock(&ghost.lock)
	notice.begin(gp)
	calls := ghost.calls[:readCalls(gp)]

	// The ghost can't race with itself, so a second Put is found by a write of the caller's own.
	// The detector knows the caller's stack but for Put, and the line that calls it.
	write(x, unsure, calls[:min(2, len(calls))], 1)
	racerelease(unsafe.Pointer(&ghost.inbox))
	raceacquirectx(ghost.context, unsafe.Pointer(&ghost.inbox))

	// The ghost takes on the Put's whole call stack, so that a report shows it.
	own := gp.racectx
	gp.racectx = ghost.context
	write(x, unsure, calls, ^uintptr(0))
	gp.racectx = own

	notice.end()
	unlock(&ghost.lock)
	return true
}

// write tells the detector of a write from within the calls, to at most so many bytes of
// each range that x owns.
func write(x any, unsure guess, calls []uintptr, most uintptr) {
	for i := range calls {
		racefuncenter(calls[len(calls)-1-i])
	}
	forEachOwned(x, func(start unsafe.Pointer, size uintptr, guessed *slice) {
		pc := uintptr(putPC)
		if guessed != nil {
			unsure.offset = uintptr(unsafe.Pointer(guessed)) - uintptr(efaceOf(&x).data)
			pc = unsure.pc()
		}
		racewriterangepc(start, min(size, most), 0, pc)
	})
	for range calls {
		racefuncexit()
	}
}

// readCalls fills ghost.calls from Put outwards. It leaves inlined calls folded, as the
// detector expects them.
func readCalls(gp *g) (count int) {
	systemstack(func() {
		var u unwinder
		u.init(gp, unwindSilentErrors)
		for u.valid() && strings.HasPrefix(funcname(u.frame.fn), "runtime.") {
			u.next()
		}
		for u.valid() && count < len(ghost.calls) {
			ghost.calls[count] = u.frame.pc
			count++
			u.next()
		}
	})
	return count
}
