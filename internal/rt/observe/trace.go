package observe

import (
	"strconv"
	"strings"
	"unsafe"
)

// With a name of this length, a line is within the 512 bytes that any pipe takes in one piece.
const longestName = 250

// A line is built whole and written at once, so that it can't mix with others.
type line struct {
	n     int
	bytes [longestName + 150]byte // the rest of a line takes less than that
}

func (l *line) text(s string) { l.n += copy(l.bytes[l.n:], s) }

// number appends in place, since the numbers come before the name and so always fit.
func (l *line) number(n uint64) { l.n = len(strconv.AppendUint(l.bytes[:l.n], n, 10)) }

func (l *line) size(bytes uintptr) {
	if bytes%(1<<10) != 0 {
		l.number(uint64(bytes)) // a slot
		l.text(" B")
		return
	}
	l.number(uint64(bytes >> 10))
	l.text(" KiB")
}

// traceStack writes the line for a change in the size of gp's stack.
func traceStack(verb string, gp *g, pc, from, to uintptr) {
	name := funcname(findfunc(pc))
	used := gp.stack.hi - gp.sched.sp
	if to == 0 {
		used = 0
	}
	var l line
	l.text("presize: goroutine ")
	l.number(gp.goid)
	l.text(" ")
	l.text(verb)
	l.text(" ")
	l.size(from)
	l.text(" -> ")
	l.size(to)
	l.text(", ")
	l.number(uint64(used))
	l.text(" bytes in use, in ")
	l.text(name[:min(len(name), longestName)])
	l.text("\n")
	write(2, unsafe.Pointer(&l.bytes), int32(l.n))
}

// stoppedAt returns a place in the function that needs more stack or, for a
// goroutine that waits, in the one that called the runtime to do so.
func stoppedAt(gp *g, grew bool) uintptr {
	var u unwinder
	for u.init(gp, unwindSilentErrors); !grew && u.valid(); u.next() {
		if !strings.HasPrefix(funcname(findfunc(u.frame.pc)), "runtime.") {
			return u.frame.pc
		}
	}
	return gp.sched.pc
}
